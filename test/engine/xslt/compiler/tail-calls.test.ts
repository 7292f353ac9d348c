import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

// This thread's stack holds about ten thousand calls.

const fn = (name: string, parameters: string, body: string, as = "") =>
  `<xsl:function name="f:${name}" ${as && `as="${as}"`}>${parameters
    .split(" ")
    .map((each) => `<xsl:param name="${each}"/>`)
    .join("")}${body}</xsl:function>`;
const gives = (select: string) => `<xsl:sequence select="${select}"/>`;

describe("a call in tail position needs no stack", () => {
  it.each([
    ["a branch of if", fn("go", "n sum", gives("if ($n eq 0) then $sum else f:go($n - 1, $sum + 1)"))],
    [
      "a branch whose fellow must be converted",
      fn("go", "n sum", gives("if ($n eq 0) then $sum else f:go($n - 1, $sum + 1)"), "xs:integer"),
    ],
    [
      "the body of let",
      fn("go", "n sum", gives("let $m := $n - 1 return if ($m lt 0) then $sum else f:go($m, $sum + 1)")),
    ],
    [
      "xsl:choose, after a variable",
      fn(
        "go",
        "n sum",
        `<xsl:variable name="m" select="$n - 1"/><xsl:choose><xsl:when test="$m lt 0">${gives("$sum")}</xsl:when>
        <xsl:otherwise>${gives("f:go($m, $sum + 1)")}</xsl:otherwise></xsl:choose>`,
      ),
    ],
    [
      "functions that call each other",
      fn("go", "n sum", gives("if ($n eq 0) then $sum else f:other($n, $sum + 1)")) +
        fn("other", "n sum", gives("f:go($n - 1, $sum)")),
    ],
  ])("in %s", async (_where, declarations) => {
    expect(await result(declarations + root(value("f:go(200000, 0) + 1")))).toBe("200001");
  });

  it("in a named template, whose caller goes on in its own mode and with its own tunnel parameters", async () => {
    const declarations = `
      <xsl:template match="/"><xsl:apply-templates mode="m"><xsl:with-param name="n" select="'outer'" tunnel="yes"/></xsl:apply-templates></xsl:template>
      <xsl:template match="doc" mode="m">
        <xsl:call-template name="down"><xsl:with-param name="n" select="100000" tunnel="yes"/></xsl:call-template>
        <xsl:apply-templates mode="#current"/>
      </xsl:template>
      <xsl:template name="down"><xsl:param name="n" tunnel="yes"/>
        <xsl:if test="$n lt 3">${value("$n")}</xsl:if>
        <xsl:if test="$n gt 0">
          <xsl:call-template name="down"><xsl:with-param name="n" select="$n - 1" tunnel="yes"/></xsl:call-template>
        </xsl:if>
      </xsl:template>
      <xsl:template match="a" mode="m"><xsl:param name="n" tunnel="yes"/>${value("$n")}</xsl:template>`;
    expect(await result(declarations, "<doc><a/></doc>")).toBe("210outer");
  });

  it("in a rule that goes on to the next sibling", async () => {
    const declarations = `${root('<xsl:apply-templates select="doc/a[1]"/>end')}
      <xsl:template match="a"><xsl:if test="not(following-sibling::a)">last </xsl:if>
        <xsl:apply-templates select="following-sibling::a[1]"/></xsl:template>`;
    expect(await result(declarations, `<doc>${"<a/>".repeat(50_000)}</doc>`)).toBe("last end");
  });

  it("on the rest of a long sequence", async () => {
    const sum = fn(
      "sum",
      "list sum",
      gives("if (empty($list)) then $sum else f:sum($list[position() > 1], $sum + $list[1])"),
    );
    expect(await result(sum + root(value("f:sum(for $i in 1 to 100000 return $i * 2, 0)")))).toBe("10000100000");
  });
});

it.each([
  ["(for $i in 1 to 5000000000 return f:only($i))[3]", "3"],
  ["((1 to 5000000000) ! f:only(.))[. gt 2][1]", "3"],
  ["head(for $i in 1 to 5000000000 return (f:only($i), 0))", "1"],
  ["some $i in 1 to 5000000000 satisfies f:only($i) eq 3", "true"],
  ["exists(for $i in 1 to 5000000000 return f:only($i)[. eq 2])", "true"],
])("%s makes no item after the one that it wants", async (expression, expected) => {
  const only = fn("only", "i", gives("if ($i le 3) then $i else error()"));
  expect(await result(only + root(value(expression)))).toBe(expected);
});
