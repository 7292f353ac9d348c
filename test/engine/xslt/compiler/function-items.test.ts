import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const TWICE = `<xsl:function name="f:twice" as="xs:integer">
  <xsl:param name="n" as="xs:integer"/><xsl:sequence select="2 * $n"/></xsl:function>`;

describe("functions as values in a stylesheet", () => {
  it("may be the stylesheet's own, by reference or by a computed name", async () => {
    const calls = "for-each(1 to 2, f:twice#1), function-lookup(QName('urn:f', /doc/@name), 1)(5)";
    expect(await result(TWICE + root(value(calls)), '<doc name="twice"/>')).toBe("2 4 10");
  });

  it("keep the variables of the turn in which they were made", async () => {
    const body = `<xsl:variable name="all" as="function(*)*"><xsl:iterate select="1 to 3"><xsl:param name="sum" select="0"/>
      <xsl:sequence select="function() { $sum }"/>
      <xsl:next-iteration><xsl:with-param name="sum" select="$sum + ."/></xsl:next-iteration></xsl:iterate></xsl:variable>`;
    expect(await result(root(body + value("$all ! .()")))).toBe("0 1 3");
  });

  it("see no captured groups", async () => {
    const body = `<xsl:analyze-string select="'a'" regex="(a)"><xsl:matching-substring>${value("regex-group(1), regex-group#1(1) = ''")}
      </xsl:matching-substring></xsl:analyze-string>`;
    expect(await result(root(body))).toBe("a true");
  });

  it("cannot call themselves through the global that holds them", async () => {
    await expect(result('<xsl:variable name="f" select="function() { $f() }"/>')).rejects.toThrow("XPST0008");
  });
});

describe("arrays and maps in a result", () => {
  it("an array gives its members", async () => {
    const body = `<a b="{[1, [2, 3]]}"><xsl:sequence select="[4, *]"/>${value("[5, 6]")}</a>`;
    expect(await result(root(body))).toBe('<a b="1 2 3">4<doc/>5 6</a>');
  });

  it("a map is an error", async () => {
    await expect(result(root('<a><xsl:sequence select="map{}"/></a>'))).rejects.toThrow("XTDE0450");
  });
});

describe("a stylesheet of version 1.0 with some of XPath 3.1", () => {
  it.each(["1.5 || 1 div 0e0", "concat(1.5, 1 div 0e0) => string()", "1 ! concat(1.5, 1 div 0e0)"])(
    "runs as Saxon runs it, for %s",
    async (expression) => {
      expect(await result(root(value(expression)), undefined, { dialect: "xalan" })).toBe("1.5INF");
    },
  );
});
