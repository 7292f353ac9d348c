import { defineReader } from "../../pipeline/component.js";

/** Runs map:call: `src` names the function, and the declaration's configuration is the map:flow element. */
export const flowReader = defineReader({
  name: "flow",
  javaClasses: [],
  cacheable: false,
  async read(step, context) {
    const { FlowCall } = await import("./script/call.js");
    return new FlowCall(step, context).run();
  },
});
