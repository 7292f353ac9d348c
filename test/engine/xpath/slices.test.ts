import { types } from "node:util";
import { describe, expect, it } from "vitest";
import { allPass, joined, plain, slice } from "../../../src/engine/xpath/runtime/slices.js";
import { evaluate } from "./functions/evaluate.js";

const NUMBERS = Array.from({ length: 5000 }, (_, index) => index);

describe("a part of a long sequence", () => {
  const part = slice(slice(NUMBERS, 1), 9, 4000);
  const copy = NUMBERS.slice(10, 4001);

  it("is no copy, unless it is short", () => {
    expect([part, slice(part, 5, 10), plain(part)].map(types.isProxy)).toEqual([true, false, false]);
  });

  it("reads as an array does", () => {
    expect([part.length, part[0], part.at(-1), part[3991], Array.isArray(part)]).toEqual([
      3991,
      10,
      4000,
      undefined,
      true,
    ]);
    for (const read of [[...part], part.map((each) => each), [].concat(part), joined([[], part]), plain(part)]) {
      expect(read.map(String).join()).toBe(copy.join());
    }
  });

  it("is not tested again for a type that the whole has", () => {
    let tests = 0;
    const kind = {};
    for (let rest = NUMBERS; rest.length > 2000; rest = slice(rest, 1)) allPass(rest, kind, () => ++tests > 0);
    expect(tests).toBe(NUMBERS.length);
    expect([NUMBERS, part].map((items) => allPass(items, {}, (each) => each > 0))).toEqual([false, true]);
  });
});

describe("a range that no heap could hold", () => {
  it.each([
    ["count(tail(1 to 10000000000))", "9999999999"],
    ["subsequence(1 to 10000000000, 9999999999)", "9999999999|10000000000"],
    ["9999999999 < (1 to 10000000000), tail(1 to 10000000000) = (0, 1)", "true|false"],
    ["reverse(1 to 10000000000)", "XPDY0130"],
  ])("makes %s give %s", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });
});
