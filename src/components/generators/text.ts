import { flag, setting } from "../../config/configuration.js";
import { defineGenerator } from "../../pipeline/component.js";
import { badParameter } from "../step-parameters.js";
import { readText } from "./read-text.js";
import { vocabulary } from "./vocabulary.js";

const CONTROL_COUNT = 32;
const CONTROLS = /[^\t\n -\uffff]/g;

/** Emits the text at `src` as one element. */
export const textGenerator = defineGenerator({
  name: "text",
  javaClasses: ["org.apache.cocoon.generation.TextGenerator"],
  async generate(step, context) {
    const { encoding, nonXmlChars = " ".repeat(CONTROL_COUNT) } = step.parameters;
    if (nonXmlChars.length !== CONTROL_COUNT) {
      throw badParameter(step, "nonXmlChars", `must have ${CONTROL_COUNT} characters, not ${nonXmlChars.length}.`);
    }
    const text = (await readText(context.open(step.src), encoding))
      .replace(/\r\n?/g, "\n")
      .replace(/\n$/, "")
      .replace(CONTROLS, (control) => nonXmlChars[control.charCodeAt(0)]);
    const isLocalizable = flag(setting(step.declaration.configuration, "localizable"));
    const place = isLocalizable ? { source: step.src, line: 1, column: 1 } : {};
    return (out) => vocabulary(out, "http://chaperon.sourceforge.net/schema/text/1.0", "")("text", place, text);
  },
});
