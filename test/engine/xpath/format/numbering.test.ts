import { describe, expect, it } from "vitest";
import { formatNumbers } from "../../../../src/engine/xpath/format/numbering.js";

describe("xsl:number's formats", () => {
  it.each([
    [[1, 2, 3, 4], "(A-i)", "(A-ii-iii-iv)"],
    [[1, 2], "1. ", "1.2. "],
    [[], "[1]", "[]"],
    [[1], "*", "*1*"],
    [[1], "", "1"],
    [[7], "001", "007"],
    [[12], "٠٠١", "٠١٢"],
    [[12], "𝟙", "𝟙𝟚"],
    [[26, 27, 819], "a", "z.aa.aem"],
    [[0, 1999, 10000], "I", "0.MCMXCIX.10000"],
    [[2, 26], "α", "β.αα"],
    [[0, 21, 51], "①", "⓪.㉑.51"],
    [[15, 123], "א", "טו.קכג"],
    [[10, 2021], "一", "十.二千二十一"],
    [[3], "x", "3"],
    [[0, 21, 1005], "w", "zero.twenty one.one thousand and five"],
    [[1e21, 10n ** 22n], "w", "1000000000000000000000.10000000000000000000000"],
  ])("writes %s by '%s' as %s", (numbers, format, expected) => {
    expect(formatNumbers(numbers, { format })).toBe(expected);
  });

  it("groups digits only when given both a separator and a size", () => {
    expect(formatNumbers([1234], { format: "000001", groupingSeparator: "/", groupingSize: 2 })).toBe("00/12/34");
    expect(formatNumbers([1234], { groupingSeparator: "/" })).toBe("1234");
  });

  it("writes English ordinals", () => {
    expect(formatNumbers([1, 2, 3, 11, 112, 121], { format: "1 1", ordinal: "yes" })).toBe(
      "1st 2nd 3rd 11th 112th 121st",
    );
    expect(formatNumbers([12, 20, 21, 100], { format: "Ww/Ww", ordinal: "yes" })).toBe(
      "Twelfth/Twentieth/Twenty-First/One Hundredth",
    );
  });

  it("spells German, with the ending that is asked for", () => {
    expect(formatNumbers([1, 134, 2000001], { format: "w/w", lang: "de" })).toBe(
      "eins/einhundertvierunddreißig/zwei millionen eins",
    );
    expect(formatNumbers([3, 20, 201], { format: "w w", lang: "de-AT", ordinal: "-er" })).toBe(
      "dritter zwanzigster zweihunderterster",
    );
  });
});
