import { describe, expect, it } from "vitest";
import { evaluate } from "./evaluate.js";

const FN = 'xmlns="http://www.w3.org/2005/xpath-functions"';
const asXml = (json: string, options = "map{}") => evaluate(`serialize(json-to-xml('${json}', ${options}))`);
const asJson = (xml: string, options = "map{}") => evaluate(`xml-to-json(/, ${options})`, { xml });

describe("parse-json", () => {
  it.each([
    [`parse-json('{"a": [1, "two", true, null]}')?a?*`, "1|two|true"],
    [`parse-json('1.50') instance of xs:double`, "true"],
    [`parse-json('\ufeff"marked"')`, "marked"],
    [`parse-json('{"a": 1, "a": {"b": [2]}, "c": 3}')?*`, "1|3"],
    [`parse-json('{"a": 1, "a": 2}', map{'duplicates': 'use-last'})?a`, "2"],
    [`parse-json('[1, /* two */ 2,]', map{'liberal': true()})?*`, "1|2"],
    [String.raw`parse-json('"\u0041\t\udead"')`, "A\t\ufffd"],
    [String.raw`parse-json('"\u0041\t\udead\\"', map{'escape': true()})`, String.raw`A\t\uDEAD\\`],
    [String.raw`parse-json('"a\b"', map{'fallback': function($s) { '[' || $s || ']' }})`, String.raw`a[\b]`],
  ])("gives for %s: %s", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });

  it.each([
    [`parse-json('')`, "FOJS0001"],
    [`parse-json('[1,]')`, "FOJS0001"],
    [`parse-json('01')`, "FOJS0001"],
    [`parse-json('{"a": 1, "a": 2}', map{'duplicates': 'reject'})`, "FOJS0003"],
    [`parse-json('1', map{'duplicates': 'retain'})`, "FOJS0005"],
    [`parse-json('1', map{'escape': 'yes'})`, "XPTY0004"],
  ])("refuses %s with %s", (expression, code) => {
    expect(evaluate(expression)).toBe(code);
  });
});

describe("json-to-xml", () => {
  it("keeps numbers as they are written, and every one of equal keys", () => {
    expect(asXml('{"a": 1.50e+3, "a": null}')).toBe(`<map ${FN}><number key="a">1.50e+3</number><null key="a"/></map>`);
  });

  it("marks the keys and strings that hold escapes", () => {
    expect(asXml(String.raw`{"\n": "\\", "b": "\u0063"}`, "map{'escape': true()}")).toBe(
      String.raw`<map ${FN}><string escaped-key="true" key="\n" escaped="true">\\</string><string key="b">c</string></map>`,
    );
  });
});

describe("xml-to-json", () => {
  it("gives back what json-to-xml read", () => {
    const json = String.raw`{"a":[1.5,true,null,"\"\\\n\/"],"":{}}`;
    expect(evaluate(`xml-to-json(json-to-xml('${json}'))`)).toBe(json);
  });

  it("copies the escapes of an escaped string, and indents on request", () => {
    const xml = String.raw`<array ${FN}> <string escaped="1">\u0041"</string> <map/> </array>`;
    expect(asJson(xml, "map{'indent': true()}")).toBe('[\n  "\\u0041\\"",\n  {}\n]');
  });

  it.each([
    ["<map/>", "FOJS0006"],
    [`<map ${FN}><null/></map>`, "FOJS0006"],
    [`<array ${FN}>text</array>`, "FOJS0006"],
    [`<number ${FN}>NaN</number>`, "FOJS0006"],
    [String.raw`<map ${FN}><null key="A"/><null key="\u0041" escaped-key="true"/></map>`, "FOJS0006"],
    [String.raw`<string ${FN} escaped="true">\x</string>`, "FOJS0007"],
  ])("refuses %s with %s", (xml, code) => {
    expect(asJson(xml)).toBe(code);
  });
});
