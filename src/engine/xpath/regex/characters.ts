import { NAME_CHARACTERS, NAME_START_CHARACTERS } from "../../xml/names.js";
import { blockRanges } from "./blocks.js";

// Sets of characters, written as JavaScript has them under the `v` flag, where classes nest.

const CATEGORY = /^(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?|C[cfon]?)$/;
const LAST_CASED_CHARACTER = 0x1e943;

/** By the letter after the backslash. Its capital stands for the complement. */
export const MULTI_CHARACTER_ESCAPES: ReadonlyMap<string, string> = new Map([
  ["s", " \\t\\n\\r"],
  ["d", "\\p{Nd}"],
  ["w", "\\p{L}\\p{M}\\p{N}\\p{S}"],
  ["i", `:${NAME_START_CHARACTERS}`],
  ["c", `:${NAME_CHARACTERS}`],
]);

/** What `\p{name}` holds. */
export function propertySet(name: string): string | undefined {
  if (name.startsWith("Is")) return blockRanges(name.slice(2));
  return CATEGORY.test(name) ? `\\p{${name}}` : undefined;
}

export function codeOf(character: string): number {
  return character.codePointAt(0) as number;
}

export function escaped(character: string): string {
  return /[a-z]/i.test(character) ? character : `\\u{${codeOf(character).toString(16)}}`;
}

let casedCharacters: string | undefined;

/** The characters that differ from one of `set` in case alone. JavaScript's `i` flag would widen `\p{Lu}` as well. */
export function caseVariants(set: string): string {
  casedCharacters ??= listCasedCharacters();
  return casedCharacters.match(new RegExp(`[${set}]`, "giu"))?.join("") ?? "";
}

function listCasedCharacters(): string {
  let cased = "";
  for (let code = 0; code <= LAST_CASED_CHARACTER; code++) {
    const character = String.fromCodePoint(code);
    if (/\p{Changes_When_Casemapped}/u.test(character)) cased += character;
  }
  return cased;
}
