import { ImagoError } from "../../base/errors.js";

/** One token of a pattern of Jakarta Regexp. */
export interface Token {
  /** A sign is a bracket, a bar or an anchor. */
  readonly kind: "character" | "reference" | "repeat" | "sign";
  /** As a RegExp with the `u` flag has it. */
  readonly source: string;
  /** For a character that stands for itself. */
  readonly text?: string;
}

const SPACE = "\\t-\\r\\x1c-\\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000";
const WORD = "\\p{L}\\p{Nd}_";
const NAME_START = "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}";

// Outside brackets, classes follow Java's Character methods, and so take in all of Unicode.
const CLASSES = new Map([
  ["\\d", "\\p{Nd}"],
  ["\\D", "\\P{Nd}"],
  ["\\s", `[${SPACE}]`],
  ["\\S", `[^${SPACE}]`],
  ["\\w", `[${WORD}]`],
  ["\\W", `[^${WORD}]`],
  [".", "[^\\n]"],
  ["[:alnum:]", "[\\p{L}\\p{Nd}]"],
  ["[:alpha:]", "\\p{L}"],
  ["[:blank:]", "\\p{Z}"],
  ["[:cntrl:]", "\\p{Cc}"],
  ["[:digit:]", "\\p{Nd}"],
  ["[:graph:]", "[^\\p{Cc}\\p{Z}]"],
  ["[:javapart:]", `[${NAME_START}\\p{Nd}\\p{Mn}\\p{Mc}]`],
  ["[:javastart:]", `[${NAME_START}]`],
  ["[:lower:]", "\\p{Ll}"],
  ["[:print:]", "\\P{Cc}"],
  ["[:punct:]", "[\\p{Pd}\\p{Ps}\\p{Pe}\\p{Pc}\\p{Po}]"],
  ["[:space:]", `[${SPACE}]`],
  ["[:upper:]", "\\p{Lu}"],
  ["[:xdigit:]", "[0-9A-Fa-f]"],
]);

const CONTROLS = new Map(Object.entries({ "\\t": "\t", "\\n": "\n", "\\r": "\r", "\\f": "\f" }));
const LAST_CHARACTER = String.fromCodePoint(0x10ffff);

const ESCAPE = String.raw`\\(?:u\p{AHex}{4}|x\p{AHex}{2}|[0-7]{2,3}|.)`;
const REPEAT = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`;
const TOKEN = new RegExp(String.raw`(${REPEAT})|${ESCAPE}|\[:[a-z]*:\]|\[(?:\\.|[^\\\]])+\]|\(\?[:=!]|.`, "gsu");
const MEMBER = new RegExp(`${ESCAPE}|.`, "gsu");

export function badRegexp(pattern: string, cause: string): ImagoError {
  return new ImagoError("IMAGO_SITEMAP", `the regular expression "${pattern}" is not valid: ${cause}.`);
}

export function translateJakarta(pattern: string): Token[] {
  return Array.from(pattern.matchAll(TOKEN), ([token, repeat]) =>
    repeat ? { kind: "repeat", source: repeat } : translateToken(token, pattern),
  );
}

function translateToken(token: string, pattern: string): Token {
  const named = CLASSES.get(token);
  if (named) return { kind: "character", source: named };
  if (/^(?:[\^$|)]|\(.*|\\[bB])$/.test(token)) return { kind: "sign", source: token };
  if (/^\\[1-9]$/.test(token)) return { kind: "reference", source: `(?:${token})` };
  if (token === "\\") throw badRegexp(pattern, "it ends in a backslash");
  if (token === "[") throw badRegexp(pattern, "a [ is empty or never closed");
  if (token.startsWith("[:")) throw badRegexp(pattern, `there is no class ${token}`);
  if (token.startsWith("[")) return { kind: "character", source: translateBrackets(token) };
  return { kind: "character", source: literal(token), text: characterOf(token) };
}

/** A range that lacks an end runs from the first character or to the last: `[a-]` is not `a` and a hyphen. */
function translateBrackets(token: string): string {
  const opening = token[1] === "^" ? "[^" : "[";
  const members = token.slice(opening.length, -1).match(MEMBER) ?? [];
  let source = opening;
  while (members.length > 0) {
    const first = members[0] === "-" ? "\0" : (members.shift() ?? "");
    if (/^\\[dsw]$/i.test(first)) source += first;
    else if (members[0] === "-") source += `${literal(first)}-${literal(members.splice(0, 2)[1] ?? LAST_CHARACTER)}`;
    else source += literal(first);
  }
  return `${source}]`;
}

function literal(token: string): string {
  const character = characterOf(token);
  const code = character.charCodeAt(0);
  return code < 0x80 ? `\\x${code.toString(16).padStart(2, "0")}` : character;
}

function characterOf(token: string): string {
  if (token[0] !== "\\") return token;
  if (/^\\[ux]./.test(token)) return String.fromCharCode(Number.parseInt(token.slice(2), 16));
  if (/^\\(?:0|\d\d+)$/.test(token)) return String.fromCharCode(Number.parseInt(token.slice(1), 8));
  return CONTROLS.get(token) ?? token.slice(1);
}
