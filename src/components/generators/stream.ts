import { defineGenerator } from "../../pipeline/component.js";
import { inStatedCharset } from "../../sources/remote/charset.js";
import { parseXml } from "../../engine/xml/parse.js";
import { asPosted, POSTED_URI, postedContent } from "./posted.js";

const XML_TYPES = /^(?:text\/plain|(?:text|application)\/(?:[\w.-]+\+)?xml)\b/i;

/** Emits the XML document that was posted. */
export const streamGenerator = defineGenerator({
  name: "stream",
  javaClasses: ["org.apache.cocoon.generation.StreamGenerator"],
  generate(step, context) {
    const content = postedContent(step, context, XML_TYPES);
    return asPosted(parseXml(inStatedCharset(content, POSTED_URI), { uri: POSTED_URI }));
  },
});
