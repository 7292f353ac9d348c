import { describe, expect, it } from "vitest";
import { parseXml } from "../../../src/engine/xml/parse.js";
import { errorOf, outline, parseWith } from "./outline.js";

const withSubset = (subset, body = "<a>&e;</a>") => `<!DOCTYPE a [${subset}]>${body}`;

describe("entities", () => {
  it("parses their markup in the namespace scope of the reference", () => {
    const source = withSubset('<!ENTITY e "1<p:b>&f;</p:b>2"><!ENTITY f "&#38;#60;">', '<a xmlns:p="u">0&e;3&f;</a>');
    expect(outline(parseXml(source))).toBe("<a>01<{u}b><</>23<</>");
  });

  it("turns their white space into spaces in an attribute, but not that of character references", () => {
    const source = withSubset('<!ENTITY e "1\n&#38;#10;&quot;">', '<a x="&e;&#9;"/>');
    expect(outline(parseXml(source))).toBe('<a x="1 \n"\t"></>');
  });

  it("follows the example of declarations made by parameter entities in XML 1.0, appendix D", () => {
    const subset = `<!ENTITY % xx '&#37;zz;'><!ENTITY % zz '&#60;!ENTITY e "error-prone" >' >%xx;`;
    expect(parseXml(withSubset(subset)).stringValue(0)).toBe("error-prone");
  });

  it("resolves a file against the DTD that declares it, and places its nodes in it", () => {
    const tree = parseWith('<!DOCTYPE a SYSTEM "dtd/a.dtd"><a>&e;<c/></a>', {
      "dtd/a.dtd": '<!ENTITY e SYSTEM "e.xml"><!ENTITY i "<i/>">',
      "dtd/e.xml": Buffer.from('<?xml encoding="latin1"?><b>é</b>\n &i;', "latin1"),
    });
    expect(outline(tree)).toBe("<a><b>é</>\n <i></><c></></>");
    expect(tree.location(2)).toEqual({ uri: "file:///dtd/e.xml", line: 1, column: 26 });
    expect(tree.location(5)).toEqual({ uri: "file:///dtd/e.xml", line: 2, column: 2 });
    expect(tree.location(6)).toEqual({ uri: "file:///doc.xml", line: 1, column: 38 });
  });

  it("names the entity's own file for an error in it", () => {
    const error = errorOf(() => parseWith(withSubset('<!ENTITY e SYSTEM "e.xml">'), { "e.xml": "\n<b>" }));
    expect(error.location).toEqual({ uri: "file:///e.xml", line: 2, column: 1 });
  });

  it("skips an external DTD and refuses an external entity when there is no loader", () => {
    expect(outline(parseXml('<!DOCTYPE a SYSTEM "a.dtd"><a/>'))).toBe("<a></>");
    expect(() => parseXml(withSubset('<!ENTITY e SYSTEM "e.xml">'))).toThrow(/may not use other files/);
  });

  it.each([
    ['<!ENTITY e "&f;"><!ENTITY f "&e;">', /&e; → &f; → &e;/],
    ['<!ENTITY % p "&#37;p;">%p;', /%p; refers to itself/],
    ['<!ENTITY e "</a><a>">', /has no start tag/],
    ['<!ENTITY e "R&D">', /&amp;/],
    ['<!ENTITY e "&#0;">', /does not stand for/],
    ['<!ENTITY e SYSTEM "e.gif" NDATA gif>', /unparsed/],
    ['<!ENTITY e "<b/>"><!ATTLIST a x CDATA "&e;">', /cannot hold "<"/],
    ["<!ENTITY e>", /needs a quoted value/],
    ['<!entity e "x">', /in capitals/],
    ["<!ATTLIST a x TEXT #IMPLIED>", /needs a type such as CDATA where it has TEXT/],
  ])("explains what is wrong with %s", (subset, message) => {
    expect(() => parseWith(withSubset(subset))).toThrow(message);
  });
});

