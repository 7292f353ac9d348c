import { choiceIn, parseExpression, textIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import type { Expression, Instruction, ValueTemplate } from "./instructions.js";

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
  const parts: (string | Expression)[] = [];
  const braces = /\{\{|\}\}|[{}]/g;
  let fixed = "";
  let from = 0;
  for (let brace = braces.exec(text); brace; brace = braces.exec(text)) {
    fixed += text.slice(from, brace.index);
    if (brace[0] === "}")
      element.failStrictly("XTSE0370", `"${text}" has a } that closes nothing. Write }} for a brace.`);
    if (brace[0] === "{") {
      const end = expressionEnd(text, braces.lastIndex);
      if (end === undefined) {
        element.failStrictly("XTSE0350", `"${text}" has a { that is not closed. Write {{ for a brace.`);
        from = text.length;
        break;
      }
      const source = text.slice(braces.lastIndex, end);
      if (!isBlank(source)) {
        if (fixed !== "") parts.push(fixed);
        fixed = "";
        parts.push(parseExpression(element, source));
      }
      braces.lastIndex = end + 1;
    } else {
      fixed += brace[0][0];
    }
    from = braces.lastIndex;
  }
  fixed += text.slice(from);
  return fixed === "" ? parts : [...parts, fixed];
}

/** Whether there is nothing but white space and comments. */
function isBlank(source: string): boolean {
  const uncommented = source.replace(/\(:(?:(?!\(:).)*?:\)/gs, "");
  return uncommented === source ? source.trim() === "" : isBlank(uncommented);
}

/** Where the brace is that closes an expression. Those in strings and comments do not count. */
function expressionEnd(text: string, start: number): number | undefined {
  let comments = 0;
  let braces = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (text.startsWith("(:", at) || (comments > 0 && text.startsWith(":)", at))) {
      comments += character === "(" ? 1 : -1;
      at++;
    } else if (comments > 0) {
      continue;
    } else if (character === '"' || character === "'") {
      at = text.indexOf(character, at + 1);
      if (at < 0) return undefined;
    } else if (character === "{") {
      braces++;
    } else if (character === "}" && braces-- === 0) {
      return at;
    }
  }
  return undefined;
}
