import { XPathError } from "../../xpath/error.js";
import { OUTPUT_PARAMETERS, YES_OR_NO } from "../output.js";
import { languageOf, startsIn } from "../attribute-values.js";
import { checkValidation, choiceIn, expressionIn, optional, patternIn } from "./attributes.js";
import type { ReadBody } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { StyleElement } from "./element.js";
import type { Body, InstructionOf, ValueTemplate } from "./instructions.js";
import { characterMapIn, withParameter } from "./outputs.js";
import { choiceTemplateIn, fixedValue, templateIn } from "./value-template.js";

/** Numbers, messages and further results (sections 12, 17 and 19). */
export const REPORTING: InstructionReaders = {
  number(element) {
    const counting = element.has("value") && ["select", "level", "count", "from"].find((each) => element.has(each));
    if (counting) element.slip("XTSE0975", `${element.name.lexical} cannot have both value and ${counting}.`);
    const startAt = optional(templateIn, element, "start-at");
    const fixedStart = startAt && fixedValue(startAt);
    if (fixedStart !== undefined) element.attempt(() => startsIn(fixedStart, "XTSE0020"));
    const lang = optional(templateIn, element, "lang");
    const fixedLang = lang && fixedValue(lang);
    checkLanguage(element, fixedLang);
    return {
      kind: "number",
      ...element.placed,
      value: optional(expressionIn, element, "value"),
      select: optional(expressionIn, element, "select"),
      level: choiceIn(element, "level", ["single", "multiple", "any"]) ?? "single",
      count: optional(patternIn, element, "count"),
      from: optional(patternIn, element, "from"),
      format: optional(templateIn, element, "format") ?? ["1"],
      startAt,
      lang,
      letterValue: choiceTemplateIn(element, "letter-value", ["alphabetic", "traditional"]),
      ordinal: optional(templateIn, element, "ordinal"),
      groupingSeparator: optional(templateIn, element, "grouping-separator"),
      groupingSize: optional(templateIn, element, "grouping-size"),
    };
  },

  message: (element, readBody) => ({
    kind: "message",
    ...readMessage(element, readBody),
    terminate: choiceTemplateIn(element, "terminate", YES_OR_NO) ?? ["no"],
  }),

  assert: (element, readBody) => ({
    kind: "assert",
    ...readMessage(element, readBody),
    test: expressionIn(element, "test"),
  }),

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

function checkLanguage(element: StyleElement, lang: string | undefined): void {
  try {
    languageOf(lang);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    element.slip(thrown.code, thrown.message);
  }
}

function readMessage(element: StyleElement, readBody: ReadBody): Omit<InstructionOf<"message">, "kind" | "terminate"> {
  const { placed } = element;
  const select = optional(expressionIn, element, "select");
  const selected: Body = select ? [{ kind: "sequence", ...placed, select }] : [];
  return {
    ...placed,
    errorCode: optional(templateIn, element, "error-code"),
    body: [...selected, ...readBody(element)],
  };
}
