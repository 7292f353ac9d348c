import { defineSerializer } from "../../pipeline/component.js";
import { serializeXml } from "../../engine/xml/serialize/index.js";
import { readFormat } from "./output-options.js";

/** Writes HTML, from elements in no namespace or in XHTML's. */
export const htmlSerializer = defineSerializer({
  name: "html",
  javaClasses: ["org.apache.cocoon.serialization.HTMLSerializer"],
  serialize(input, step) {
    const { options, contentType } = readFormat(step, "text/html");
    return { body: serializeXml(input, { ...options, method: "html" }), contentType };
  },
});
