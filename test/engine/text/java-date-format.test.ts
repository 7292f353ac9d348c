import { describe, expect, it } from "vitest";
import { formatJavaDate } from "../../../src/engine/text/java-date-format.js";
import { parseJavaDate } from "../../../src/engine/text/java-date-parse.js";

const TIME = Date.parse("2004-02-29T23:45:10.007Z");

describe("writing a date by a Java pattern", () => {
  it.each([
    ["G yy EEE EEEE u a h K k S SSS w W F D z", "AD 04 Sun Sunday 7 PM 11 11 23 7 007 10 5 5 60 GMT"],
    ["yyyy-MM-dd'T'HH:mm:ssXXX", "2004-02-29T23:45:10Z"],
    ["h 'o''clock', ''yy", "11 o'clock, '04"],
  ])("writes %s as %s", (pattern, expected) => {
    expect(formatJavaDate(TIME, pattern, { locale: "en_US", timeZone: 0 })).toBe(expected);
  });

  it("follows the locale and the time zone", () => {
    expect(formatJavaDate(TIME, "EEEE d MMMM HH:mm Z", { locale: "fr_FR", timeZone: "Europe/Paris" })).toBe(
      "lundi 1 mars 00:45 +0100",
    );
    expect(formatJavaDate(TIME, "MMMM/LLLL z X", { locale: "pl", timeZone: -330 })).toBe("lutego/luty GMT-05:30 -05");
  });

  it("counts weeks as the locale's region does", () => {
    const weekIn = (locale) => formatJavaDate(Date.parse("2021-01-01T12:00Z"), "w", { locale, timeZone: 0 });
    expect(["en", "en_GB", "de", "pt_BR", "pt_PT", "tr"].map(weekIn)).toEqual(["1", "53", "53", "1", "53", "1"]);
  });

  it("names a bad letter, an open quote and an unknown zone", () => {
    expect(() => formatJavaDate(TIME, "d of M")).toThrow('"o" means nothing');
    expect(() => formatJavaDate(TIME, "d 'of M")).toThrow("never closed");
    expect(() => formatJavaDate(TIME, "d", { timeZone: "Mars/Olympus" })).toThrow('"Mars/Olympus"');
  });
});

describe("reading a date by a Java pattern", () => {
  const parse = (text, pattern) => parseJavaDate(text, pattern, { locale: "en" }, () => 2020);

  it.each([
    ["20040229", "yyyyMMdd", "2004-02-29T00:00"],
    ["Sun, 29 february 04 1:05 PM", "EEE, d MMM yy h:mm a", "2004-02-29T13:05"],
    ["32/1/69", "d/M/yy", "1969-02-01T00:00"],
  ])("reads %s by %s", (text, pattern, expected) => {
    expect(parse(text, pattern).wall).toEqual(new Date(`${expected}Z`));
  });

  it("reads an offset, and gives nothing for text that does not fit", () => {
    expect(parse("10:00 -0530", "HH:mm Z").offset).toBe(-330);
    expect(parse("ten", "HH")).toBeUndefined();
  });
});
