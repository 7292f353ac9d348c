import { defineGenerator } from "../../pipeline/component.js";
import { parseXml } from "../../xml/parse.js";
import { asPosted, POSTED_URI, postedContent } from "./posted.js";
import { charsetOf, decodeText } from "./read-text.js";

const XML_TYPES = /^(?:text\/plain|(?:text|application)\/(?:[\w.-]+\+)?xml)\b/i;

/** Emits the XML document that was posted. */
export const streamGenerator = defineGenerator({
  name: "stream",
  javaClasses: ["org.apache.cocoon.generation.StreamGenerator"],
  generate(step, context) {
    const content = postedContent(step, context, XML_TYPES);
    // RFC 7303, 3.2: the header's charset counts for more than the XML declaration.
    const input = charsetOf(content.contentType) ? decodeText(content, POSTED_URI) : content.bytes;
    return asPosted(parseXml(input, { uri: POSTED_URI }));
  },
});
