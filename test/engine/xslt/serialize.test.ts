import { describe, expect, it } from "vitest";
import { qname } from "../../../src/engine/xml/names.js";
import { parseFragment } from "../../../src/engine/xml/parse.js";
import { serializeResult } from "../../../src/engine/xslt/serialize.js";

const bytesOf = (xml: string, output = {}) => Buffer.from(serializeResult(parseFragment(xml), output));
const written = (xml: string, output = {}) => bytesOf(xml, { omitXmlDeclaration: true, ...output }).toString();

describe("serializing a result as its stylesheet asks", () => {
  it("chooses the method by the first element", () => {
    expect(written("<HTML><br/></HTML>")).toBe("<!DOCTYPE html>\n<HTML><br></HTML>");
    expect(written('<html xmlns="http://www.w3.org/1999/xhtml"><br/></html>')).toContain("<br />");
    expect(written("text<html><br/></html>")).toBe("text<html><br/></html>");
  });

  it("maps characters in text and attributes, but not in CDATA, namespaces or escaped URIs", () => {
    const characterMap = new Map([["x", "<&>"]]);
    const cdataSectionElements = [qname("c")];
    expect(written('<a xmlns:p="x" b="x&lt;">x&lt;<c>x</c></a>', { characterMap, cdataSectionElements })).toBe(
      '<a xmlns:p="x" b="<&>&lt;"><&>&lt;<c><![CDATA[x]]></c></a>',
    );
    expect(written('<a href="x" id="x"/>', { characterMap, method: "html" })).toBe('<a href="x" id="<&>"></a>');
  });

  it("normalizes all but what a character map gives", () => {
    const output = { method: "text", normalizationForm: "NFC", characterMap: new Map([["x", "e\u0301"]]) };
    expect(written("e\u0301x", output)).toBe("\u00e9e\u0301");
  });

  it("composes the accents of a URI before escaping it", () => {
    expect(written('<a href="e\u0301"/>', { method: "html" })).toBe('<a href="%C3%A9"></a>');
  });

  it.each([
    ["UTF-8", undefined, "61"],
    ["UTF-8", true, "efbbbf61"],
    ["UTF-16", undefined, "fffe6100"],
    ["ISO-8859-1", true, "61"],
  ])("starts %s, with byte-order-mark %s, as %s", (encoding, byteOrderMark, hex) => {
    expect(bytesOf("a", { method: "text", encoding, byteOrderMark }).toString("hex")).toBe(hex);
  });

  it.each([
    ["SEPM0004", "<a/><b/>", { doctypeSystem: "a.dtd" }],
    ["SEPM0009", "<a/>", { standalone: true }],
    ["SEPM0010", "<a/>", { undeclarePrefixes: true }],
    ["SEPM0016", "<a/>", { doctypePublic: "é" }],
    ["SESU0007", "<a/>", { encoding: "runes" }],
    ["SESU0011", "<a/>", { normalizationForm: "fully-normalized" }],
    ["SESU0013", "<a/>", { version: "3" }],
    ["SERE0008", "<é/>", { encoding: "US-ASCII" }],
    ["SERE0014", "<html>&#150;</html>", { version: "4.0" }],
    ["SERE0015", "<html><?a b>c?></html>", {}],
  ])("raises %s", (code, xml, output) => {
    expect(() => written(xml, output)).toThrow(code);
  });
});
