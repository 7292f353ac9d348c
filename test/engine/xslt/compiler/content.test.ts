import { describe, expect, it } from "vitest";
import { compiled, result, root, value } from "./fixtures.js";

const XALAN = { dialect: "xalan" };

describe("constructed content", () => {
  it("puts spaces between atomic values, but not beside text or documents", async () => {
    const body = `<xsl:sequence select="1, 2"/><xsl:text/><xsl:sequence select="3"/>
      <xsl:document><xsl:sequence select="4"/></xsl:document>`;
    expect(await result(root(`<a>${body}</a>`))).toBe("<a>1 234</a>");
  });

  it("lets a copy inherit its new parent's default namespace, but keeps an undeclaration within the copy", async () => {
    const source = '<p:a xmlns:p="urn:p" xmlns="urn:a"><p:b xmlns=""><p:c/></p:b></p:a>';
    const inParent = (body) => result(root(`<o xmlns="urn:o">${body}</o>`), source);
    expect(await inParent('<xsl:copy-of select="*/*"/>')).toBe(
      '<o xmlns="urn:o"><p:b xmlns:p="urn:p"><p:c/></p:b></o>',
    );
    expect(await inParent('<xsl:for-each select="*/*"><xsl:copy/></xsl:for-each>')).not.toContain('xmlns=""');
    expect(await inParent('<xsl:copy-of select="*"/>')).toContain('<p:b xmlns=""><p:c/></p:b>');
  });

  it("finds values in a long variable as it does in a short one", async () => {
    const body = `<xsl:variable name="numbers" select="1 to 40"/>
      <xsl:variable name="texts" select="for $n in $numbers return string($n)"/>
      ${value("(0, 1, 2e0, 2.5, 3.0, 41, doc)[. = $numbers], ('0', '5', '05', '6', doc)[. = $texts]")}`;
    expect(await result(root(body), "<doc>07</doc>")).toBe("1 2 3 07 5 6");
  });

  it("gives XSLT's code when text cannot be converted to a variable's type", async () => {
    const body = `<xsl:variable name="n" as="xs:integer" select="doc"/>${value("$n")}`;
    await expect(result(root(body), "<doc>x</doc>")).rejects.toThrow(/XTTE0570.*must be xs:integer/);
  });

  it("merges adjacent text nodes before it applies a separator", async () => {
    const select = "doc/text(), doc/b, 1";
    expect(await result(root(`<xsl:value-of select="${select}" separator="|"/>`), "<doc>x<b>b</b>y</doc>")).toBe(
      "xy|b|1",
    );
  });

  it("gives an element another prefix when a namespace node takes its own", async () => {
    const body = '<xsl:element name="p:a" namespace="urn:1"><xsl:namespace name="p" select="\'urn:2\'"/></xsl:element>';
    expect(await result(root(body))).toBe('<ns0:a xmlns:p="urn:2" xmlns:ns0="urn:1"/>');
  });

  it("makes parentless nodes in a typed variable, and keeps the identity of selected ones", async () => {
    const variable = `<xsl:variable name="v" as="node()*">
      <e/><xsl:attribute name="a"/><xsl:sequence select="doc"/><xsl:copy-of select="doc"/></xsl:variable>`;
    expect(await result(root(variable + value("count($v/..), $v[3] is doc, $v[4] is doc")))).toBe("1 true false");
  });

  it("keeps unescaped text through a variable and the built-in rules, as Xalan does", async () => {
    const variable = '<xsl:variable name="v"><xsl:text disable-output-escaping="yes">&lt;br></xsl:text></xsl:variable>';
    const nodes = '<xsl:apply-templates xmlns:exsl="http://exslt.org/common" select="exsl:node-set($v)/node()"/>';
    const declarations = root(`${variable}<xsl:copy-of select="$v"/>${nodes}`);
    expect(await result(declarations, "<doc/>", { dialect: "xalan" })).toBe("<br><br>");
  });

  it("writes a stylesheet's text as text, whatever JavaScript would make of it", async () => {
    const text = "\\u0041 \"'`${t}*/ $&amp;";
    expect(await result(root(text))).toBe(text);
  });

  it.each([
    ["XTDE0410", '<a>x<xsl:attribute name="b"/></a>', "<a>x</a>"],
    ["XTDE0420", '<xsl:attribute name="b"/><a/>', "<a/>"],
    ["XTDE0820", '<a><xsl:element name="{1}">x</xsl:element></a>', "<a>x</a>"],
    ["XTDE0850", '<a><xsl:attribute name="{1}"/></a>', "<a/>"],
    ["XTDE0890", '<a><xsl:processing-instruction name="{1}"/></a>', "<a/>"],
  ])("raises %s as Saxon, and recovers as Xalan", async (code, body, recovered) => {
    await expect(result(root(body))).rejects.toThrow(code);
    expect(await result(root(body), undefined, XALAN)).toBe(recovered);
  });

  it("strips white space from the source, which keeps its IDs", async () => {
    const xml = '<!DOCTYPE d [<!ATTLIST b i ID #IMPLIED>]><d> <a xml:space="preserve"> </a> <b i="x">B</b> </d>';
    expect(await result(`<xsl:strip-space elements="*"/>${root(value("count(//text()), id('x')"))}`, xml)).toBe("2 B");
  });
});

describe("xsl:result-document", () => {
  it("hands a result to the host with its output definition, and writes the principal one without href", async () => {
    const { run, results } = await compiled(
      `<xsl:output name="o" method="html"/>${root(`
        <xsl:result-document href="{name(*)}.html" format="o" indent="no"><p/></xsl:result-document>
        <xsl:result-document><main/></xsl:result-document>`)}`,
    );
    expect(run()).toBe("<main/>");
    expect(results).toMatchObject([{ href: "doc.html", markup: "<p/>", output: { method: "html", indent: false } }]);
  });

  it.each([
    ["XTDE1490", "<a/><xsl:result-document><b/></xsl:result-document>"],
    ["XTDE1480", `<xsl:variable name="v"><xsl:result-document href="a"/></xsl:variable>${value("$v")}`],
  ])("raises %s", async (code, body) => {
    await expect(result(root(body))).rejects.toThrow(code);
  });
});
