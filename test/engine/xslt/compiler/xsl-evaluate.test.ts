import { describe, expect, it } from "vitest";
import { compiled, root } from "./fixtures.js";

const DECLARATIONS = `<xsl:param name="xpath"/><xsl:variable name="global" select="1"/>
  <xsl:function name="f:public" visibility="public"><xsl:param name="n"/><xsl:sequence select="$n + $global"/></xsl:function>
  <xsl:function name="f:private" visibility="private"/>`;
const FILES = { "xsl/b.xml": "<b>beside</b>", "other/b.xml": "<b>other</b>" };

async function evaluator(attributes, content = "") {
  const body = `<xsl:value-of separator=" "><xsl:evaluate xpath="$xpath" ${attributes}>${content}</xsl:evaluate></xsl:value-of>`;
  const { run } = await compiled(DECLARATIONS + root(body), { files: FILES });
  return (xpath) => run('<doc xmlns="urn:d" xmlns:p="urn:p"><a>1</a><p:a>2</p:a></doc>', { xpath });
}

describe("xsl:evaluate", () => {
  it.each([
    ["", "1 + 1", "2"],
    ['context-item="*"', "local-name(), position(), last()", "doc 1 1"],
    ['context-item="*" namespace-context="*"', "a, p:a", "1 2"],
    ['context-item="*" xmlns="urn:d"', "count(a)", "0"],
    ["with-params=\"map { xs:QName('f:v'): (1, 2) }\"", "sum($f:v)", "3"],
    ['as="xs:double"', "1000000000", "1.0E9"],
    ["", "f:public(2), f:public#1(3)", "3 4"],
    ["", "function-lookup(xs:QName('f:public'), 1)(2), empty(function-lookup(xs:QName('f:private'), 0))", "3 true"],
    ["", "doc('b.xml')", "beside"],
    ['base-uri="../other/"', "doc('b.xml')", "other"],
  ])("with %j takes %s to %s", async (attributes, xpath, expected) => {
    expect((await evaluator(attributes))(xpath)).toBe(expected);
  });

  it("prefers with-params to xsl:with-param", async () => {
    const content = '<xsl:with-param name="a" select="1"/><xsl:with-param name="b" select="2"/>';
    expect((await evaluator("with-params=\"map { xs:QName('b'): 3 }\"", content))("$a, $b")).toBe("1 3");
  });

  it("evaluates another expression each time", async () => {
    expect(["1", "2", "1"].map(await evaluator(""))).toEqual(["1", "2", "1"]);
  });

  it.each([
    ["XTDE3160", "", "1 +"],
    ["XTDE3160", "", "f:private()"],
    ["XTDE3160", "", "current-group()"],
    ["XPST0008", "", "$global"],
    ["XPDY0002", "", "."],
    ["FOAR0001", "", "1 idiv 0"],
    ["XPTY0004", 'as="xs:integer"', "'a'"],
    ["XTTE3210", 'context-item="//*"', "1"],
    ["XTTE3170", 'namespace-context="//*"', "1"],
    ["XTTE3165", "with-params=\"map { 'a': 1 }\"", "1"],
  ])("raises %s with %j for %s", async (code, attributes, xpath) => {
    const evaluate = await evaluator(attributes);
    expect(() => evaluate(xpath)).toThrow(code);
  });
});
