import { describe, expect, it } from "vitest";
import { compileRegex } from "../../../../src/engine/xpath/regex/index.js";
import { evaluate } from "./evaluate.js";

describe("regular expressions", () => {
  it.each([
    ["^[a-z-[aeiou]]+$", "", "xyz", "xaz"],
    ["^[^a-c-[x]]$", "", "d", "x"],
    ["^\\i\\c*$", "", "é:a-1", "1a"],
    ["^[\\W\\d]$", "", "٣", "é"],
    ["^\\w$", "", "+", "_"],
    ["\\s", "", "\t", "\u00A0"],
    ["^\\p{IsGreek}\\P{IsBasicLatin}$", "", "αé", "αe"],
    ["^.$", "", "𝄞", "\r"],
    ["^a.b$", "s", "a\nb", "ab"],
    ["^b$", "m", "a\nb\nc", "a\rb\rc"],
    ["^[a-c]É$", "i", "Bé", "dé"],
    ["\\p{Lu}", "i", "A", "a"],
    ["[^q]", "i", "r", "Q"],
    ["^(a)\\1$", "i", "aA", "ab"],
    ["^(a)\\10$", "", "aa0", "aa"],
    ["^a b[ ]c$", "x", "ab c", "a b c"],
    ["a.(", "q", "a.(", "ab("],
    ["^(?:ab){2}$", "", "abab", "ab"],
  ])("%s with flags %j matches %j but not %j", (pattern, flags, good, bad) => {
    expect(evaluate(`for $s in ('${good}', '${bad}') return matches($s, '${pattern}', '${flags}')`)).toBe("true|false");
  });

  it.each(["(", "a)", "[a", "[]", "[b-a]", "a**", "a{2,1}", "{", "\\b", "(?=a)", "(a\\1)", "\\p{IsElvish}", "a\\"])(
    "refuses %s",
    (pattern) => {
      expect(evaluate(`matches('', '${pattern}')`)).toBe("FORX0002");
    },
  );

  it.each([
    ["matches('a', 'a', 'g')", "FORX0001"],
    ["replace('abc', '(a)(x)?', '[$0$1$2$3$12\\$\\\\]')", "[aaa2$\\]bc"],
    ["replace('a.b', '.', '$&', 'q')", "a$&b"],
    ["replace('a', 'a', '$&')", "FORX0004"],
    ["replace('a', 'b*', '')", "FORX0003"],
    ["tokenize(',a;b,', '(,)|(;)')", "|a|b|"],
    ["count(tokenize('', ','))", "0"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });
});

it.each([
  ["nest more than 500 deep", `${"(".repeat(501)}a${")".repeat(501)}`],
  ["nest more than 500 deep", `${"[a-".repeat(501)}[b]${"]".repeat(501)}`],
  ["too long", "a".repeat(40_000)],
  ["too many classes", "\\w".repeat(1001)],
  ["a group more than 1000000 times", "a(b*){99999999999}"],
])("refuses a regular expression that is beyond the engine, with %j", (reason, pattern) => {
  const error = expect.objectContaining({ code: "FORX0002", message: expect.stringContaining(reason) });
  expect(() => compileRegex(pattern, "")).toThrow(error);
});
