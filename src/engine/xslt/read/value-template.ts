import { choiceIn, parseExpression, textIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import type { Expression, ValueTemplate } from "./instructions.js";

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
      if (fixed !== "") parts.push(fixed);
      fixed = "";
      parts.push(parseExpression(element, text.slice(braces.lastIndex, end)));
      braces.lastIndex = end + 1;
    } else {
      fixed += brace[0][0];
    }
    from = braces.lastIndex;
  }
  fixed += text.slice(from);
  return fixed === "" ? parts : [...parts, fixed];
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
