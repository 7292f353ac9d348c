import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { parseFragment, parseXml } from "../../../src/engine/xml/parse.js";
import { errorOf, outline, parseWith } from "./outline.js";

const declared = (encoding, text) => `<?xml version="1.0" encoding="${encoding}"?>\r\n<a>${text}</a>`;

describe("encodings", () => {
  it.each([
    ["ISO-8859-1", "crème \u0080"],
    ["windows-1252", "“5 €”"],
    ["Cp1251", "Привет"],
    ["Shift_JIS", "日本語"],
    ["UTF-8", "😀 \uFFFD"],
    ["UTF-16LE", "😀 \uFFFD"],
    ["UTF-16BE", "é"],
  ])("reads a document that declares %s", (encoding, text) => {
    expect(parseXml(iconv.encode(declared(encoding, text), encoding)).stringValue(0)).toBe(text);
  });

  it.each(["UTF-8", "UTF-16LE", "UTF-16BE"])("follows a %s byte order mark, whatever is declared", (encoding) => {
    const bytes = iconv.encode(declared("ISO-8859-1", "é"), encoding, { addBOM: true });
    expect(parseXml(bytes).stringValue(0)).toBe("é");
  });

  it("reads ISO-2022-JP", () => {
    expect(parseXml(Buffer.from(declared("ISO-2022-JP", "\x1B$BF|K\\\x1B(B"))).stringValue(0)).toBe("日本");
  });

  it.each([
    ["<a/>\r\n\x1A", "Ctrl-Z"],
    ["<a/>\0\0", "U+0000. Remove it"],
    ["\n\uFEFF<a/>", "invisible byte order mark"],
    ["<a\u00A0b='c'/>", "no-break space"],
    ["<a b=“c”/>", "straight quotes"],
    [`\n${declared("UTF-8", "")}`, "blank lines"],
  ])("names what an editor left in %j", (text, cause) => {
    expect(errorOf(() => parseXml(Buffer.from(text))).message).toContain(cause);
  });

  it("does not take HTML's meta element for a declaration", () => {
    expect(parseXml(Buffer.from('<a><meta charset="koi8-r"/>é</a>')).stringValue(0)).toBe("é");
  });

  it.each([
    ["<a>\r\ncrème</a>", /not valid UTF-8.*encoding="windows-1252"/, 2],
    [declared("US-ASCII", "é"), /not valid US-ASCII/, 2],
    [declared("klingon", ""), /"klingon" is not known/, 1],
    [declared("UTF-16", ""), /declares UTF-16 but was not saved in it/, 1],
  ])("names the line and the remedy for Latin-1 bytes of %j", (text, message, line) => {
    const error = errorOf(() => parseWith(Buffer.from(text, "latin1")));
    expect(error).toMatchObject({ code: "IMAGO_ENCODING", location: { uri: "file:///doc.xml", line } });
    expect(error.message).toMatch(message);
  });
});

