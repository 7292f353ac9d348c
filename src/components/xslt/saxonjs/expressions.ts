import { NAME_CHARACTERS, NAME_START_CHARACTERS } from "../../../engine/xml/names.js";
import type { Namespaces } from "../../../engine/xml/namespaces.js";

// Finds the function names in XPath text. That takes only the lexical rules (XPath 3.1, appendix A.2).

export const FUNCTION_NAMESPACE = "http://www.w3.org/2005/xpath-functions";

export interface FunctionName {
  /** Undefined for a prefix that is not bound. */
  readonly uri: string | undefined;
  readonly local: string;
}

/** Gives what to write instead of the name, if anything. `literal` is the only argument, if that is a plain string. */
export type Rename = (name: FunctionName, literal?: string) => string | undefined;

const NCNAME = `[${NAME_START_CHARACTERS}][${NAME_CHARACTERS}]*`;
const NAME = `(?<sigil>[$?])?(?:Q\\{(?<uri>[^{}]*)\\}|(?<prefix>${NCNAME}):)?(?<local>${NCNAME})`;
const TOKEN = new RegExp(`"[^"]*"|'[^']*'|${NAME}|[^]`, "uy");
const LITERAL_ARGUMENT = /^\s*\(\s*("[^"]*"|'[^']*')\s*\)/;

/** Renames the functions that an expression or pattern calls or refers to. */
export function renameInExpression(text: string, namespaces: Namespaces, rename: Rename): string {
  return renameIn(text, false, namespaces, rename);
}

/** The same, between the braces of a value template. */
export function renameInTemplate(text: string, namespaces: Namespaces, rename: Rename): string {
  return renameIn(text, true, namespaces, rename);
}

function renameIn(text: string, isTemplate: boolean, namespaces: Namespaces, rename: Rename): string {
  let result = "";
  let braces = 0;
  for (let at = 0; at < text.length; ) {
    let token: string;
    let renamed: string | undefined;
    if (isTemplate && braces === 0) {
      token = text.startsWith("{{", at) ? "{{" : text[at];
    } else if (text.startsWith("(:", at)) {
      token = text.slice(at, afterComment(text, at));
    } else {
      TOKEN.lastIndex = at;
      const match = TOKEN.exec(text);
      token = match?.[0] ?? text[at];
      const { sigil, uri, prefix, local } = match?.groups ?? {};
      if (local && !sigil && isCalled(text, at + token.length)) {
        const name = { uri: uri?.trim() ?? (prefix ? namespaces.uriOf(prefix) : FUNCTION_NAMESPACE), local };
        renamed = rename(name, LITERAL_ARGUMENT.exec(text.slice(at + token.length))?.[1].slice(1, -1));
      }
    }
    if (token === "{") braces++;
    if (token === "}" && braces > 0) braces--;
    result += renamed ?? token;
    at += token.length;
  }
  return result;
}

function isCalled(text: string, afterName: number): boolean {
  let at = afterName;
  while (/\s/.test(text[at] ?? "") || text.startsWith("(:", at)) {
    at = text[at] === "(" ? afterComment(text, at) : at + 1;
  }
  return text[at] === "(" || text[at] === "#";
}

/** Comments nest. */
function afterComment(text: string, start: number): number {
  let depth = 0;
  for (const mark of text.slice(start).matchAll(/\(:|:\)/g)) {
    depth += mark[0] === "(:" ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return text.length;
}
