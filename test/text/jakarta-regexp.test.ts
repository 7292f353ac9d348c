import fc from "fast-check";
import { RE2JS } from "re2js";
import { describe, expect, it } from "vitest";
import { translateJakarta } from "../../src/text/jakarta-dialect.js";
import { compileJakartaRegexp } from "../../src/text/jakarta-regexp.js";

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
  ])("says what is wrong with %s", (pattern, cause) => {
    expect(() => compileJakartaRegexp(pattern)).toThrow(cause);
  });

  it.each(["^(a+)+$", "^(a|aa)*$", "a*a*a*a*a*a*b"])("answers for %s where backtracking would never end", (pattern) => {
    expect(compileJakartaRegexp(pattern)(`${"a".repeat(5000)}!`)).toBeUndefined();
  });

  it("stops a runaway search with a back-reference", () => {
    expect(() => compileJakartaRegexp("^(a+)+\\1$")(`${"a".repeat(100)}!`)).toThrow("without back-references");
  });

  it("finds the same stretch on either engine", () => {
    const atom = fc.constantFrom("a", "/", ".", "\\w", "\\S", "\\d", "[^/]", "[\\d\\-é]", "[:punct:]", "(a|é)");
    const piece = fc.tuple(atom, fc.constantFrom("", "*", "+", "?", "*?", "{1,2}")).map((parts) => parts.join(""));
    const text = fc.string({ unit: fc.constantFrom("a", "é", "/", "1", "-", " ", "\n", "𝔄") });
    const agree = fc.property(fc.array(piece, { minLength: 1, maxLength: 4 }), text, (pieces, subject) => {
      const { source } = translateJakarta(pieces.join(""));
      const linear = RE2JS.compile(source).matcher(subject);
      expect(linear.find() ? linear.group() : undefined).toBe(new RegExp(source, "u").exec(subject)?.[0]);
    });
    fc.assert(agree, { seed: 1, numRuns: 300 });
  });
});
