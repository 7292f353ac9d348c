import { afterEach, describe, expect, it, vi } from "vitest";
import { areSame, compareValues, hashOf, orderOf } from "../../../../src/engine/xpath/values/compare.js";
import { outcome, value } from "./notation.js";

afterEach(() => void vi.unstubAllEnvs());

describe("comparisons", () => {
  it.each([
    ["integer 1", "decimal 1.0"],
    ["decimal 1.1", "float 1.1"],
    ["double -0", "byte 0"],
    ["untypedAtomic a", "anyURI a"],
    ["yearMonthDuration P0M", "dayTimeDuration PT0S"],
    ["dateTime 2000-01-01T00:00:00+01:00", "dateTime 1999-12-31T23:00:00Z"],
    ["gDay ---02+12:00", "gDay ---01-12:00"],
    ["hexBinary ab", "hexBinary AB"],
  ])("finds the %s equal to the %s, with the same hash", (a, b) => {
    expect(compareValues("eq", value(a), value(b))).toBe(true);
    expect(hashOf(value(a)) === hashOf(value(b))).toBe(true);
  });

  it.each([
    ["integer 9007199254740992", "decimal 9007199254740992.1"],
    ["double 1.1", "float 1.1"],
    ["string \uffff", "string \u{10000}"],
    ["untypedAtomic 10", "untypedAtomic 9"],
    ["boolean false", "boolean true"],
    ["date -0002-01-01", "date -0001-01-01"],
    ["time 08:00:00+09:00", "time 17:00:00-06:00"],
    ["dayTimeDuration PT23H", "dayTimeDuration P1D"],
  ])("puts the %s before the %s", (a, b) => {
    const holding = (["eq", "ne", "lt", "le", "gt", "ge"] as const).filter((operator) =>
      compareValues(operator, value(a), value(b)),
    );
    expect(holding).toEqual(["ne", "lt", "le"]);
  });

  it.each([
    ["string 1", "eq", "integer 1"],
    ["date 2000-01-01", "ne", "gYear 2000"],
    ["gYear 2000", "lt", "gYear 2001"],
    ["duration P1D", "le", "duration P1D"],
  ] as const)("refuses %s %s %s", (a, operator, b) => {
    expect(outcome(() => compareValues(operator, value(a), value(b)))).toBe("XPTY0004");
  });

  it("equates NaN with itself only when sorting and removing duplicates", () => {
    expect(compareValues("ge", NaN, NaN)).toBe(false);
    expect(areSame(NaN, value("float NaN"))).toBe(true);
    expect([1n, NaN, -Infinity].sort((a, b) => orderOf(a, b))).toEqual([NaN, -Infinity, 1n]);
  });

  it("counts values that cannot be compared as distinct", () => {
    expect(areSame("1", 1n)).toBe(false);
  });

  it("compares text by the collation given", () => {
    const { compare } = new Intl.Collator("en", { sensitivity: "base" });
    expect(compareValues("eq", "É", "e", compare)).toBe(true);
    expect(compareValues("lt", "a", "B", compare)).toBe(true);
  });

  it("takes a time without a timezone to be in the machine's", () => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    expect(compareValues("eq", value("time 12:00:00"), value("time 03:00:00Z"))).toBe(true);
  });
});