describe("limits", () => {
  const ladder = (steps, declare) => Array.from({ length: steps }, (_, step) => declare(step + 1, step)).join("");
  const laughs = `<!ENTITY e0 "">${ladder(12, (n, m) => `<!ENTITY e${n} "${`&e${m};`.repeat(10)}">`)}`;
  const parameters = `<!ENTITY % e0 "ha">${ladder(12, (n, m) => `<!ENTITY % e${n} "${`%e${m};`.repeat(10)}">`)}`;
  const long = "x".repeat(50_000);

  it.each([
    ["nested entities in content", laughs, "<a>&e12;</a>", /expansion limit/],
    ["nested entities in an attribute", laughs, '<a x="&e12;"/>', /expansion limit/],
    ["nested parameter entities", parameters, "<a/>", /expansion limit/],
    ["a long entity used often", `<!ENTITY e "${long}">`, `<a>${"&e;".repeat(999)}</a>`, /expansion limit/],
    ["a long default used often", `<!ATTLIST b x CDATA "${long}">`, `<a>${"<b/>".repeat(999)}</a>`, /expansion limit/],
    [
      "a long chain of entities",
      ladder(99, (n, m) => `<!ENTITY e${n} "&e${m};">`),
      "<a>&e99;</a>",
      /entity-depth limit of 40/,
    ],
    ["ever more prefixes", "", `<a${ladder(1001, (n) => ` xmlns:p${n}="u"`)}/>`, /1000 prefixes/],
  ])("stops %s", (_, subset, body, message) => {
    const error = errorOf(() => parseXml(withSubset(subset, body)));
    expect(error.code).toBe("IMAGO_LIMIT");
    expect(error.message).toMatch(message);
  });
});

describe("declarations", () => {
  const dtd = `<!ENTITY % draft "IGNORE">
    <![%draft;[ <![IGNORE[ ' ]]> <!ENTITY e "draft"> ]]>
    <!ENTITY e "final">
    <!ENTITY % common "light (sun|shade) 'sun' tags NMTOKENS #IMPLIED">
    <!ATTLIST a %common; xmlns CDATA #FIXED "u">`;

  it("adds defaults, namespaces among them, and normalises attributes by type", () => {
    const tree = parseWith('<!DOCTYPE a PUBLIC "p" "a.dtd"><a tags=" x  y " z=" z ">&e;</a>', { "a.dtd": dtd });
    expect(outline(tree)).toBe('<{u}a tags="x y" z=" z " light="sun">final</>');
    expect(tree.facts.doctype).toEqual({ name: "a", publicId: "p", systemId: "a.dtd" });
  });

  it("lets the internal subset override the external one and switch its sections", () => {
    const source = '<!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY % draft "INCLUDE"><!ATTLIST a light CDATA "any">]><a>&e;</a>';
    expect(outline(parseWith(source, { "a.dtd": dtd }))).toBe('<{u}a light="any">draft</>');
  });

  it("records IDs, references to them and unparsed entities", () => {
    const subset = '<!ATTLIST b k ID #IMPLIED r IDREFS #IMPLIED><!ENTITY logo SYSTEM "logo.gif" NDATA gif>';
    const { facts } = parseWith(withSubset(subset, '<a xml:id=" top "><b k="x" r="top"/><b k="x"/></a>'));
    expect(Object.fromEntries(facts.ids)).toEqual({ top: 1, x: 3 });
    expect(facts.idrefs).toEqual([5]);
    expect(facts.unparsedEntities.get("logo").uri).toBe("file:///logo.gif");
  });
});

describe("built-in DTDs", () => {
  it.each([
    'PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x"',
    'SYSTEM "http://www.w3.org/TR/xhtml1/DTD/xhtml1-frameset.dtd"',
  ])("gives XHTML its characters, defaults, IDs and namespace for %s", (id) => {
    const tree = parseXml(`<!DOCTYPE html ${id}><html id="top">&euro;&lang;<br/></html>`);
    expect(outline(tree).replaceAll("{http://www.w3.org/1999/xhtml}", "h:")).toBe(
      '<h:html id="top">€\u2329<h:br clear="none"></></>',
    );
    expect(tree.facts.ids.get("top")).toBe(1);
  });

  it("knows the ISO names that HTML lacks, and no made-up ones", () => {
    const subset = '<!ENTITY % iso PUBLIC "ISO 8879:1986//ENTITIES Greek Letters//EN//XML" "x">%iso;';
    const tree = parseXml(withSubset(subset, "<a>&agr;&OHgr;&sfgr;&eeacgr;&idiagr;&b.pi;&ang90;</a>"));
    expect(tree.stringValue(0)).toBe("αΩςήΐπ∟");
    expect(() => parseXml(withSubset(subset, "<a>&notaname;</a>"))).toThrow(/not declared/);
  });
});
