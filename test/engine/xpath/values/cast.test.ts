import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { xs } from "../../../../src/engine/xpath/values/atomic-types.js";
import { cast, isCastable, stringOf } from "../../../../src/engine/xpath/values/cast.js";
import {
  doubleToString1,
  FloatValue,
  stringToDouble,
  stringToDouble1,
} from "../../../../src/engine/xpath/values/numbers.js";
import { outcome, value } from "./notation.js";

describe("casting from text", () => {
  it.each([
    ["integer  +007\n", "7"],
    ["integer 123456789012345678901234567890", "123456789012345678901234567890"],
    ["unsignedLong 18446744073709551615", "18446744073709551615"],
    ["decimal -0.0", "0"],
    ["decimal +.500", "0.5"],
    ["decimal 0.00000000000000000000000001", "0.00000000000000000000000001"],
    ["double 1000000", "1.0E6"],
    ["double 0.000001", "0.000001"],
    ["double 1.5e-7", "1.5E-7"],
    ["double -0", "-0"],
    ["double -INF", "-INF"],
    ["float 0.1", "0.1"],
    ["float 16777217", "1.6777216E7"],
    ["float 1e39", "INF"],
    ["boolean 1", "true"],
    ["token  a \t b ", "a b"],
    ["normalizedString a\t\nb", "a  b"],
    ["Name a:b", "a:b"],
    ["duration -P13M1DT25H61M1.50S", "-P1Y1M2DT2H1M1.5S"],
    ["yearMonthDuration -P0Y", "P0M"],
    ["dayTimeDuration -P0D", "PT0S"],
    ["dateTime 1999-12-31T24:00:00+00:00", "2000-01-01T00:00:00Z"],
    ["dateTime -0044-03-15T01:02:03.123456789012-05:30", "-0044-03-15T01:02:03.123456789012-05:30"],
    ["date 1234567-01-01", "1234567-01-01"],
    ["time 24:00:00.0", "00:00:00"],
    ["gMonthDay --02-29", "--02-29"],
    ["gDay ---31-14:00", "---31-14:00"],
    ["gYear 2000-05:00", "2000-05:00"],
    ["hexBinary 0aFf", "0AFF"],
    ["base64Binary Y W I =", "YWI="],
  ])("writes the %j in its canonical form, %j", (written, canonical) => {
    expect(stringOf(value(written))).toBe(canonical);
  });

  it.each([
    "integer 1.0",
    "integer ",
    "integer \u00a01",
    "byte 128",
    "positiveInteger 0",
    "decimal 1e3",
    "double Infinity",
    "double 0x10",
    "boolean TRUE",
    "ID a:b",
    "language en_GB",
    "duration P",
    "duration P1DT",
    "dayTimeDuration P0Y",
    "yearMonthDuration P0D",
    "date 1900-02-29",
    "dateTimeStamp 2000-01-01T00:00:00",
    "date 02000-01-01",
    "time 24:00:01",
    "time 12:00:00+14:01",
    "gMonthDay --04-31",
    "hexBinary 0",
    "base64Binary YWJ=",
    "base64Binary YQ",
  ])("refuses the %j", (written) => {
    expect(outcome(() => value(written))).toBe("FORG0001");
  });

  it("tells a value that is too large from one that is invalid", () => {
    expect(outcome(() => value("date 99999999999-01-01"))).toBe("FODT0001");
    expect(outcome(() => value("duration P99999999999999999999Y"))).toBe("FODT0002");
  });

  it("resolves a QName only against the namespaces given", () => {
    const namespaces = Namespaces.of([["p", "urn:p"]]);
    expect(cast(" p:a ", xs.QName, namespaces)).toMatchObject({ name: { uri: "urn:p", local: "a" } });
    expect(outcome(() => cast("q:a", xs.QName, namespaces))).toBe("FONS0004");
    expect(outcome(() => cast("a", xs.QName))).toBe("XPTY0004");
  });

  it("names the value and the type in its message", () => {
    expect(() => cast("soon", xs.date)).toThrow('the xs:string "soon" is not a valid xs:date');
  });
});

describe("casting between types", () => {
  it.each([
    ["decimal -1.9", "integer", "integer -1"],
    ["double 1e21", "integer", "integer 1000000000000000000000"],
    ["double 0.1", "decimal", "decimal 0.1000000000000000055511151231257827021181583404541015625"],
    ["double NaN", "integer", "FOCA0002"],
    ["float NaN", "boolean", "boolean false"],
    ["boolean true", "byte", "byte 1"],
    ["int 300", "byte", "FORG0001"],
    ["int 3", "integer", "integer 3"],
    ["integer 3", "token", "token 3"],
    ["duration P1Y2DT3S", "dayTimeDuration", "dayTimeDuration P2DT3S"],
    ["dayTimeDuration P2D", "yearMonthDuration", "yearMonthDuration P0M"],
    ["dateTime 2001-02-03T04:05:06Z", "gMonthDay", "gMonthDay --02-03Z"],
    ["date 2001-02-03", "dateTime", "dateTime 2001-02-03T00:00:00"],
    ["date 2001-02-03", "time", "XPTY0004"],
    ["gYear 2001", "date", "XPTY0004"],
    ["hexBinary 6162", "base64Binary", "base64Binary YWI="],
    ["anyURI 1", "integer", "XPTY0004"],
  ])("casts the %s to %s: %s", (source, target, expected) => {
    expect(outcome(() => cast(value(source), xs[target]))).toBe(expected);
    expect(isCastable(value(source), xs[target])).toBe(expected.startsWith(target));
  });

  it("reads back every double and float that it writes", () => {
    const property = fc.property(fc.double(), fc.float(), (double, float) => {
      expect(cast(stringOf(double), xs.double)).toBe(double);
      expect(cast(stringOf(new FloatValue(float)), xs.float)).toEqual(new FloatValue(float));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("XPath 1.0's numbers", () => {
  it("are written without an exponent", () => {
    const written = [1e21, 1.5e-7, -0, -Infinity].map(doubleToString1);
    expect(written).toEqual(["1000000000000000000000", "0.00000015", "0", "-Infinity"]);
  });

  it("are read without an exponent, a plus sign or INF", () => {
    const texts = [" -1.5 ", "1e3", "+1", "INF", ""];
    expect(texts.map(stringToDouble1)).toEqual([-1.5, NaN, NaN, NaN, NaN]);
    expect(texts.map(stringToDouble)).toEqual([-1.5, 1000, 1, Infinity, NaN]);
  });
});
