import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it, onTestFinished } from "vitest";
import { openBudget } from "../../../src/engine/xml/budget.js";
import { qname } from "../../../src/engine/xml/names.js";
import { parseXml } from "../../../src/engine/xml/parse.js";
import type { Receiver } from "../../../src/engine/xml/receiver.js";
import { type SerializeOptions, serializeToString, serializeXml } from "../../../src/engine/xml/serialize/index.js";
import type { Tree } from "../../../src/engine/xml/tree.js";
import { toTree } from "../../../src/engine/xml/xml.js";

const written = (source: string, options?: SerializeOptions) => serializeToString(parseXml(source), options);
const html = (source: string, options?: SerializeOptions) => written(source, { method: "html", ...options });

function element(name: string, content: (out: Receiver) => void) {
  return (out: Receiver) => {
    out.startElement(qname(name));
    content(out);
    out.endElement();
  };
}

const pieces = (name: string, ...texts: string[]) => element(name, (out) => texts.forEach((text) => out.text(text)));

describe("XML output", () => {
  it("declares a namespace once, and undeclares the default", () => {
    const source = '<a xmlns="u" xmlns:p="v"><p:b p:c="1"><d xmlns=""/></p:b></a>';
    expect(written(source)).toBe(source);
  });

  it("binds a prefix for an attribute that lacks one", () => {
    const xml = element("a", (out) => out.attribute(qname("b", "u"), "1"));
    expect(serializeToString(xml)).toBe('<a xmlns:ns0="u" ns0:b="1"/>');
  });

  it("writes one reference for a character above U+FFFF that the encoding lacks", () => {
    expect(written("<a>é𝔄</a>", { encoding: "ISO-8859-1" })).toBe("<a>é&#120068;</a>");
  });

  it("replaces characters that XML forbids", () => {
    const xml = pieces("a", "\0\x1b\ud800x\uffff");
    expect(serializeToString(xml)).toBe("<a>\ufffd\ufffd\ufffdx\ufffd</a>");
    expect(serializeToString(xml, { version: "1.1" })).toBe("<a>\ufffd&#27;\ufffdx\ufffd</a>");
  });

  it("keeps comments and instructions well-formed", () => {
    const xml = element("a", (out) => {
      out.comment("a--->b-");
      out.processingInstruction("p", "a?>b");
    });
    expect(serializeToString(xml)).toBe("<a><!--a- - ->b- --><?p a? >b?></a>");
  });

  it("splits a CDATA section at an end mark that comes in two pieces", () => {
    const options = { cdataSectionElements: [qname("a")] };
    expect(serializeToString(pieces("a", "x]]", ">y"), options)).toBe("<a><![CDATA[x]]]]><![CDATA[>y]]></a>");
  });

  it.each(["<海/>", '<a 海="1"/>', "<a><!--海--></a>"])("names the character of %s that has no reference", (source) => {
    expect(() => written(source, { encoding: "ISO-8859-1" })).toThrow(/ISO-8859-1 has no "海" \(U\+6D77\).*UTF-8/);
  });

  it("refuses an unknown encoding by name", () => {
    expect(() => written("<a/>", { encoding: "klingon" })).toThrow('"klingon" is not known');
  });

  it("declares a Java encoding under its registered name", () => {
    const options = { encoding: "ISO8859_1", omitXmlDeclaration: false, standalone: true };
    expect(written("<a/>", options)).toBe('<?xml version="1.0" encoding="ISO-8859-1" standalone="yes"?><a/>');
  });

  it("indents neither mixed content nor preserved space", () => {
    const lines = [
      "<a>",
      "  <p><b/><i/>t</p>",
      '  <q xml:space="preserve"><b/></q>',
      "  <r>",
      "    <b/>",
      "  </r>",
      "</a>",
    ];
    expect(written(lines.map((line) => line.trim()).join(""), { indent: true })).toBe(lines.join("\n"));
  });

  it("gives each result a buffer of its own size", () => {
    const first = serializeXml(pieces("a", "é<".repeat(50_000)), { omitXmlDeclaration: true });
    serializeXml(pieces("b", "other"), {});
    expect(first.buffer.byteLength).toBe(first.length);
    expect(Buffer.from(first).toString()).toBe(`<a>${"é&lt;".repeat(50_000)}</a>`);
  });

  it("stops at the request's memory budget", () => {
    openBudget(1 << 20);
    onTestFinished(() => openBudget(Number.POSITIVE_INFINITY));
    expect(() => serializeXml(pieces("a", "x".repeat(1 << 23)), {})).toThrow("--limit memory=");
  });
});

