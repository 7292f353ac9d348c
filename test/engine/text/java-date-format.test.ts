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

describe("Java's names and calendar", () => {
  const read = (text, pattern, options = {}) =>
    parseJavaDate(text, pattern, { locale: "en", timeZone: "UTC", ...options }, () => 2020);

  it.each([
    ["Asia/Tokyo", "2010-01-15", "JST Japan Standard Time +0900"],
    ["Europe/Paris", "2010-01-15", "CET Central European Time +0100"],
    ["Europe/London", "2010-07-15", "BST British Summer Time +0100"],
    ["America/Sao_Paulo", "2010-01-15", "BRST Brasilia Summer Time -0200"],
    ["PST", "2010-07-15", "PDT Pacific Daylight Time -0700"],
    ["GMT+2", "2010-07-15", "GMT+02:00 GMT+02:00 +0200"],
    ["Europe/Rome", "1700-07-15", "CET Central European Time +0100"],
  ])("calls %s on %s %s", (timeZone, day, expected) => {
    expect(formatJavaDate(Date.parse(day), "z zzzz Z", { locale: "en", timeZone })).toBe(expected);
  });

  it("reads a zone's names, and prefers those of its own zone", () => {
    const names = ["EST", "PDT", "jst", "BST", "CST", "Central European Summer Time", "Mars"];
    expect(names.map((name) => read(name, "z")?.offset)).toEqual([-300, -420, 540, 60, -360, 120, undefined]);
    expect(read("CST", "z", { timeZone: "Asia/Shanghai" }).offset).toBe(480);
  });

  it("reads an hour that is skipped or repeated in standard time", () => {
    const inBerlin = (text) => new Date(read(text, "y-M-d H:m", { timeZone: "Europe/Berlin" }).time).toISOString();
    expect(inBerlin("2021-03-28 02:30")).toBe("2021-03-28T01:30:00.000Z");
    expect(inBerlin("2021-10-31 02:30")).toBe("2021-10-31T01:30:00.000Z");
  });

  it.each([
    ["en_GB", "Sept"],
    ["de", "Sept."],
    ["es", "sept"],
  ])("writes September in three letters for %s, and also reads %s", (locale, newer) => {
    const time = Date.parse("2019-09-14");
    const text = formatJavaDate(time, "d MMM yyyy", { locale, timeZone: 0 });
    expect(text.toLowerCase()).toBe("14 sep 2019");
    for (const each of [text, `14 ${newer} 2019`]) expect(read(each, "d MMM yyyy", { locale }).time).toBe(time);
  });

  it.each([
    ["AD 1500-02-29", -14825894400, "AD 1500-02-29 Sat 60"],
    ["AD 1582-10-04", -12219379200, "AD 1582-10-04 Thu 277"],
    ["AD 1582-10-10", -12218860800, "AD 1582-10-20 Wed 283"],
    ["AD 1582-10-15", -12219292800, "AD 1582-10-15 Fri 278"],
    ["BC 0001-12-31", -62135856000, "BC 0001-12-31 Fri 366"],
  ])("reads %s by the Julian calendar until the reform", (text, seconds, expected) => {
    expect(read(text, "G yyyy-MM-dd").time).toBe(seconds * 1000);
    expect(formatJavaDate(seconds * 1000, "G yyyy-MM-dd EEE D", { locale: "en", timeZone: 0 })).toBe(expected);
  });
});
