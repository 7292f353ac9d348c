import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileXPath } from "../../../../src/engine/xpath/index.js";
import { evaluate } from "./evaluate.js";

describe("functions on strings", () => {
  it.each([
    ["substring('12345', 1.5, 2.6)", "234"],
    ["substring('12345', 0, 3)", "12"],
    ["substring('12345', -3, 2)", ""],
    ["substring('12345', 0 div 0e0, 3)", ""],
    ["substring('12345', -1 div 0e0, 1 div 0e0)", ""],
    ["string-length('a𝄞b')", "3"],
    ["translate('--a𝄞aa--', 'a𝄞a-', '𝄢bc')", "𝄢b𝄢𝄢"],
    ["translate('abc', 'abc', 'x'), translate('abc', 'abc', 'yz')", "x|yz"],
    ["normalize-space(' \ta \n b\u00A0 ')", "a b\u00A0"],
    ["normalize-space('  ')", ""],
    ["string-to-codepoints(normalize-unicode('é', ' nfd '))", "101|769"],
    ["normalize-unicode('a', 'NFX')", "FOCH0003"],
    ["codepoints-to-string((97, 119070))", "a𝄞"],
    ["codepoints-to-string(0)", "FOCH0001"],
    ["upper-case('straße'), lower-case(())", "STRASSE|"],
    ["compare('\uFFFD', '𝄞'), compare('a', ())", "-1"],
    ["substring-before('a=b=c', '='), substring-after('a=b=c', '='), substring-after('a', '')", "a|b=c|a"],
    ["contains((), ''), starts-with('ab', 'b'), ends-with('ab', 'b')", "true|false|true"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });

  it("cuts any text by code points", () => {
    const substring = compileXPath("substring(., $start, $length)", { variables: ["start", "length"] });
    const text = fc.string({ unit: fc.constantFrom("a", "é", "𝄞") });
    const cutsRightly = fc.property(text, fc.nat(8), fc.nat(8), (whole, from, length) => {
      const variables = new Map(Object.entries({ start: [from + 1], length: [length] }));
      const expected = Array.from(whole).splice(from, length);
      expect(substring(whole, { variables })).toEqual([expected.join("")]);
    });
    fc.assert(cutsRightly, { seed: 1 });
  });
});

describe("functions on URIs", () => {
  it.each([
    ['encode-for-uri("a/b é!\'~")', "a%2Fb%20%C3%A9%21%27~"],
    ["iri-to-uri('/a b%20é#{')", "/a%20b%20%C3%A9#%7B"],
    ["escape-html-uri('a b𝄞')", "a b%F0%9D%84%9E"],
    ["resolve-uri('../c', 'http://example.org/a/b/')", "http://example.org/a/c"],
    ["resolve-uri('../c.xml', 'cocoon://a/b.xml')", "cocoon://c.xml"],
    ["resolve-uri('/c.xml', 'context://a/b.xsl')", "context://c.xml"],
    ["resolve-uri('é %41.xml', 'file:///a%20b/')", "file:///a%20b/é %41.xml"],
    ["number(xs:anyURI('1'))", "NaN"],
    ["resolve-uri('a', 'b')", "FORG0002"],
    ["resolve-uri('a')", "FONS0005"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });
});
