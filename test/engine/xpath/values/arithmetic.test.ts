import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calculate, negate } from "../../../../src/engine/xpath/values/arithmetic.js";
import { dateOfDayNumber, dayNumber } from "../../../../src/engine/xpath/values/calendar.js";
import { outcome, value } from "./notation.js";

describe("arithmetic", () => {
  it.each([
    ["integer 9007199254740993", "*", "int 10", "integer 90071992547409930"],
    ["decimal 0.1", "+", "decimal 0.2", "decimal 0.3"],
    ["integer -2", "div", "integer 3", "decimal -0.666666666666666667"],
    ["integer 6", "div", "integer 3", "decimal 2"],
    ["decimal -7.5", "mod", "integer 2", "decimal -1.5"],
    ["decimal -7.5", "idiv", "integer 2", "integer -3"],
    ["float 1", "div", "integer 3", "float 0.33333334"],
    ["untypedAtomic 1", "+", "float 1", "double 2"],
    ["double 1", "div", "integer 0", "double INF"],
    ["integer 1", "div", "integer 0", "FOAR0001"],
    ["integer 1", "mod", "integer 0", "FOAR0001"],
    ["double 1", "idiv", "double 0", "FOAR0001"],
    ["double INF", "idiv", "double 2", "FOAR0002"],
    ["untypedAtomic one", "+", "integer 1", "FORG0001"],
    ["string 1", "+", "integer 1", "XPTY0004"],
    ["yearMonthDuration P2Y11M", "*", "double 2.3", "yearMonthDuration P6Y9M"],
    ["double 2.1", "*", "dayTimeDuration PT2H10M", "dayTimeDuration PT4H33M"],
    ["dayTimeDuration P1D", "div", "double INF", "dayTimeDuration PT0S"],
    ["dayTimeDuration P1D", "div", "integer 0", "FODT0002"],
    ["dayTimeDuration P1D", "*", "double NaN", "FOCA0005"],
    ["yearMonthDuration P3Y4M", "div", "yearMonthDuration -P1Y4M", "decimal -2.5"],
    ["dayTimeDuration P1D", "+", "yearMonthDuration P1M", "XPTY0004"],
    ["duration P1D", "+", "duration P1D", "XPTY0004"],
    ["date 2000-01-31", "+", "yearMonthDuration P1M", "date 2000-02-29"],
    ["date 0001-01-01", "-", "dayTimeDuration PT1S", "date 0000-12-31"],
    ["dayTimeDuration PT0.2S", "+", "dateTime 9999-12-31T23:59:59.9Z", "dateTime 10000-01-01T00:00:00.1Z"],
    ["time 01:00:00+03:00", "-", "dayTimeDuration P1DT2H", "time 23:00:00+03:00"],
    ["time 01:00:00", "+", "yearMonthDuration P1M", "XPTY0004"],
    ["date 2000-10-15-05:00", "-", "date 2000-10-10+02:00", "dayTimeDuration P5DT7H"],
    ["date 2000-01-01", "-", "dateTime 2000-01-01T00:00:00", "XPTY0004"],
    ["date 2000-01-01", "+", "yearMonthDuration P9999999999Y", "FODT0001"],
  ] as const)("works out %s %s %s as %s", (a, operator, b, expected) => {
    expect(outcome(() => calculate(operator, value(a), value(b)))).toBe(expected);
  });

  it.each([
    ["byte -128", "integer 128"],
    ["decimal 0", "decimal 0"],
    ["float 0", "float -0"],
    ["untypedAtomic 2", "double -2"],
    ["dayTimeDuration P1D", "XPTY0004"],
  ])("negates the %s as %s", (operand, expected) => {
    expect(outcome(() => negate(value(operand)))).toBe(expected);
  });

  it("numbers the days of any year, forwards and back", () => {
    const days = fc.integer({ min: -1e9, max: 1e9 });
    const property = fc.property(days, (day) => dayNumber(dateOfDayNumber(day)) === day);
    fc.assert(property, { seed: 1 });
    expect(dayNumber({ year: 50, month: 3, day: 1 })).toBe(Date.parse("0050-03-01") / 86_400_000);
  });
});