describe("HTML output", () => {
  it("keeps text from ending a script", () => {
    const xml = pieces("script", 'a < "<', '/SCRIPT>"');
    expect(serializeToString(xml, { method: "html" })).toBe('<script>a < "<\\/SCRIPT>"</script>');
  });

  it("keeps text from ending a comment", () => {
    expect(html("<p><!--><b>--></p>")).toBe("<p><!-- ><b>--></p>");
  });

  it("replaces the page's own charset with the true one", () => {
    expect(html('<head><meta content="x" http-equiv="content-type"/><meta charset="x"/><meta name="a"/></head>')).toBe(
      '<head><meta http-equiv="Content-Type" content="text/html; charset=UTF-8"><meta name="a"></head>',
    );
  });

  it("escapes URIs and shortens boolean attributes", () => {
    const source = '<p><a href="é?a&amp;b" title="é"/><input checked="checked" name="name"/></p>';
    expect(html(source)).toBe('<p><a href="%C3%A9?a&amp;b" title="é"></a><input checked name="name"></p>');
    expect(html(source, { escapeUriAttributes: false })).toContain('href="é?');
  });

  it("indents only where white space does not show", () => {
    expect(html("<div><p><b>a</b><i>b</i></p><pre><p/></pre></div>", { indent: true })).toBe(
      "<div>\n  <p><b>a</b><i>b</i></p>\n  <pre><p></p></pre>\n</div>",
    );
  });

  it("writes the short DOCTYPE for version 5", () => {
    expect(html("<html/>", { version: "5.0" })).toBe("<!DOCTYPE html>\n<html></html>");
  });

  it("gives XHTML end tags, except on void elements", () => {
    expect(written("<p><script/><br/></p>", { method: "xhtml" })).toBe("<p><script></script><br /></p>");
  });
});

describe("an output encoding", () => {
  it.each(["hex", "base64", "UTF-7", 'UTF-8"'])("cannot be %s, which no XML parser would read", (encoding) => {
    expect(() => written("<a/>", { encoding })).toThrow("SESU0007");
  });

  it.each([
    ["1252", "windows-1252"],
    ["850", "cp850"],
    ["ISO_8859-1:1987", "ISO-8859-1"],
  ])("that is asked for as %s is declared as %s", (encoding, name) => {
    expect(written("<a/>", { encoding, omitXmlDeclaration: false })).toContain(`encoding="${name}"`);
  });

  it("gets references for the ASCII characters that it lacks", () => {
    expect(written("<a>5%\n</a>", { encoding: "IBM864" })).toBe("<a>5&#37;\n</a>");
  });
});

describe("text output", () => {
  it("fails rather than lose a character", () => {
    expect(() => written("<a>€</a>", { method: "text", encoding: "ISO-8859-1" })).toThrow("U+20AC");
  });
});

describe("a document that is written and parsed again", () => {
  const character = fc.oneof(
    fc.constantFrom(
      "<",
      ">",
      "&",
      '"',
      "'",
      "]]>",
      "]",
      "\t",
      "\n",
      "\r",
      " ",
      "\x85",
      "\u2028",
      "é",
      "€",
      "海",
      "¥",
      "\\",
    ),
    fc.integer({ min: 0x20, max: 0xd7ff }).map((code) => String.fromCodePoint(code)),
    fc.integer({ min: 0x10000, max: 0x10ffff }).map((code) => String.fromCodePoint(code)),
  );
  const text = fc.string({ unit: character, maxLength: 8 });
  const name = fc.constantFrom(qname("a"), qname("b", "u"), qname("c", "u", "p"), qname("d", "v&", "p"));
  const { tree: documents } = fc.letrec<{ tree: (out: Receiver) => void }>((tie) => ({
    tree: fc
      .tuple(name, name, text, fc.array(fc.oneof({ maxDepth: 3 }, text, tie("tree")), { maxLength: 4 }))
      .map(([tag, attribute, value, children]) => (out: Receiver) => {
        out.startElement(tag);
        out.attribute(attribute, value);
        for (const child of children) {
          if (typeof child === "string") out.text(child);
          else child(out);
        }
        out.endElement();
      }),
  }));
  const nodes = (tree: Tree) =>
    Array.from({ length: tree.size }, (_, node) => [tree.type(node), tree.parent(node), tree.stringValue(node)]);

  it.each(["UTF-8", "UTF-16", "US-ASCII", "ISO-8859-1", "windows-1252", "Shift_JIS"])(
    "is the same in %s",
    (encoding) => {
      const survives = fc.property(documents, fc.subarray([qname("a")]), (document, cdataSectionElements) => {
        const bytes = serializeXml(document, { encoding, cdataSectionElements });
        expect(nodes(parseXml(iconv.decode(Buffer.from(bytes), encoding)))).toEqual(nodes(toTree(document)));
      });
      fc.assert(survives, { seed: 1, numRuns: 100 });
    },
  );
});
