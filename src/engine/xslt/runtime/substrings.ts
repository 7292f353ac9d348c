import { fail, XPathError } from "../../xpath/error.js";
import { compileRegex } from "../../xpath/regex/index.js";

/** A part of the input of xsl:analyze-string. */
interface Substring {
  readonly text: string;
  /** The whole match and its groups; undefined for the text between matches. */
  readonly captures: readonly (string | undefined)[] | undefined;
}

/** XSLT 3.0, 17.1. A match may be empty. */
export function substringsOf(input: string, pattern: string, flags: string): Substring[] {
  const regex = regexOf(pattern, flags);
  const substrings: Substring[] = [];
  let end = 0;
  if (input === "") return substrings;
  regex.lastIndex = 0;
  for (let match = regex.exec(input); match; match = regex.exec(input)) {
    if (match.index > end) substrings.push({ text: input.slice(end, match.index), captures: undefined });
    substrings.push({ text: match[0], captures: match });
    end = regex.lastIndex;
    if (match[0] === "") regex.lastIndex += (input.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  }
  if (end < input.length) substrings.push({ text: input.slice(end), captures: undefined });
  return substrings;
}

function regexOf(pattern: string, flags: string): RegExp {
  try {
    return compileRegex(pattern, flags);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    return fail(thrown.code === "FORX0001" ? "XTDE1145" : "XTDE1140", thrown.message);
  }
}
