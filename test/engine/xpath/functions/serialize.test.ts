import { describe, expect, it } from "vitest";
import { evaluate } from "./evaluate.js";

const written = (items: string, parameters = "", xml = '<a b="&lt;"><c/></a>') =>
  evaluate(`serialize(${items}, map{${parameters}})`, { xml });
const byElement = (content: string) =>
  evaluate("serialize(('a$', 2), /*)", {
    xml: `<serialization-parameters xmlns="http://www.w3.org/2010/xslt-xquery-serialization">${content}</serialization-parameters>`,
  });

describe("serialize", () => {
  it.each([
    ["(1, [2, '<'], //c, 3)", "", "1 2 &lt;<c/>3"],
    ["(1, //c, 3)", "'item-separator': '|'", "1|<c/>|3"],
    ["//c", "'omit-xml-declaration': false()", '<?xml version="1.0" encoding="UTF-8"?><c/>'],
    ["'é'", "'encoding': 'US-ASCII'", "&#xe9;"],
    ["/", "'indent': true()", '<a b="&lt;">\n   <c/>\n</a>\n'],
    ["/", "'indent': true(), 'suppress-indentation': QName('', 'a')", '<a b="&lt;"><c/></a>\n'],
    ["//@b", "", "SENR0001"],
    ["map{}", "", "SENR0001"],
    ["1", "'indent': 'yes'", "XPTY0004"],
    ["1", "'method': 'pdf'", "SEPM0016"],
    ["1", "'encoding': 'runes'", "SESU0007"],
  ])("writes %s with {%s} as %s", (items, parameters, expected) => {
    expect(written(items, parameters)).toBe(expected);
  });

  it("lays out anew the white space between elements, and leaves mixed content alone", () => {
    const xml = "<!--top--><a> <b>x <c/> </b>\n\n<d/></a>";
    expect(written("/", "'indent': true()", xml)).toBe("<!--top-->\n<a>\n   <b>x <c/> </b>\n   <d/>\n</a>\n");
  });

  it("leaves out the DOCTYPE that a document was read with", () => {
    expect(written("/", "", "<!DOCTYPE a><a/>")).toBe("<a/>");
  });

  it.each([
    ['<item-separator value="+"/>', "a$+2"],
    ['<use-character-maps><character-map character="$" map-string="&lt;"/></use-character-maps>', "a< 2"],
    ['<indent-spaces xmlns="urn:vendor" value="3"/>', "a$ 2"],
    ['<indent value="maybe"/>', "SEPM0017"],
    ['<outdent value="yes"/>', "SEPM0017"],
    ['<indent value="yes"/><indent value="no"/>', "SEPM0019"],
  ])("takes the parameters %s, and gives %s", (content, expected) => {
    expect(byElement(content)).toBe(expected);
  });
});

describe("the json method", () => {
  it.each([
    ["map{'a': [1, 2.5, true(), (), xs:date('2020-01-02')]}", "", '{"a":[1,2.5,true,null,"2020-01-02"]}'],
    ["'</script>'", "", String.raw`"<\/script>"`],
    ["'a/b'", "'use-character-maps': map{'/': '/'}", '"a/b"'],
    ["'é😀'", "'encoding': 'ISO-8859-1'", String.raw`"é\uD83D\uDE00"`],
    ["[//c]", "'json-node-output-method': 'html'", String.raw`["<c><\/c>"]`],
    ["map{'a': [1]}", "'indent': true()", '{\n  "a": [\n    1\n  ]\n}'],
    ["map{1: 1, '1': 2}", "'allow-duplicate-names': true()", '{"1":1,"1":2}'],
    ["map{1: 1, '1': 2}", "", "SERE0022"],
    ["[(1, 2)]", "", "SERE0023"],
    ["1e0 div 0", "", "SERE0020"],
    ["true#0", "", "SERE0021"],
  ])("writes %s with {%s} as %s", (items, parameters, expected) => {
    expect(written(items, `'method': 'json'${parameters && ","} ${parameters}`)).toBe(expected);
  });
});

describe("the adaptive method", () => {
  it.each([
    [`(1, 1.5, 100e0, 'say "a"', true())`, '1\n1.5\n1.0e2\n"say ""a"""\ntrue()'],
    ["map{'k': [(), (1, 2), //@b, //c]}", 'map{"k":[(),(1,2),b="&lt;",<c/>]}'],
    ["[xs:dayTimeDuration('P1D'), QName('urn:a', 'p:b')]", '[xs:duration("P1D"),Q{urn:a}b]'],
    ["[count#1, function($a, $b) { $a }]", "[fn:count#1,(anonymous-function)#2]"],
  ])("writes %s as %s", (items, expected) => {
    expect(written(items, "'method': 'adaptive'")).toBe(expected);
  });
});

describe("HTML5", () => {
  const XHTML = "http://www.w3.org/1999/xhtml";
  const SVG = "http://www.w3.org/2000/svg";

  it.each([
    ["<html><br/></html>", "'method': 'html'", "<!DOCTYPE html>\n<html><br></html>"],
    ["<html/>", "'method': 'html', 'html-version': 4", "<html></html>"],
    ['<input required="required" title="title"/>', "'method': 'html'", '<input required title="title">'],
    ["<p><keygen/></p>", "'method': 'html'", "<p><keygen></p>"],
    [`<p xmlns:s="${SVG}"><s:svg/></p>`, "'method': 'html'", `<p><svg xmlns="${SVG}"/></p>`],
    ["<script>1 &lt; 2<b>&amp;</b></script>", "'method': 'html'", "<script>1 < 2<b>&</b></script>"],
    [
      '<p>&lt;<x:a xmlns:x="urn:x">&lt;</x:a></p>',
      "'method': 'html', 'cdata-section-elements': (QName('', 'p'), QName('urn:x', 'a'))",
      '<p>&lt;<x:a xmlns:x="urn:x"><![CDATA[<]]></x:a></p>',
    ],
    [
      `<h:html xmlns:h="${XHTML}"><h:br/><h:p/></h:html>`,
      "'method': 'xhtml', 'html-version': 5",
      `<!DOCTYPE html>\n<html xmlns="${XHTML}"><br /><p></p></html>`,
    ],
    [`<h:br xmlns:h="${XHTML}"/>`, "'method': 'xhtml'", `<h:br xmlns:h="${XHTML}" />`],
  ])("writes %s with {%s}", (xml, parameters, expected) => {
    expect(written("/", parameters, xml)).toBe(expected);
  });
});
