import { defineSerializer } from "../../pipeline/component.js";
import { serializeXml } from "../../engine/xml/serialize/index.js";
import { readFormat } from "./output-options.js";

/** Writes the text alone, unescaped. */
export const textSerializer = defineSerializer({
  name: "text",
  javaClasses: ["org.apache.cocoon.serialization.TextSerializer"],
  serialize(input, step) {
    const { options, contentType } = readFormat(step, "text/plain");
    return { body: serializeXml(input, { ...options, method: "text" }), contentType };
  },
});
