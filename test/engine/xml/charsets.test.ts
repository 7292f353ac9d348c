import { describe, expect, it } from "vitest";
import { parseXml } from "../../../dist/engine/xml/parse.js";
import { serializeXml } from "../../../dist/engine/xml/serialize/index.js";
import { textOf } from "../../../dist/pipeline/fields.js";

const JIS = "\u301C\u2016\u2212\u2014¢£¬";
const MICROSOFT = "\uFF5E\u2225\uFF0D\u2015\uFFE0\uFFE1\uFFE2";
const IN_SHIFT_JIS = "81608161817c815c8191819281ca";

const write = (text, encoding) => Buffer.from(serializeXml(parseXml(`<p>${text}</p>`), { encoding }));

describe("Japanese encodings", () => {
  it.each([
    ["Shift_JIS", IN_SHIFT_JIS, JIS],
    ["SJIS", IN_SHIFT_JIS, JIS],
    ["windows-31j", IN_SHIFT_JIS, MICROSOFT],
    ["MS932", IN_SHIFT_JIS, MICROSOFT],
    ["EUC-JP", "a1c1a1c2a1dda1bda1f1a1f2a2cc", JIS],
    ["ISO2022JP", "1b244221412142215d213d21712172224c1b2842", JIS],
  ])("have Java's code points in %s, in documents, output and forms", (encoding, hex, text) => {
    const bytes = Buffer.from(hex, "hex").toString("latin1");
    const document = Buffer.from(`<?xml version="1.0" encoding="${encoding}"?><p>${bytes}</p>`, "latin1");
    expect(parseXml(document).stringValue(0)).toBe(text);
    expect(write(text, encoding).toString("latin1")).toContain(`<p>${bytes}</p>`);
    expect(textOf(bytes, encoding)).toBe(text);
  });

  it.each(["Shift_JIS", "EUC-JP", "ISO-2022-JP"])("write Microsoft's characters as references in %s", (encoding) => {
    expect(write("\uFF5E①髙", encoding).toString()).toMatch(/<p>(&#\w+;){3}<\/p>/);
    const text = `a時${MICROSOFT}①ｱ<![CDATA[<]]>${JIS}`;
    expect(parseXml(write(text, encoding)).stringValue(0)).toBe(parseXml(`<p>${text}</p>`).stringValue(0));
  });

  it("are declared by the names that clients know", () => {
    const declared = (encoding) => /encoding="(.*?)"/.exec(write("", encoding).toString())[1];
    expect(["SJIS", "MS932", "EUC_JP"].map(declared)).toEqual(["Shift_JIS", "windows-31j", "EUC-JP"]);
  });
});
