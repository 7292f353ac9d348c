// Pieces of JSON's text.

/** Deeper levels get no more spaces, so that output does not grow with the square of the depth. */
const DEEPEST = 40;

export function unicodeEscape(character: string): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return character.split("").map(escapeUnit).join("");
}

/** The escape of two characters where there is one, and else that of six. */
export function escapeOf(character: string): string {
  const short = character === "/" ? "\\/" : JSON.stringify(character).slice(1, -1);
  return short.length === 2 ? short : unicodeEscape(character);
}

/** The content of a string. "/" is escaped too, so that JSON in a script element cannot end it. */
export function escapeJson(text: string): string {
  return text.replace(/["\\/\p{Cc}]/gu, escapeOf);
}

export function memberOf(name: string, value: string, indent: boolean): string {
  return `${name}:${indent ? " " : ""}${value}`;
}

/** An object or an array, of members that are written already. */
export function bracketed(
  [open, close]: "{}" | "[]",
  members: readonly string[],
  indent: boolean,
  depth: number,
): string {
  if (!indent || members.length === 0) return `${open}${members.join(",")}${close}`;
  const line = `\n${"  ".repeat(Math.min(depth, DEEPEST))}`;
  return `${open}${line}  ${members.join(`,${line}  `)}${line}${close}`;
}
