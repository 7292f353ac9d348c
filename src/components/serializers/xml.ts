import { defineSerializer } from "../../pipeline/component.js";
import { serializeXml } from "../../engine/xml/serialize/index.js";
import { readFormat } from "./output-options.js";

/** Writes XML. What goes out as text/html meets an HTML parser, so there only void elements lack an end tag. */
export const xmlSerializer = defineSerializer({
  name: "xml",
  javaClasses: ["org.apache.cocoon.serialization.XMLSerializer"],
  serialize(input, step) {
    const { options, contentType } = readFormat(step, "text/xml");
    const method = options.mediaType === "text/html" ? "xhtml" : "xml";
    const body = serializeXml(input, { ...options, method, includeContentType: false, escapeUriAttributes: false });
    return { body, contentType };
  },
});
