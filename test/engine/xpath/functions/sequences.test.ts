import { describe, expect, it } from "vitest";
import { XALAN } from "../../../../src/engine/dialect.js";
import { evaluate } from "./evaluate.js";

describe("functions on sequences", () => {
  it.each([
    ["distinct-values((1, 1.0, 1e0, '1', xs:untypedAtomic('1'), number('x'), xs:float('NaN')))", "1|1|NaN"],
    ["index-of((1, 'a', 1e0), 1), index-of(number('x'), number('x'))", "1|3"],
    ["insert-before((1, 2), 0, 9), insert-before((1, 2), 7, 9)", "9|1|2|1|2|9"],
    ["remove((1, 2), 0), remove((1, 2), 1), reverse((3, 4))", "1|2|2|4|3"],
    ["subsequence(1 to 5, 0, 3), subsequence(1 to 5, 4.5), subsequence(1 to 5, -9, 2)", "1|2|5"],
    ["zero-or-one((1, 2))", "FORG0003"],
    ["one-or-more(())", "FORG0004"],
    ["exactly-one(())", "FORG0005"],
    ["sum((0.1, 0.2)), sum(()), sum((), ()), avg((1, 2))", "0.3|0|1.5"],
    ["sum((xs:dayTimeDuration('PT1H'), xs:dayTimeDuration('PT30M')))", "PT1H30M"],
    ["sum('1')", "FORG0006"],
    ["max((3, 2e0)) instance of xs:double, min((1, number('x'))), max(('a', 'B'))", "true|NaN|a"],
    ["max((1, 'a'))", "FORG0006"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });

  it("adds up text that is no number to NaN in XPath 1.0, and refuses it in 2.0", () => {
    const xml = "<r><n>1</n><n>x</n></r>";
    expect(evaluate("sum(//n)", { xml, dialect: XALAN })).toBe("NaN");
    expect(evaluate("sum(//n)", { xml })).toBe("FORG0001");
  });

  it("compares nodes without regard to prefixes, comments and the order of attributes", () => {
    const xml = `<r xmlns:p="u" xmlns:q="u"><p:a x="1" y="2">t</p:a><q:a y="2" x="1"><!--c-->t</q:a><p:a x="1">t</p:a></r>`;
    expect(evaluate("for $a in /r/* return deep-equal($a, /r/*[1])", { xml })).toBe("true|true|false");
  });
});
