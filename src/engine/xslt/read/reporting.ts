import { OUTPUT_PARAMETERS, YES, YES_OR_NO } from "../output.js";
import { checkValidation, choiceIn, expressionIn, optional, patternIn } from "./attributes.js";
import type { InstructionReaders } from "./constructors.js";
import type { Body, ValueTemplate } from "./instructions.js";
import { characterMapIn, withParameter } from "./outputs.js";
import { choiceTemplateIn, fixedValue, templateIn } from "./value-template.js";

/** Numbers, messages and further results (sections 12, 17 and 19). */
export const REPORTING: InstructionReaders = {
  number(element) {
    const counting = element.has("value") && ["select", "level", "count", "from"].find((each) => element.has(each));
    if (counting) element.failStrictly("XTSE0975", `${element.name.lexical} cannot have both value and ${counting}.`);
    return {
      kind: "number",
      ...element.placed,
      value: optional(expressionIn, element, "value"),
      select: optional(expressionIn, element, "select"),
      level: choiceIn(element, "level", ["single", "multiple", "any"]) ?? "single",
      count: optional(patternIn, element, "count"),
      from: optional(patternIn, element, "from"),
      format: optional(templateIn, element, "format") ?? ["1"],
      lang: optional(templateIn, element, "lang"),
      letterValue: choiceTemplateIn(element, "letter-value", ["alphabetic", "traditional"]),
      ordinal: optional(templateIn, element, "ordinal"),
      groupingSeparator: optional(templateIn, element, "grouping-separator"),
      groupingSize: optional(templateIn, element, "grouping-size"),
    };
  },

  message(element, readBody) {
    const { placed } = element;
    const select = optional(expressionIn, element, "select");
    const selected: Body = select ? [{ kind: "sequence", ...placed, select }] : [];
    const written = choiceTemplateIn(element, "terminate", YES_OR_NO) ?? [];
    const fixed = fixedValue(written);
    const terminate = fixed === undefined ? written : [YES.includes(fixed) ? "yes" : "no"];
    return { kind: "message", ...placed, terminate, body: [...selected, ...readBody(element)] };
  },

  "result-document"(element, readBody) {
    checkValidation(element);
    const parameters = new Map<string, ValueTemplate>();
    for (const name of OUTPUT_PARAMETERS) {
      const template = optional(templateIn, element, name === "version" ? "output-version" : name);
      if (!template) continue;
      const fixed = fixedValue(template);
      if (fixed !== undefined) withParameter({}, element, name, fixed);
      parameters.set(name, template);
    }
    return {
      kind: "result-document",
      ...element.placed,
      href: optional(templateIn, element, "href"),
      format: optional(templateIn, element, "format"),
      parameters,
      characterMap: characterMapIn(element),
      body: readBody(element),
    };
  },
};
