import { describe, expect, it } from "vitest";
import { ImagoError } from "../../../../src/base/errors.js";
import { compiled, result, root, value } from "./fixtures.js";

const FAIL = value("error()");
const attempt = (body, handler = "caught", attributes = "") =>
  `<xsl:try ${attributes}>${body}<xsl:catch>${handler}</xsl:catch></xsl:try>`;

describe("xsl:try", () => {
  it.each([
    [
      "gives its content if nothing fails",
      `<p>${attempt('<xsl:attribute name="a">1</xsl:attribute><b/>')}</p>`,
      '<p a="1"><b/></p>',
    ],
    ["takes back what was written", `<p>a${attempt(`<b>open${FAIL}</b>`)}</p>`, "<p>acaught</p>"],
    ["takes back attributes", `<p>${attempt(`<xsl:attribute name="a"/>${FAIL}`, "")}</p>`, "<p/>"],
    ["catches a late attribute", attempt('<p>text<xsl:attribute name="a"/></p>'), "caught"],
    ["keeps the spaces between values", `<xsl:sequence select="1"/>${attempt('<xsl:sequence select="2"/>')}`, "1 2"],
    ["keeps text unescaped", attempt('<xsl:text disable-output-escaping="yes">&lt;br></xsl:text>'), "<br>"],
    ["leaves an error in xsl:catch to an outer one", attempt(attempt(FAIL, FAIL), "outer"), "outer"],
    ["recovers without rollback while nothing is written", attempt(FAIL, "caught", 'rollback-output="no"'), "caught"],
    [
      "takes the first xsl:catch that names the error",
      `<xsl:try select="error(xs:QName('f:mine'))">
        <xsl:catch errors="err:* mine" select="1"/><xsl:catch errors="*:other f:mine" select="2"/><xsl:catch select="3"/>
      </xsl:try>`,
      "2",
    ],
    [
      "is told of a document that is absent, unless a variable outside it asked",
      `<xsl:variable name="v" select="document('absent.xml')"/>
      ${attempt(value("count($v)"))}${attempt(value("count(document('absent.xml'))"), value("$err:code"))}`,
      "0err:FODC0002",
    ],
    [
      "tells of the error",
      attempt(
        `\n\n${value("error(xs:QName('f:mine'), 'why', (1, 2))")}`,
        value("$err:code, $err:description, $err:value, $err:module, $err:line-number"),
      ),
      "f:mine why 1 2 file:///site/xsl/a.xsl 3",
    ],
    [
      "catches the error of a variable that it declares",
      attempt(`<xsl:variable name="v" select="error()"/>${attempt(value("$v"), "inner")}`, "outer"),
      "outer",
    ],
  ])("%s", async (_, body, expected) => {
    expect(await result(root(body))).toBe(expected);
  });

  it.each([
    ["XTSE0010", "<xsl:try/>"],
    ["XTSE0010", "<xsl:try><xsl:catch/><p/></xsl:try>"],
    ["XTSE3140", attempt("text", "", 'select="1"')],
    ["XTSE3150", '<xsl:try><xsl:catch select="1">text</xsl:catch></xsl:try>'],
    ["XPST0008", attempt('<xsl:variable name="v" select="1"/>', value("$v"))],
    ["XTDE3530", attempt(`<p/>${FAIL}`, "", 'rollback-output="no"')],
    ["FOER0000", `<xsl:try>${FAIL}<xsl:catch errors="err:FOAR0001"/></xsl:try>`],
    ["FOER0000", `<xsl:variable name="v" select="error()"/>${attempt(value("$v"))}`],
    ["FOER0000", attempt(value("$global"))],
    ["XPDY0130", attempt(value("f:endless(1)"))],
  ])("raises %s for %s", async (code, body) => {
    const declarations = `<xsl:variable name="global" select="error()"/>
      <xsl:function name="f:endless"><xsl:param name="n"/><xsl:sequence select="f:endless($n) + 1"/></xsl:function>`;
    await expect(result(declarations + root(body))).rejects.toThrow(code);
  });

  it("restores the group, the mode and the tunnel parameters", async () => {
    const failing = `<xsl:for-each-group select="." group-by="1">
      <xsl:apply-templates mode="failing"><xsl:with-param name="p" select="'lost'" tunnel="yes"/></xsl:apply-templates>
    </xsl:for-each-group>`;
    const handler = `${value("count(current-group())")}<xsl:apply-templates mode="#current"/>`;
    const declarations = `<xsl:template match="doc" mode="failing">${FAIL}</xsl:template>
      <xsl:template match="doc"><xsl:param name="p" select="'-'" tunnel="yes"/>${value("$p")}</xsl:template>
      ${root(`<xsl:for-each-group select="., ." group-by="1">${attempt(failing, handler)}</xsl:for-each-group>`)}`;
    expect(await result(declarations)).toBe("2-");
  });

  it("lets xsl:catch write the result document that failed", async () => {
    const write = (body) => `<xsl:result-document href="a.xml">${body}</xsl:result-document>`;
    const { run, results } = await compiled(root(attempt(write(`<half/>${FAIL}`), write("<sorry/>"))));
    run();
    expect(results.map(({ markup }) => markup)).toEqual(["<sorry/>"]);
  });

  it.each(["IMAGO_LIMIT", "IMAGO_TIMEOUT", "IMAGO_OUT_OF_MEMORY", "IMAGO_BUSY"])("never catches %s", async (code) => {
    const refuse = () => {
      throw new ImagoError(code, "too much.");
    };
    const read = value("doc('b.xml')");
    for (const body of [attempt(read), `<xsl:message>${read}</xsl:message>`]) {
      await expect(result(root(body), undefined, { files: { "xsl/b.xml": refuse } })).rejects.toMatchObject({ code });
    }
  });
});

