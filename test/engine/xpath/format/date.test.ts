import { describe, expect, it } from "vitest";
import { evaluate } from "../functions/evaluate.js";

function format(type, text, picture, ...rest) {
  const options = [0, 1, 2].map((index) => (rest[index] ? `"${rest[index]}"` : "()"));
  return evaluate(`format-${type}(xs:${type}("${text}"), "${picture}", ${options.join(", ")})`);
}

describe("format-dateTime", () => {
  it.each([
    ["[FNn], [D1o] [MNn] [Y]", "Monday, 1st March 2004"],
    ["[[[D01]/[M01]/[Y01]]] [MN,*-3]", "[01/03/04] MAR"],
    ["[Dwo] [MI] [YW]", "first III TWO THOUSAND AND FOUR"],
    ["[d] [W] [w] [F1] [E]", "61 10 1 1 AD"],
    ["[h]:[m]:[s] [P] [PN,*-2]", "3:04:09 p.m. PM"],
    ["[f] [f01] [f,4-4]", "456 45 4560"],
    ["[f0'0'#] [f0#####] [Y9,999,*] [Y#01]", "4'5'6 456 2,004 04"],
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

  it("shows the time on the clocks of a place, in summer and in winter", () => {
    const inRome = (text) => format("dateTime", text, "[D] [H]:[m] [ZN] [Z]", "en", "AD", "Europe/Rome");
    expect(inRome("2015-07-01T23:30:00Z")).toBe("2 1:30 CEST +02:00");
    expect(inRome("2015-01-01T12:00:00-05:00")).toBe("1 18:00 CET +01:00");
  });

  it("says when it falls back to another language or calendar", () => {
    expect(format("date", "2004-03-01", "[MNn]", "xib", "CB")).toBe("[Calendar: AD][Language: en]March");
  });

  it.each([
    ["[bla]", "FOFD1340"],
    ["[Y", "FOFD1340"],
    ["[Y,3-2]", "FOFD1340"],
    ["[Y,9999999999]", "FOFD1340"],
    ["[H]", "FOFD1350"],
  ])("refuses %s for a date with %s", (picture, code) => {
    expect(format("date", "2004-03-01", picture)).toBe(code);
  });
});