describe("parsing", () => {
  it("resolves the names of elements and attributes in their scope", () => {
    const tree = parseXml('<a p:x="1" y="2" xmlns="u" xmlns:p="v"><b xmlns=""/><p:b xmlns:p="w"/><p:b/><b/></a>');
    expect(outline(tree)).toBe('<{u}a {v}x="1" y="2"><b></><{w}b></><{v}b></><{u}b></></>');
  });

  it("gives each node the line and column at which it starts", () => {
    const tree = parseWith('<?xml version="1.0"?>\r\n<!--c--><a\r\n x="1">t<?p?>\r\n  <b/><![CDATA[<]]><c/></a>');
    const places = Array.from({ length: tree.size }, (_, node) => tree.location(node));
    const expected = "1:1 2:1 2:9 2:9 3:8 3:9 3:14 4:3 4:7 4:20";
    expect(places.map(({ line, column }) => `${line}:${column}`).join(" ")).toBe(expected);
  });

  it("reads a document that is 100,000 elements deep", () => {
    expect(parseXml("<a>".repeat(100_000) + "</a>".repeat(100_000)).size).toBe(100_001);
  });

  it("reads a fragment with text and several elements at the top", () => {
    expect(outline(parseFragment("x<a/>&amp;<b/>y"))).toBe("x<a></>&<b></>y");
  });

  it.each([
    ["", "1:1", /empty/],
    ['\n<?xml version="1.0"?><a/>', "2:1", /very first thing/],
    ["<a>\n<br></a>", "2:5", /<\/a> comes while <br> of line 2 is still open/],
    ["<a>\n <b>text", "2:2", /<b> is never closed/],
    ["<a/><b/>", "1:7", /only one top element/],
    ["<a/>\nrest<!---->", "2:1", /outside the top element/],
    ["<a>salt & pepper</a>", "1:9", /&amp;/],
    ["<a>salt & pepper\n&lt;</a>", "1:9", /&amp;/],
    ['<a href="?x=1&y=2"/>', "1:14", /&amp;/],
    ["<a>\n&nbsp;</a>", "2:1", /&nbsp; is not declared. Write &#160;/],
    ["<a>&constructor;</a>", "1:4", /not declared/],
    ["<a>&#1;</a>", "1:4", /&#1; does not stand for/],
    ["<a>\f</a>", "1:4", /U\+000C/],
    ["<a>1 < 2</a>", "1:7", /&lt;/],
    ["<a><!-- x</a>", "1:4", /comment is not closed/],
    ["<a b=1/>", "1:6", /quotes/],
    ['<a n="1" n="2"/>', "1:16", /duplicate attribute: n/],
    ["  <p:a/>", "1:3", /xmlns:p=/],
    ["<a:b:c/>", "1:1", /colon/],
    ['<a xmlns:p="u" xmlns:q="u" p:x="" q:x=""/>', "1:1", /same attribute/],
    ['<a xmlns:xml="u"/>', "1:1", /reserved/],
    ['<a xmlns:p=""/>', "1:1", /is empty/],
  ])("explains what is wrong with %j at %s", (text, place, message) => {
    const { code, location, message: said } = errorOf(() => parseWith(text));
    expect(said).toMatch(message);
    expect(`${code} ${location.uri}:${location.line}:${location.column}`).toBe(
      `IMAGO_ILL_FORMED file:///doc.xml:${place}`,
    );
  });
});

describe("any document", () => {
  const options = { seed: 2, numRuns: 300 };
  const text = fc.string({ unit: fc.constantFrom(...Array.from("a é€😀\n<>&%\"']")) });
  const escaped = (value) => value.replace(/[<>&%"']/g, (character) => `&#${character.charCodeAt(0)};`);
  const { content } = fc.letrec((tie) => ({
    content: fc.array(fc.oneof({ maxDepth: 3 }, text.map(escaped), tie("element")), { maxLength: 3 }),
    element: fc.tuple(text, tie("content")).map(([value, inner]) => `<e v="${escaped(value)}">${inner.join("")}</e>`),
  }));
  const markup = content.map((parts) => parts.join(""));

  it("gives the same tree inline and through entities, however it is saved", () => {
    const encodings = fc.constantFrom("UTF-8", "UTF-16", "UTF-16BE", "GB18030");
    const property = fc.property(markup, encodings, fc.constantFrom("\n", "\r\n", "\r"), (inner, encoding, lineEnd) => {
      const save = (body) =>
        iconv.encode(`<?xml version="1.0" encoding="${encoding}"?>${body}`.replaceAll("\n", lineEnd), encoding);
      const main = `<!DOCTYPE a [<!ENTITY i "${escaped(inner)}"><!ENTITY x SYSTEM "x">]>\n<a>&i;|&x;</a>`;
      expect(outline(parseWith(save(main), { x: save(inner) }))).toBe(outline(parseXml(`<a>${inner}|${inner}</a>`)));
    });
    fc.assert(property, options);
  });

  it("is either read or refused with a place, wherever it is damaged", () => {
    const whole = `<!DOCTYPE a [<!ENTITY % p "<!ENTITY e '<b/>&#38;lt;'>">%p;<!ATTLIST a x (y|z) "y">]><a n="1">&e;</a>`;
    const damage = fc.string({ unit: fc.constantFrom(...Array.from("<>&%;\"'[]!?-#: \0")), maxLength: 2 });
    const property = fc.property(fc.nat(whole.length), fc.nat(3), damage, (at, length, inserted) => {
      let outcome;
      try {
        outcome = parseWith(whole.slice(0, at) + inserted + whole.slice(at + length)).size > 1;
      } catch (error) {
        outcome = error.code === "IMAGO_ILL_FORMED" && error.location.column > 0;
      }
      return outcome;
    });
    fc.assert(property, { ...options, numRuns: 2000 });
  });
});
