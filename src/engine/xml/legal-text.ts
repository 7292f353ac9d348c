import { FORBIDDEN_CHARACTER } from "./dtd/syntax.js";

const FORBIDDEN = new RegExp(FORBIDDEN_CHARACTER, "gu");

/** Text from outside XML, with U+FFFD for each character that XML cannot hold. */
export function toXmlCharacters(text: string): string {
  return /^[ -~]*$/.test(text) ? text : text.replace(FORBIDDEN, "\uFFFD");
}
