import { describe, expect, it } from "vitest";
import { xs } from "../../../../src/engine/xpath/values/atomic-types.js";
import { cast } from "../../../../src/engine/xpath/values/cast.js";
import { dateFormatFunctions } from "../../../../src/engine/xpath/format/date.js";

function format(type, text, ...rest) {
  const { call } = dateFormatFunctions.find(({ signature }) => signature.startsWith(`format-${type}(`));
  return call(cast(text, xs[type]), ...rest);
}

describe("format-dateTime", () => {
  it.each([
    ["[FNn], [D1o] [MNn] [Y]", "Monday, 1st March 2004"],
    ["[[[D01]/[M01]/[Y01]]] [MN,*-3]", "[01/03/04] MAR"],
    ["[Dwo] [MI] [YW]", "first III TWO THOUSAND AND FOUR"],
    ["[d] [W] [w] [F1] [E]", "61 10 1 1 AD"],
    ["[h]:[m]:[s] [P] [PN,*-2]", "3:04:09 p.m. PM"],
    ["[f] [f01] [f,4-4]", "456 46 4560"],
    ["[Z] [z] [Z0] [Z0000] [z,2-2] [ZN] [ZZ]", "-05:00 GMT-05:00 -5 -0500 GMT-05 EST R"],
    ["[ M , 3 ]|[Mi,4]|[D๐๑]", "003|iii |๐๑"],
  ])("writes %s as %s", (picture, expected) => {
    expect(format("dateTime", "2004-03-01T15:04:09.456-05:00", picture)).toBe(expected);
  });

  it("counts the first days of January in the last week of the year before", () => {
    expect(format("date", "2005-01-01", "[W] [w]")).toBe("53 5");
  });

  it("writes years before Christ, and far ahead", () => {
    expect(format("date", "-0055-03-15", "[Y] [E]")).toBe("55 BC");
    expect(format("date", "402004-03-01", "[F] [Y]")).toBe("Monday 402004");
  });

  it("names months and days in the language asked for", () => {
    expect(format("date", "2004-03-01", "[FNn], [D1o] [MNn]", "de")).toBe("Montag, 1. März");
  });

  it("says when it falls back to another language or calendar", () => {
    expect(format("date", "2004-03-01", "[MNn]", "xib", "CB")).toBe("[Calendar: AD][Language: en]March");
  });

  it.each([
    ["[bla]", "XTDE1340"],
    ["[Y", "XTDE1340"],
    ["[Y,3-2]", "XTDE1340"],
    ["[Y,9999999999]", "XTDE1340"],
    ["[H]", "XTDE1350"],
  ])("refuses %s for a date with %s", (picture, code) => {
    expect(() => format("date", "2004-03-01", picture)).toThrow(expect.objectContaining({ code }));
  });
});
