import { describe, expect, it } from "vitest";
import { bodyOf, read, rule, sheet } from "./fixtures.js";

const twice = (declaration) => declaration.repeat(2);

describe("static errors", () => {
  it("gives the code, the cause, the file and the line", async () => {
    const others = { "lib.xsl": sheet(rule('\n\n<xsl:call-template name="absent"/>')) };
    await expect(read(sheet('<xsl:include href="lib.xsl"/>'), others)).rejects.toMatchObject({
      code: "IMAGO_XSLT_COMPILE",
      message: 'XTSE0650 no template is named "absent".',
      location: { uri: "file:///site/lib.xsl", line: 3 },
    });
  });

  it.each([
    ["XTSE0010", "<xsl:if/>"],
    ["XTSE0010", "<xsl:vaule-of/>"],
    ["XTSE0010", '<xsl:choose><xsl:otherwise/><xsl:when test="1"/></xsl:choose>'],
    ["XTSE0010", '<xsl:for-each select="*">a<xsl:sort/></xsl:for-each>'],
    ["XTSE0010", "<xsl:apply-templates>a</xsl:apply-templates>"],
    ["XTSE0010", '<a/><xsl:param name="late"/>'],
    ["XTSE0020", '<xsl:text disable-output-escaping="maybe"/>'],
    ["XTSE0020", '<xsl:variable name="1a"/>'],
    ["XTSE0080", '<xsl:variable name="xsl:a"/>'],
    ["XTSE0090", '<xsl:copy colour="red"/>'],
    ["XTSE0110", '<a xsl:version="two"/>'],
    ["XTSE0125", '<a xsl:default-collation="urn:none"/>'],
    ["XTSE0260", '<xsl:copy-of select=".">a</xsl:copy-of>'],
    ["XTSE0280", '<xsl:variable name="p:a"/>'],
    ["XTSE0340", '<xsl:number count="1 + 1"/>'],
    ["XTSE0350", '<a b="{1"/>'],
    ["XTSE0370", '<a b="1}"/>'],
    ["XTSE0580", twice('<xsl:param name="a"/>')],
    ["XTSE0620", '<xsl:variable name="a" select="1">2</xsl:variable>'],
    ["XTSE0670", `<xsl:next-match>${twice('<xsl:with-param name="a"/>')}</xsl:next-match>`],
    ["XTSE0710", '<a xsl:use-attribute-sets="none"/>'],
    ["XTSE0805", '<a xsl:colour="red"/>'],
    ["XTSE0808", '<a xsl:exclude-result-prefixes="p"/>'],
    ["XTSE0975", '<xsl:number value="1" level="any"/>'],
    ["XTSE1080", '<xsl:for-each-group select="*"/>'],
    ["XTSE1130", '<xsl:analyze-string select="." regex="a"/>'],
    ["XTSE1660", '<xsl:copy validation="strict"/>'],
    ["XPST0003", '<xsl:value-of select="count("/>'],
  ])("%s is raised for the instruction %s", async (code, content) => {
    await expect(bodyOf(content)).rejects.toThrow(code);
  });

  const caller = (content) => rule(`<xsl:call-template name="t">${content}</xsl:call-template>`);

  it.each([
    ["XTSE0010", "<xsl:include/>"],
    ["XTSE0120", "text"],
    ["XTSE0130", "<data/>"],
    ["XTSE0180", '<xsl:include href="main.xsl"/>'],
    ["XTSE0210", '<xsl:import href="main.xsl"/>'],
    ["XTSE0500", '<xsl:template name="t" mode="m"/>'],
    ["XTSE0530", '<xsl:template match="a" priority="high"/>'],
    ["XTSE0550", '<xsl:template match="a" mode="m #all"/>'],
    ["XTSE0630", twice('<xsl:variable name="a"/>')],
    ["XTSE0660", twice('<xsl:template name="t"/>')],
    ["XTSE0680", `<xsl:template name="t"/>${caller('<xsl:with-param name="a"/>')}`],
    ["XTSE0690", `<xsl:template name="t"><xsl:param name="a" required="yes"/></xsl:template>${caller("")}`],
    ["XTSE0720", '<xsl:attribute-set name="a" use-attribute-sets="a"/>'],
    ["XTSE0740", '<xsl:function name="f"/>'],
    ["XTSE0770", twice('<xsl:function name="p:f" xmlns:p="urn:p"/>')],
    ["XTSE1205", '<xsl:key name="k" match="a"/>'],
    ["XTSE1290", '<xsl:decimal-format NaN="a"/><xsl:decimal-format NaN="b"/>'],
    ["XTSE1295", '<xsl:decimal-format zero-digit="1"/>'],
    ["XTSE1300", '<xsl:decimal-format decimal-separator=","/>'],
    ["XTSE1560", '<xsl:output indent="yes"/><xsl:output indent="no"/>'],
    ["XTSE1570", '<xsl:output method="pdf"/>'],
    ["XTSE1590", '<xsl:output use-character-maps="none"/>'],
    ["XTSE1600", '<xsl:character-map name="a" use-character-maps="a"/>'],
    ["XTSE0020", '<xsl:function name="Q{urn:f}f" override="yes" override-extension-function="no"/>'],
    ["XTSE0020", '<xsl:template name="t" default-validation="loose"/>'],
    ["XTSE0270", '<xsl:strip-space elements="a"/><xsl:preserve-space elements="Q{}a"/>'],
    ["XTSE3185", rule('<xsl:sequence select="1"><a/></xsl:sequence>')],
    ["XTSE1650", "<xsl:import-schema/>"],
  ])("%s is raised for the declaration %s", async (code, declarations) => {
    await expect(read(sheet(declarations))).rejects.toThrow(code);
  });
});
