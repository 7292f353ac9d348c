import { describe, expect, it } from "vitest";
import { qname } from "../../../../src/engine/xml/names.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { compiled, result, root, value } from "./fixtures.js";

const PARAMETERS = '<xsl:param name="a" as="xs:integer" required="yes"/><xsl:param name="b" tunnel="yes"/>';
const GIVEN = { templateParameters: new Map([[qname("a"), [1n]]]), tunnelParameters: new Map([[qname("b"), ["t"]]]) };

async function started(declarations, start, xml: string | null = null) {
  return (await compiled(declarations)).run(xml, {}, start);
}

describe("a transformation", () => {
  it("starts at xsl:initial-template when it has no source, and says so when that is missing", async () => {
    const both = `${root("rule")}<xsl:template name="xsl:initial-template">template</xsl:template>`;
    expect([await started(both, {}), await result(both)]).toEqual(["template", "rule"]);
    await expect(started(root(""), {})).rejects.toThrow(/XTDE0040 there is no source, and no template is named/);
  });

  it("gives parameters to the template or the rules that it starts with", async () => {
    const template = `<xsl:template name="main" match=".">${PARAMETERS}${value("$a, $b")}</xsl:template>`;
    expect(await started(template, { ...GIVEN, initialTemplate: qname("main") })).toBe("1 t");
    expect(await started(template, { ...GIVEN, selection: [5n, 6n] })).toBe("1 t1 t");
    await expect(started(template, { initialTemplate: qname("main") })).rejects.toThrow(/XTDE0700/);
  });

  it("has a global context item apart from its selection", async () => {
    const declarations = `<xsl:variable name="g" select="."/><xsl:template match=".">${value("$g, .")}</xsl:template>`;
    expect(await started(declarations, { contextItem: "global", selection: ["own"] })).toBe("global own");
  });

  it("strips white space from the trees of the nodes that it is given", async () => {
    const [, , second] = new XmlNode(parseXml("<r> <a/> <b> </b> </r>")).elements()[0].children().slice(1);
    const rule = `<xsl:template match="*">${value("name(), count(../node()), count(node())")}</xsl:template>`;
    expect(await started(`<xsl:strip-space elements="*"/>${rule}`, { selection: [second] })).toBe("b 2 0");
  });

  it("calls a function, converts its arguments, and gives the items themselves on request", async () => {
    const half = `<xsl:function name="f:half" visibility="public"><xsl:param name="n" as="xs:double"/>
      <xsl:sequence select="$n div 2, 'done'"/></xsl:function>`;
    const initialFunction = { name: qname("half", "urn:f"), arguments: [[3n]] };
    const raw = [];
    await started(half, { initialFunction, rawResult: true, onRawResult: (_, items) => raw.push(...items) });
    expect(raw).toEqual([1.5, "done"]);
    await expect(started(half, { initialFunction: { ...initialFunction, arguments: [] } })).rejects.toThrow(/XTDE0041/);
  });

  it.each([
    ['use="required"', null, /XTDE3086/],
    ['as="document-node(element(other))"', "<doc/>", /XTTE0590/],
    ['use="absent"', "<doc/>", /XPDY0002/],
  ])("holds the global context item to %s", async (attributes, xml, error) => {
    const declarations = `<xsl:global-context-item ${attributes}/><xsl:variable name="g" select="."/>${root(value("$g"))}`;
    await expect(started(declarations, {}, xml)).rejects.toThrow(error);
  });

  it.each([
    ['use="required"', null, /XTTE3090/],
    ['as="element()"', "<doc/>", /XTTE0590/],
    ['use="absent"', "<doc/>", /XPDY0002/],
  ])("holds a template's context item to %s", async (attributes, xml, error) => {
    const template = `<xsl:template name="main"><xsl:context-item ${attributes}/>${value(".")}</xsl:template>`;
    await expect(started(template, { initialTemplate: qname("main") }, xml)).rejects.toThrow(error);
  });
});
