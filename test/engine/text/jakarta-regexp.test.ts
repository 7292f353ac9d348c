import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DEFAULT_LIMITS } from "../../../src/base/limits.js";
import { translateJakarta } from "../../../src/engine/text/jakarta-dialect.js";
import { compileJakartaRegexp } from "../../../src/engine/text/jakarta-regexp.js";
import { MatchBudget } from "../../../src/engine/text/match-budget.js";

describe("Jakarta's regular expressions", () => {
  it.each([
    ["b(x)?(c)", "abcd", ["bc", undefined, "c"]],
    ["^([:alpha:]+)([:digit:]*)$", "plüm42", ["plüm42", "plüm", "42"]],
    ["\\w+", "-café_1-", ["café_1"]],
    ["[\\w.]+", "café", ["caf"]],
    ["[x-]+", "-xyz", ["xyz"]],
    ["[-9]+", "a/1", ["/1"]],
    ["[a\\-z]+", "ba-z", ["a-z"]],
    ["\\_\\/\\u0041\\x42\\103]}", "_/ABC]}", ["_/ABC]}"]],
    ["^(.)\\1(?!x)", "𝔄𝔄y", ["𝔄𝔄", "𝔄"]],
    ["^(?:(\\d{1,2})/)+?(.*)$", "1/22/x", ["1/22/x", "1", "22/x"]],
    ["^a$", "a\n", undefined],
  ])("reads %s as Cocoon does", (pattern, text, captures) => {
    expect(compileJakartaRegexp(pattern)(text)).toEqual(captures);
  });

  it.each([
    ["(a", "unterminated group"],
    ["[a", "never closed"],
    ["[:vowel:]", "there is no class [:vowel:]"],
    ["a\\", "ends in a backslash"],
    ["*a", "nothing to repeat"],
    ["(a{1000}){1000}", "too large"],
  ])("says what is wrong with %s", (pattern, cause) => {
    expect(() => compileJakartaRegexp(pattern)).toThrow(cause);
  });

  it.each(["^(a+)+$", "^(a|aa)*$", "a*a*a*a*a*a*\\d", "(?!b)(.*)a(.*)\\d"])(
    "answers for %s in steps that grow as the text does",
    (pattern) => {
      for (const length of [500, 5000]) {
        const budget = new MatchBudget({ ...DEFAULT_LIMITS, "match-steps": 40 * length });
        expect(compileJakartaRegexp(pattern)(`${"a".repeat(length)}!`, budget)).toBeUndefined();
      }
    },
  );

  it.each(["^(a+)+\\1$", "^(?=(a+)+$)", "^(a*)*$"])("refuses a runaway search for %s", (pattern) => {
    expect(() => compileJakartaRegexp(pattern)(`${"a".repeat(2000)}!`)).toThrow("match-steps limit");
  });

  it("finds the same stretch and groups as the built-in engine", () => {
    const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((each) => each.join(""));
    const character = fc.constantFrom("a", "a", "/", "é", ".", "\\S", "[^/]", "[\\d\\-é]", "\\1");
    const repeat = fc.constantFrom("", "", "*", "+", "?", "*?", "??", "{2}", "{1,2}", "{1,}?");
    const leaf = fc.oneof(joined(character, repeat), joined(character, repeat), fc.constantFrom("", "^", "$", "\\b"));
    const around = (inner: fc.Arbitrary<string>) => {
      const content = joined(inner, fc.constantFrom("", "|"), inner, fc.constant(")"));
      const group = joined(fc.constantFrom("(", "(?:"), content, repeat);
      return fc.oneof(leaf, group, joined(fc.constantFrom("(?=", "(?!"), content));
    };
    const choice = joined(around(around(leaf)), around(leaf));
    const text = fc.string({ unit: fc.constantFrom("a", "a", "é", "/", "1", "-", " ", "\n"), maxLength: 6 });
    const ample = { ...DEFAULT_LIMITS, "match-steps": 1e6 };
    const agree = fc.property(choice, fc.constantFrom("", "1$"), text, (body, ending, subject) => {
      const pattern = `(${body})${ending}`;
      const builtIn = new RegExp(
        translateJakarta(pattern)
          .map(({ source }) => source)
          .join(""),
        "u",
      );
      expect(compileJakartaRegexp(pattern)(subject, new MatchBudget(ample))).toEqual(builtIn.exec(subject)?.slice());
    });
    fc.assert(agree, { seed: 1, numRuns: 500 });
  });
});