describe("xsl:message", () => {
  it.each([
    ['<xsl:message select="1, 2">!</xsl:message>', "1 2!"],
    ['<xsl:message select="doc/@id"/>', 'id="7"'],
    ["<xsl:message select=\"map { 'a': [1] }\"/>", 'map{"a":[1]}'],
    ["<xsl:message><xsl:comment>c</xsl:comment></xsl:message>", "<!--c-->"],
    [`<xsl:message terminate="{false()}">${FAIL}</xsl:message>`, expect.stringMatching(/a\.xsl:1.*FOER0000/)],
  ])("reports %s and goes on", async (body, expected) => {
    const { run, messages } = await compiled(root(`${body}done`));
    expect([run('<doc id="7"/>'), messages]).toEqual(["done", [expected]]);
  });

  it.each([
    ['terminate=" 1 "', "err:XTMM9000"],
    ['terminate="{true()}" error-code="f:{\'stop\'}"', "f:stop"],
    ['terminate="yes" error-code="no name"', "err:XTMM9000"],
  ])("with %s raises %s, whose value is the message", async (attributes, code) => {
    const body = attempt(`<xsl:message ${attributes}><why>so</why></xsl:message>`, value("$err:code, $err:value/why"));
    expect(await result(root(body))).toBe(`${code} so`);
  });

  it("fails with its content in Xalan's dialect", async () => {
    const body = `<xsl:message>${value("key('absent', 1)")}</xsl:message>`;
    await expect(result(root(body), undefined, { dialect: "xalan" })).rejects.toThrow("XTDE1260");
  });
});

describe("xsl:assert", () => {
  it.each([
    ['test="true()"', "after"],
    ['test="false()"', "err:XTMM9001"],
    ['test="error()" error-code="f:broken"', "f:broken"],
  ])("with %s gives %s, where assertions are checked", async (attributes, expected) => {
    const { run } = await compiled(root(attempt(`<xsl:assert ${attributes}/>after`, value("$err:code"))));
    expect([run(), run(undefined, {}, { checksAssertions: true })]).toEqual(["after", expected]);
  });
});
