import { choiceIn, parseExpression, textIn } from "./attributes.js";
import { splitTemplate } from "./braces.js";
import type { StyleElement } from "./element.js";
import type { Instruction, ValueTemplate } from "./instructions.js";

export function templateIn(element: StyleElement, attribute: string): ValueTemplate {
  return parseTemplate(element, textIn(element, attribute));
}

/** A template whose value, if it is fixed, must be one of `choices`. */
export function choiceTemplateIn(
  element: StyleElement,
  attribute: string,
  choices: readonly string[],
): ValueTemplate | undefined {
  if (!element.has(attribute)) return undefined;
  const template = templateIn(element, attribute);
  // Xalan looks at the value only when it is used.
  if (fixedValue(template) === undefined || element.reading.dialect.passesMistakes) return template;
  const choice = choiceIn(element, attribute, choices);
  return choice === undefined ? undefined : [choice];
}

export function fixedValue(template: ValueTemplate): string | undefined {
  return template.every((part) => typeof part === "string") ? template.join("") : undefined;
}

/** Text in a sequence constructor. Under expand-text it is a template, which still makes one text node. */
export function readText(element: StyleElement, text: string, raw = false): Instruction {
  const { placed } = element;
  if (!element.scope.expandsText) return { kind: "text", ...placed, text, raw };
  const joined = { kind: "value-of", ...placed, raw, firstOnly: false } as const;
  const body = parseTemplate(element, text).map(
    (part): Instruction =>
      typeof part === "string"
        ? { kind: "text", ...placed, text: part, raw }
        : { ...joined, select: part, body: [], separator: [" "] },
  );
  return body.length === 1 ? body[0] : { ...joined, select: undefined, body, separator: [] };
}

/** Section 5.6. */
export function parseTemplate(element: StyleElement, text: string): ValueTemplate {
  const parts = splitTemplate(text, (code, message) => element.failStrictly(code, message));
  return parts.map((part) => (typeof part === "string" ? part : parseExpression(element, part.source)));
}
