import fc from "fast-check";
import { expect, it } from "vitest";
import { compileWildcard } from "../../../src/components/matchers/wildcard-pattern.js";

it("splits a path as the equivalent greedy regular expression does", () => {
  const text = (letters: string[]) =>
    fc.array(fc.constantFrom(...letters), { maxLength: 7 }).map((each) => each.join(""));
  fc.assert(
    fc.property(text(["a", "b", "/", "*", "**"]), text(["a", "b", "/"]), (pattern, path) => {
      const expression = pattern.replace(/\*+/g, (stars) => (stars.length > 1 ? "(.*)" : "([^/]*)"));
      const expected = new RegExp(`^${expression}$`).exec(path);
      expect(compileWildcard(pattern)(path)).toEqual(expected ? [...expected] : undefined);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

it("finishes on a path that would make a regular expression backtrack without end", () => {
  expect(compileWildcard("**a**a**a**a**a**a**b*")(`${"a".repeat(10_000)}b/`)).toBeUndefined();
});
