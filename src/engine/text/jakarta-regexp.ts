import { LRUCache } from "lru-cache";
import { messageOf } from "../../base/errors.js";
import { badRegexp, translateJakarta } from "./jakarta-dialect.js";
import { MatchBudget } from "./match-budget.js";
import { compileProgram } from "./regexp-program.js";
import { type Captures, search } from "./regexp-search.js";

/** Searches anywhere in the text. Gives the stretch that matched and then each group, or nothing. */
export type JakartaRegexp = (text: string, budget?: MatchBudget) => Captures | undefined;

const compiled = new LRUCache<string, JakartaRegexp>({ max: 1000, memoMethod: compile });

/** A pattern is compiled by recursion, on the main thread's small stack. */
const LONGEST_PATTERN = 4000;
const HUGE_COUNT = /(?<!\\)\{[1-9]\d{5}/;

/** Compiles a regular expression of Cocoon's dialect. No text can make the search run without bound. */
export function compileJakartaRegexp(pattern: string): JakartaRegexp {
  return compiled.get(pattern) ?? compiled.memo(withinBounds(pattern));
}

function withinBounds(pattern: string): string {
  if (HUGE_COUNT.test(pattern)) throw badRegexp(pattern, "it is too large. Repeat with + or * in place of a count");
  if (pattern.length <= LONGEST_PATTERN) return pattern;
  throw badRegexp(pattern, `it is longer than ${LONGEST_PATTERN} characters. Split it over several matches`);
}

function compile(pattern: string): JakartaRegexp {
  const tokens = translateJakarta(pattern);
  checkSyntax(tokens.map(({ source }) => source).join(""), pattern);
  const program = compileProgram(pattern, tokens);
  return (text, budget = new MatchBudget()) => search(program, text, budget);
}

function checkSyntax(source: string, pattern: string): void {
  try {
    RegExp(source, "u");
  } catch (error) {
    // The engine's message quotes the translation, which would mean nothing to the reader.
    const cause = messageOf(error).replace(/^.*\/u: /s, "");
    throw badRegexp(pattern, cause.toLowerCase());
  }
}
