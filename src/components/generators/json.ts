import { flag } from "../../config/configuration.js";
import { defineGenerator } from "../../pipeline/component.js";
import { asPosted, POSTED_URI, postedContent } from "./posted.js";
import { textOf } from "./read-text.js";

const JSON_TYPES = /^(?:text\/plain|application\/(?:[\w.-]+\+)?json)\b/i;

/** Emits the JSON at `src`, or else the JSON that was posted, as XPath 3.1's json-to-xml does. */
export const jsonGenerator = defineGenerator({
  name: "json",
  javaClasses: [],
  async generate(step, context) {
    const source = step.src ? context.open(step.src) : undefined;
    const uri = source?.uri ?? POSTED_URI;
    const content = source ? await source.content() : postedContent(step, context, JSON_TYPES);
    const text = textOf(content, uri, step.parameters.encoding);
    const { parseJson } = await import("./json-to-xml.js");
    const tree = parseJson(text, uri, flag(step.parameters.escape));
    return source ? tree : asPosted(tree);
  },
});
