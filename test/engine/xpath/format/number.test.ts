import { describe, expect, it } from "vitest";
import { STANDARD, XALAN } from "../../../../src/engine/dialect.js";
import { parseDecimal } from "../../../../src/engine/xpath/values/numbers.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "../../../../src/engine/xpath/format/number.js";

const format = (value, picture, symbols = {}) =>
  formatNumber(value, picture, { ...DEFAULT_DECIMAL_FORMAT, ...symbols }, STANDARD);
const format1 = (value, picture) => formatNumber(value, picture, DEFAULT_DECIMAL_FORMAT, XALAN);

describe("format-number by the specification", () => {
  it.each([
    [1234567.891, "#,##0.00", "1,234,567.89"],
    [987654321, "###,##0,00.00", "9876,543,21.00"],
    [0.12345, "0.00,00,0", "0.12,34,5"],
    [0.5, "#.##", ".5"],
    [0, "#", "0"],
    [2.5, "0", "2"],
    [0.15, "0.0", "0.2"],
    [0.07, "0.####################%", "7.000000000000001%"],
    [0.4857, "###.###‰", "485.7‰"],
    [-3.5, "0.00;(0.00)", "(3.50)"],
    [-0, "0", "-0"],
    [1e25, "#", "10000000000000000000000000"],
    [-Infinity, "$0", "-$Infinity"],
    [1234.5678, "00.000e0", "12.346e2"],
    [0.234, "#.00e00", "0.23e00"],
    [0.00234, ".00e0 metres", ".23e-2 metres"],
    [123456789, "####,##", "1234567,89"],
    [12, "011", "012"],
    [undefined, "$0", "NaN"],
  ])("writes %s by %s as %s", (value, picture, expected) => {
    expect(format(value, picture)).toBe(expected);
  });

  it("keeps every digit of a decimal or an integer", () => {
    expect(format(123456789012345678901234567890n, "#%")).toBe("12345678901234567890123456789000%");
    expect(format(parseDecimal("12345678901234567890.123456789"), "0.00000000")).toBe("12345678901234567890.12345679");
  });

  it("uses the symbols of a decimal format", () => {
    expect(
      format(-1234.5, "#.##𐒠,𐒠", { decimalSeparator: ",", groupingSeparator: ".", zeroDigit: "𐒠", minusSign: "~" }),
    ).toBe("~𐒡.𐒢𐒣𐒤,𐒥");
  });

  it.each(["", "0;0;0", "0.0.0", "0%%", "0 0", "0,.0", "0#", ".#0", "0,", "0e0%", "0e#"])(
    "refuses the picture '%s'",
    (picture) => {
      expect(() => format(1, picture)).toThrow(expect.objectContaining({ code: "FODF1310" }));
    },
  );
});

describe("format-number in XSLT 1.0", () => {
  it.each([
    [0.5, "#.##", "0.5"],
    [0.5, "#.00", ".50"],
    [5, ".##", "5.0"],
    [0.15, "0.0", "0.1"],
    [0.125, "0.00", "0.12"],
    [5, "'#'0 o''clock", "#5 o'clock"],
    [5, "0 kg.", "5. kg"],
    [5, "abc", "abc5"],
    [1234567, "#,##,###", "1,234,567"],
    [-5, "0;0", "-5"],
    [-1234, "#,##0;(#)", "(1,234)"],
    [12345, "0.00E00", "1.23E04"],
    [12346, "##0.0E0", "12.35E3"],
    [0.00123, "00.##E0", "12.3E-4"],
  ])("writes %s by %s as %s, as Java does", (value, picture, expected) => {
    expect(format1(value, picture)).toBe(expected);
  });

  it.each(["0#", "0.0.0", "#,", "'0"])("refuses the picture %s, as Java does", (picture) => {
    expect(() => format1(1, picture)).toThrow(picture);
  });
});
