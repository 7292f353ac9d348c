import { describe, expect, it } from "vitest";
import { ImagoError } from "../../../../src/base/errors.js";
import { sitemap, stylesheet, testSite } from "../../../support/site.js";
import { compiled, result, root, value } from "./fixtures.js";

const XALAN = { dialect: "xalan" };

describe("variables", () => {
  it("are not evaluated where they are not reached", async () => {
    const body = `<xsl:variable name="unused" select="error()"/><xsl:variable name="d" select="doc('absent.xml')"/>
      <xsl:if test="doc-available('absent.xml')">${value("$d, $global")}</xsl:if>fine`;
    expect(await result(`<xsl:variable name="global" select="error()"/>${root(body)}`)).toBe("fine");
  });

  it("keep the group that was current where they were bound", async () => {
    const body = `<xsl:for-each-group select="1 to 4" group-by=". mod 2">
      <xsl:variable name="outer" select="sum(current-group())"/>
      <xsl:for-each-group select="10" group-by=".">[${value("$outer")}]</xsl:for-each-group></xsl:for-each-group>`;
    expect(await result(root(body))).toBe("[4][6]");
  });

  it("are evaluated once in each transformation when global, even if empty", async () => {
    const global = '<xsl:variable name="g" as="item()?"><xsl:message>once</xsl:message></xsl:variable>';
    const { run, messages } = await compiled(global + root(value("count(($g, $g))")));
    expect([run(), run(), messages]).toEqual(["0", "0", ["once", "once"]]);
  });

  it("report a circle of globals", async () => {
    const globals = '<xsl:variable name="a" select="$b + 1"/><xsl:variable name="b" select="$a"/>';
    await expect(result(globals + root(value("$a")))).rejects.toThrow(/XTDE0640 \$a/);
  });
});

describe("templates", () => {
  it("tunnel parameters through other templates, but not through functions", async () => {
    const declarations = `
      <xsl:template name="show"><xsl:param name="p" tunnel="yes" select="'-'"/>${value("$p")}</xsl:template>
      <xsl:function name="f:show"><xsl:call-template name="show"/></xsl:function>
      <xsl:template match="doc">${value("f:show()")}<xsl:call-template name="show"/></xsl:template>
      ${root(`<xsl:apply-templates><xsl:with-param name="p" select="1" tunnel="yes"/></xsl:apply-templates>
        <xsl:call-template name="show"/>`)}`;
    expect(await result(declarations)).toBe("-1-");
  });

  it("pass parameters through built-in rules as Saxon, but not as Xalan", async () => {
    const declarations = `<xsl:template match="a"><xsl:param name="p" select="0"/>${value("$p")}</xsl:template>
      ${root('<xsl:apply-templates><xsl:with-param name="p" select="1"/></xsl:apply-templates>')}`;
    expect(await result(declarations, "<d><a/></d>")).toBe("1");
    expect(await result(declarations, "<d><a/></d>", XALAN)).toBe("0");
  });

  it("may be run again while they wait for a document", async () => {
    const files = { "xsl/inner.xml": () => run("<doc/>", { p: "inner" }) };
    const body = `<r>${value("$p, if ($p = 'outer') then doc('inner.xml') else (), $p")}</r>`;
    const { run } = await compiled(`<xsl:param name="p"/>${root(body)}`, { files });
    expect(run("<doc/>", { p: "outer" })).toBe("<r>outer inner inner outer</r>");
  });
});

describe("extensions", () => {
  it("evaluate a string with local variables, globals and func:function in scope", async () => {
    const declarations = `<xsl:variable name="g" select="100"/>
      <func:function name="f:add"><xsl:param name="a"/><xsl:param name="b" select="."/>
        <func:result select="$a + $b"/></func:function>
      <xsl:template match="doc"><xsl:variable name="v">20</xsl:variable>${value("dyn:evaluate(@e)")}</xsl:template>`;
    expect(await result(declarations, '<doc e="f:add($g + $v)">3</doc>', XALAN)).toBe("123");
  });

  it("fail on an unknown function only where it is reached", async () => {
    const { run } = await compiled(root(`<xsl:if test="yes">${value("f:java()")}</xsl:if>fine`), XALAN);
    expect(run("<no/>")).toBe("fine");
    expect(() => run("<yes/>")).toThrow(/XTDE1425.*f:java/);
  });
});

describe("document()", () => {
  it("looks beside the node that names the file and then, as Xalan, beside the stylesheet", async () => {
    const files = { "data/a.xml": "<a>data</a>", "xsl/a.xml": "<a>xsl</a>", "xsl/b.xml": "<b>B</b>" };
    const page = root(value("concat(document(d/@a), document(d/@b))"));
    expect(await result(page, '<d a="a.xml" b="b.xml"/>', { files })).toBe("data");
    expect(await result(page, '<d a="a.xml" b="b.xml"/>', { files, ...XALAN })).toBe("dataB");
  });

  it("lets through an error of the host that is not about the file", async () => {
    const failure = new ImagoError("IMAGO_CYCLE", "a pipeline reads itself.");
    const fail = () => {
      throw failure;
    };
    await expect(result(root(value("document('a.xml')")), undefined, { files: { "xsl/a.xml": fail } })).rejects.toBe(
      failure,
    );
  });
});

describe("a dynamic error", () => {
  it("gives its line and the chain of templates", async () => {
    const declarations = `
      <xsl:template name="inner"><p>
        ${value("1 div count(absent)")}</p></xsl:template>
      ${root('\n<xsl:call-template name="inner"/>')}`;
    await expect(result(declarations)).rejects.toMatchObject({
      code: "IMAGO_XSLT_RUN",
      message: expect.stringMatching(/^FOAR0001/),
      location: { uri: "file:///site/xsl/a.xsl", line: 3 },
      trail: [
        { label: 'template name="inner"', location: { line: 3 } },
        { label: 'template match="/"', location: { line: 5 } },
      ],
    });
  });

  it("names an endless recursion, with a short trail", async () => {
    const call = (name) => `<xsl:call-template name="${name}"/>`;
    const declarations = `<xsl:template name="a" match="/">${call("b")}</xsl:template>
      <xsl:template name="b">${call("a")}</xsl:template>`;
    const error = await result(declarations).catch((thrown) => thrown);
    expect(error.message).toMatch(/recursion that never ends/);
    expect(error.trail).toHaveLength(20);
  });
});

describe("on a render thread", () => {
  it("a recursion goes 10,000 deep, and one without end is a clear error", async () => {
    const declarations = `<xsl:param name="depth"/>
      <xsl:template match="/" name="down"><xsl:param name="n" select="0"/>
        <xsl:if test="$n = $depth">${value("$n")}</xsl:if>
        <xsl:if test="$n != $depth">
          <xsl:call-template name="down"><xsl:with-param name="n" select="$n + 1"/></xsl:call-template>
          <xsl:comment>so the call is not in tail position</xsl:comment>
        </xsl:if>
      </xsl:template>`;
    const pipeline = `<map:match pattern="*"><map:generate src="doc.xml"/>
      <map:transform src="a.xsl"><map:parameter name="depth" value="{1}"/></map:transform>
      <map:serialize type="text"/></map:match>`;
    const site = await testSite({
      "sitemap.xmap": sitemap(pipeline),
      "doc.xml": "<doc/>",
      "a.xsl": stylesheet(declarations),
    });
    expect((await site.get("/-1")).status).toBe(500);
    expect(site.log.join("\n")).toMatch(/a\.xsl:\d.*IMAGO_XSLT_RUN.*recursion that never ends/);
    expect((await site.get("/10000")).text).toBe("10000");
  });
});
