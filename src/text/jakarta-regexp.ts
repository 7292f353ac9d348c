import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";
import { messageOf } from "../errors.js";
import { badRegexp, translateJakarta } from "./jakarta-dialect.js";
import { withinTimeLimit } from "./time-limit.js";

/** Searches anywhere in the text. Gives the stretch that matched and then each group, or nothing. */
export type JakartaRegexp = (text: string) => (string | undefined)[] | undefined;

/** Up to this bound the built-in engine is safe, and far quicker than one written in JavaScript. */
const MOST_ATTEMPTS = 200_000;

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
  const translation = translateJakarta(pattern);
  const { source, needsBacktracking } = translation;
  const builtIn = checked(pattern, () => new RegExp(source, "u"));
  let bounded: JakartaRegexp | undefined;
  return (text) => {
    if (translation.attempts(text.length) <= MOST_ATTEMPTS) return builtIn.exec(text)?.slice();
    bounded ??= needsBacktracking ? underTimeLimit(builtIn, pattern) : checked(pattern, () => inLinearTime(source));
    return bounded(text);
  };
}

function checked<T>(pattern: string, make: () => T): T {
  try {
    return make();
  } catch (error) {
    // The engine's message quotes the translation, which would mean nothing to the reader.
    throw badRegexp(
      pattern,
      messageOf(error)
        .replace(/^.*\/u: /s, "")
        .toLowerCase(),
    );
  }
}

function inLinearTime(source: string): JakartaRegexp {
  const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  const regexp = RE2JS.compile(source);
  return (text) => {
    const matcher = regexp.matcher(text);
    if (!matcher.find()) return undefined;
    return Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? undefined);
  };
}

function underTimeLimit(regexp: RegExp, pattern: string): JakartaRegexp {
  const remedy = "Write it without back-references and look-ahead.";
  return (text) => withinTimeLimit(() => regexp.exec(text)?.slice(), `the regular expression "${pattern}"`, remedy);
}
