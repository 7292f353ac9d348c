import { describe, expect, it } from "vitest";
import { COMPATIBLE, STANDARD, XALAN } from "../../../../src/engine/dialect.js";
import { named, read, readForXalan, rule, sheet } from "./fixtures.js";

const dialectOf = async (declarations) => (await readForXalan(sheet(declarations, "1.0"))).dialect;
const value = (select) => `<xsl:value-of select="${select}"/>`;

describe("the dialect", () => {
  it("is xalan for XSLT 1.0 only where the caller asks for it", async () => {
    const text = sheet(rule(value("substring(a/b[1] | key('k', 1)/.., 2) + 1")), "1.0");
    expect(await readForXalan(text)).toMatchObject({ dialect: XALAN, rules: [{ statics: { dialect: XALAN } }] });
    expect(await read(text)).toMatchObject({ dialect: STANDARD, rules: [{ statics: { dialect: COMPATIBLE } }] });
  });

  it("is saxon if any module is 2.0", async () => {
    const program = await readForXalan(sheet(`<xsl:import href="b.xsl"/>${rule("")}`, "1.0"), { "b.xsl": sheet("") });
    expect(program).toMatchObject({ dialect: STANDARD, rules: [{ statics: { dialect: COMPATIBLE } }] });
  });

  it.each([
    rule(value("lower-case(.)")),
    rule(value("key('k', 1, /)")),
    rule(value("if (a) then 1 else 2")),
    rule(value("a/name()")),
    rule('<a b="{*:c}"/>'),
    rule('<a xsl:version="2.0"/>'),
    rule('<xsl:sequence select="1"/>'),
    rule('<xsl:attribute name="a" select="1"/>'),
    rule('<xsl:apply-templates mode="#current"/>'),
    '<xsl:template match="a[ends-with(., 1)]"/>',
    '<xsl:template match="a" mode="m n"/>',
    '<saxon:collation xmlns:saxon="http://saxon.sf.net/" name="english" lang="en"/>',
  ])("is saxon for what Xalan lacks: %s", async (declarations) => {
    expect(await dialectOf(declarations)).toBe(STANDARD);
  });

  it("stays xalan where such code is guarded, but no further", async () => {
    const guarded = `<xsl:choose>
      <xsl:when test="system-property('xsl:version') &lt; 2">old</xsl:when>
      <xsl:otherwise>${value("lower-case(.)")}</xsl:otherwise>
    </xsl:choose>`;
    expect(await dialectOf(rule(guarded))).toBe(XALAN);
    expect(await dialectOf(rule(guarded + value("lower-case(.)")))).toBe(STANDARD);
  });
});

describe("the xalan dialect", () => {
  it.each([
    '<xsl:template name="t" mode="m"/>',
    '<xsl:template match="a" priority="1e1"/>',
    '<xsl:output indent="yes" method="HTML"/><xsl:output indent="no"/>',
    '<xsl:decimal-format decimal-separator=","/>',
    rule('<a b="}" xsl:use-attribute-sets="none" xsl:exclude-result-prefixes="#default"/>'),
    rule('<xsl:for-each select="*">a<xsl:sort/></xsl:for-each>'),
    rule('<xsl:number value="1" level="any"/>'),
  ])("tolerates what Xalan does and Saxon does not: %s", async (declarations) => {
    expect(await dialectOf(declarations)).toBe(XALAN);
    await expect(read(sheet(declarations, "1.0"))).rejects.toThrow("XTSE");
  });

  it("takes the last of two global variables of one name", async () => {
    const text = sheet('<xsl:variable name="a">1</xsl:variable><xsl:variable name="a">2</xsl:variable>', "1.0");
    expect(named((await readForXalan(text)).globals, "a").body).toMatchObject([{ text: "2" }]);
  });
});
