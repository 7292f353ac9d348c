import { defineGenerator } from "../../pipeline/component.js";
import { formatJavaDate } from "../../engine/text/java-date-format.js";
import { vocabulary } from "./vocabulary.js";

/** Reports on the running server in Cocoon's shape. Anyone may ask for it, so it holds no paths and no settings. */
export const statusGenerator = defineGenerator({
  name: "status",
  javaClasses: ["org.apache.cocoon.generation.StatusGenerator"],
  generate(_step, context) {
    context.uncacheable("the page shows the server's status");
    const { heapTotal, heapUsed } = process.memoryUsage();
    const groups = {
      Memory: { total: heapTotal, used: heapUsed, free: heapTotal - heapUsed },
      Runtime: { name: "Node.js", version: process.versions.node },
      "Operating System": { name: process.platform, architecture: process.arch },
    };
    const date = formatJavaDate(Date.now(), "MMM d, yyyy h:mm:ss a");
    const host = context.request.header("host") ?? "";
    return (out) => {
      const element = vocabulary(out, "http://apache.org/cocoon/status/2.0", "status", true);
      const writeValues = (values: object): void => {
        for (const [name, value] of Object.entries(values)) {
          element("value", { name }, () => element("line", {}, String(value)));
        }
      };
      element("statusinfo", { date, host, "cocoon-version": "2.1" }, () =>
        element("group", { name: "VM" }, () => {
          for (const [name, values] of Object.entries(groups)) element("group", { name }, () => writeValues(values));
        }),
      );
    };
  },
});
