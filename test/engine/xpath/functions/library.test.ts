import { describe, expect, it } from "vitest";
import { serializeToString } from "../../../../src/engine/xml/serialize/index.js";
import { compileXPath } from "../../../../src/engine/xpath/index.js";
import { evaluate } from "./evaluate.js";

const UCA = "http://www.w3.org/2013/collation/UCA";

describe("functions on values", () => {
  it.each([
    ["round(2.675, 2), round(-1250, -2), round(-0.004e0, 2), round(2.675e0, 2)", "2.68|-1200|-0|2.67"],
    ["string-join(1 to 3), string-join((1.5, true()), '/'), tokenize('  a  b ')", "123|1.5/true|a|b"],
    ["contains-token(('a b', 'c'), ' b '), contains-token('ab', 'a'), contains-token('a', '')", "true|false|false"],
    [`contains-token('x ÉTÉ', 'ete', '${UCA}?strength=primary')`, "true"],
    ["format-integer(7, '001'), format-integer(-22, '1;o'), format-integer(14, 'I')", "007|-22nd|XIV"],
    ["format-integer(1234567, '#,##0'), format-integer(1234567, '0-0.00')", "1,234,567|1234-5.67"],
    ["format-integer(3, 'Ww;o'), format-integer(3, 'w;o(-es)', 'de')", "Third|drittes"],
    ["format-integer(1, '0#')", "FODF1310"],
    ["format-integer(1, '1;x')", "FODF1310"],
    ["format-number(1, '0', 'absent')", "FODF1280"],
    ["parse-ietf-date('Tue, 9 Mar 2021 8:05:01 +130 (EST)')", "2021-03-09T08:05:01+01:30"],
    ["parse-ietf-date('sunday nov-6 08:49 pdt 94')", "1994-11-06T08:49:00-07:00"],
    ["parse-ietf-date('30 Feb 2021 08:05')", "FORG0010"],
    ["Q{http://www.w3.org/2005/xpath-functions/math}pow(-1, xs:double('INF'))", "1"],
    ["Q{http://www.w3.org/2005/xpath-functions/math}exp10(-5)", "0.00001"],
    ["resolve-uri('../c d', 'HTTP://Host:80/a/b/'), resolve-uri('//g', 'http://h/')", "HTTP://Host:80/a/c d|http://g"],
    ["resolve-uri('c', 'file:/a/b'), resolve-uri('../c', 'context://a/b')", "file:/a/c|context://c"],
    [
      "resolve-uri('/..', 'http://h/a'), resolve-uri('g:h', 'http://h/'), resolve-uri('a', 'ftp://h')",
      "http://h/|g:h|ftp://h/a",
    ],
    ["resolve-uri('c', 'http://host/a#b')", "FORG0002"],
    ["load-xquery-module('urn:module')", "FOQM0006"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });

  it("nests the groups of analyze-string as the pattern does", () => {
    const [result] = compileXPath("analyze-string('<ab-c>', '((a)(x?)b)-(y)?c')")();
    expect(serializeToString(result.tree).replace(/ xmlns="[^"]*"/, "")).toBe(
      "<analyze-string-result><non-match>&lt;</non-match>" +
        '<match><group nr="1"><group nr="2">a</group><group nr="3"/>b</group>-c</match>' +
        "<non-match>&gt;</non-match></analyze-string-result>",
    );
  });

  it("gives collation keys that compare as their texts do, in whatever order the texts come", () => {
    const collation = `'${UCA}?strength=secondary;numeric=yes'`;
    const numbers = "0, 1000, 1 to 40, reverse(960 to 999), for $n in 1 to 40 return (500 - $n, 500 + $n)";
    const texts = `(for $n in (${numbers}) return concat('a', $n), 'A7', 'á7')`;
    const [a, b] = ["$a", "$b"].map((text) => `collation-key(${text}, ${collation})`);
    const agree = `compare(string(xs:hexBinary(${a})), string(xs:hexBinary(${b}))) = compare($a, $b, ${collation})`;
    expect(evaluate(`every $a in ${texts}, $b in ${texts} satisfies ${agree}`)).toBe("true");
  });
});

describe("functions on nodes", () => {
  const xml = '<a xmlns:p="urn:p"><b n="1"><b n="2"/></b>text<p:c/><b n="3"><?go?></b></a>';

  it.each([
    ["innermost((//b, //b))/@n", "2|3"],
    ["outermost((//b/@n, reverse(//b)))/@n", "1|3"],
    ["//b/has-children()", "true|false|true"],
    ["path(/), path(//*:c), path(/a/text())", "/|/Q{}a[1]/Q{urn:p}c[1]|/Q{}a[1]/text()[1]"],
    ["path(//processing-instruction())", "/Q{}a[1]/Q{}b[2]/processing-instruction(go)[1]"],
    ["parse-xml('<x>1</x>')/(document-uri(), base-uri(), string(x))", "context://page.xsl|1"],
    ["parse-xml('<x>')", "FODC0006"],
    [`count(parse-xml-fragment('<?xml encoding="utf-8"?>a<b/><c/>')/node())`, "3"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression, { xml, baseUri: "context://page.xsl" })).toBe(expected);
  });
});

describe("what a host must grant", () => {
  const withEntity = `parse-xml('<!DOCTYPE a [<!ENTITY e SYSTEM "file:///site/part.txt">]><a>&e;</a>')`;
  const environment = "available-environment-variables(), environment-variable('PATH')";
  const grants = {
    environment: new Map([["PATH", "/granted"]]),
    defaultCollection: "file:///site/",
    loadEntity: ({ systemId }) => ({ uri: systemId, bytes: Buffer.from("part") }),
  };
  const collection = (uri) => [`${uri}a.xml`];

  it.each([
    [environment, "", "PATH|/granted"],
    [withEntity, "FODC0006", "part"],
    ["uri-collection()", "FODC0002", "file:///site/a.xml"],
  ])("%s gives %j without the grant, and %j with it", (expression, without, granted) => {
    expect(evaluate(expression, { dynamic: { collection } })).toBe(without);
    expect(evaluate(expression, { dynamic: { collection, grants } })).toBe(granted);
  });
});

it("reads the lines of a text, however they end", () => {
  const dynamic = { text: () => "a\r\n\nb\rc\n" };
  expect(evaluate("unparsed-text-lines('file:///site/a.txt')", { dynamic })).toBe("a||b|c");
});
