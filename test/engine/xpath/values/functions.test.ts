import { afterEach, describe, expect, it, vi } from "vitest";
import { rootElement } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { dateFunctions } from "../../../../src/engine/xpath/functions/dates.js";
import { numberFunctions } from "../../../../src/engine/xpath/functions/numbers.js";
import { qnameFunctions } from "../../../../src/engine/xpath/functions/qnames.js";
import { outcome, value } from "./notation.js";

const FUNCTIONS = [...numberFunctions, ...dateFunctions, ...qnameFunctions];

/** Calls the function whose signature starts with `start`. */
function call(start, ...args) {
  const definition = FUNCTIONS.find(({ signature }) => signature.startsWith(start));
  return Reflect.apply(definition!.call, undefined, args);
}

afterEach(() => void vi.unstubAllEnvs());

describe("functions on numbers", () => {
  it.each([
    ["abs", "byte -128", "integer 128"],
    ["ceiling", "decimal -0.5", "decimal 0"],
    ["floor", "float -1.5", "float -2"],
    ["round", "decimal -2.5", "decimal -2"],
    ["round", "double -0.2", "double -0"],
  ])("keep the type: %s of the %s is the %s", (name, argument, expected) => {
    expect(outcome(() => call(`${name}(`, value(argument)))).toBe(expected);
  });

  it.each([
    ["decimal 2.5", undefined, "decimal 2"],
    ["integer 35650", -2, "integer 35600"],
    ["float 150.015", 2, "float 150.01"],
    ["double -0.001", 2, "double -0"],
    ["decimal 1.5", 2 ** 40, "decimal 1.5"],
    ["integer 15", -(2 ** 40), "integer 0"],
  ])("round the %s half to even at place %s", (argument, places, expected) => {
    expect(outcome(() => call("round-half-to-even", value(argument), places))).toBe(expected);
  });
});

describe("functions on dates", () => {
  it("take normalized, signed parts from a duration", () => {
    const duration = value("duration -P12MT25H61.5S");
    const parts = ["years", "months", "days", "hours", "minutes"].map((part) =>
      call(`${part}-from-duration`, duration),
    );
    expect(parts).toEqual([-1, 0, -1, -1, -1]);
    expect(outcome(() => call("seconds-from-duration", duration))).toBe("decimal -1.5");
  });

  it("take the parts of a dateTime in its own timezone", () => {
    const moment = value("dateTime 1999-12-31T23:20:00-05:00");
    const parts = ["year", "month", "day", "hours", "minutes"].map((part) => call(`${part}-from-dateTime`, moment));
    expect(parts).toEqual([1999, 12, 31, 23, 20]);
    expect(outcome(() => call("timezone-from-dateTime", moment))).toBe("dayTimeDuration -PT5H");
  });

  it.each([
    ["date 2002-03-07-07:00", "-PT10H", "date 2002-03-06-10:00"],
    ["date 2002-03-07", "-PT10H", "date 2002-03-07-10:00"],
    ["date 2002-03-07-07:00", undefined, "date 2002-03-07"],
    ["date 2002-03-07", "PT15H", "FODT0003"],
    ["date 2002-03-07", "PT1S", "FODT0003"],
  ])("adjust the %s to the timezone %s", (date, offset, expected) => {
    const timezone = offset && value(`dayTimeDuration ${offset}`);
    expect(outcome(() => call("adjust-date-to-timezone(xs:date?,", value(date), timezone))).toBe(expected);
  });

  it("join a date and a time unless their timezones differ", () => {
    const join = (date) => outcome(() => call("dateTime", value(date), value("time 12:00:00Z")));
    expect(join("date 1999-12-31")).toBe("dateTime 1999-12-31T12:00:00Z");
    expect(join("date 1999-12-31+01:00")).toBe("FORG0008");
  });

  it("read the context's clock in the machine's timezone", () => {
    vi.stubEnv("TZ", "Asia/Kolkata");
    const dynamic = { now: () => Date.parse("2020-02-29T20:00:00.250Z") };
    expect(outcome(() => call("current-dateTime", dynamic))).toBe("dateTime 2020-03-01T01:30:00.25+05:30");
    expect(outcome(() => call("implicit-timezone", dynamic))).toBe("dayTimeDuration PT5H30M");
  });
});

describe("functions on QNames", () => {
  const element = rootElement(parseXml('<p:a xmlns:p="urn:p" xmlns="urn:d">text</p:a>'))!;

  it("resolve a name among an element's namespaces", () => {
    expect(outcome(() => call("namespace-uri-from-QName", call("resolve-QName", "b", element)))).toBe("anyURI urn:d");
    expect(outcome(() => call("resolve-QName", "q:b", element))).toBe("FONS0004");
    expect(outcome(() => call("resolve-QName", "1", element))).toBe("FOCA0002");
  });

  it("refuse a prefix without a namespace", () => {
    expect(outcome(() => call("QName", undefined, "p:b"))).toBe("FOCA0002");
  });

  it("list and look up the prefixes in scope", () => {
    expect(new Set(call("in-scope-prefixes", element))).toEqual(new Set(["xml", "p", ""]));
    expect(outcome(() => call("namespace-uri-for-prefix", "q", element))).toBe("()");
  });

  it("name elements but not text", () => {
    expect(outcome(() => call("prefix-from-QName", call("node-name", element)))).toBe("NCName p");
    expect(outcome(() => call("node-name", element.children()[0]))).toBe("()");
  });
});
