import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const iterate = (select, body) => root(`<xsl:iterate select="${select}">${body}</xsl:iterate>`);
const param = (name, select) => `<xsl:param name="${name}" select="${select}"/>`;
const next = (values) => {
  const parameters = Object.entries(values).map(
    ([name, select]) => `<xsl:with-param name="${name}" select="${String(select)}"/>`,
  );
  return `<xsl:next-iteration>${parameters.join("")}</xsl:next-iteration>`;
};
const completion = (select) => `<xsl:on-completion select="${select}"/>`;

describe("xsl:iterate", () => {
  it.each([
    ["gives each item its position", "'a', 'b'", value("., position(), last()"), "a 1 2b 2 2"],
    ["carries a value", "1 to 4", param("sum", 0) + completion("$sum") + next({ sum: "$sum + ." }), "10"],
    ["lets a parameter change its type", "1 to 2", param("p", 0) + completion("$p") + next({ p: "$p, 'x'" }), "0 x x"],
    [
      "computes all new values from the old ones",
      "1 to 3",
      param("a", 1) + param("b", 2) + completion("$a, $b") + next({ a: "$b", b: "$a" }),
      "2 1",
    ],
    [
      "keeps a value that is not given anew",
      "1 to 3",
      `${param("p", 0)}${value("$p")}<xsl:if test=". = 1">${next({ p: 7 })}</xsl:if>`,
      "077",
    ],
    [
      "skips xsl:on-completion after xsl:break",
      "1 to 9",
      `${completion("'end'")}${value(".")}<xsl:if test=". = 2"><xsl:break>!</xsl:break></xsl:if>`,
      "12!",
    ],
    ["completes an empty sequence with the first values", "()", param("p", 5) + completion("$p"), "5"],
    [
      "breaks only the innermost loop",
      "1 to 2",
      `<xsl:iterate select="3 to 4">${value(".")}<xsl:break/></xsl:iterate>${value(".")}`,
      "3132",
    ],
    [
      "keeps all old values if one of the new ones fails",
      "0",
      `${param("a", 1)}${param("b", 2)}${completion("$a, $b")}
      <xsl:try>${next({ a: 9, b: "1 idiv ." })}<xsl:catch/></xsl:try>`,
      "1 2",
    ],
    [
      "gives a function the values of the turn that made it",
      "1 to 3",
      param("n", 0) + param("all", "()") + completion("$all ! .()") + next({ n: ".", all: "$all, function() { $n }" }),
      "0 1 2",
    ],
    ["needs no stack", "1 to 100000", param("n", 0) + completion("$n") + next({ n: "$n + 1" }), "100000"],
  ])("%s", async (_, select, body, expected) => {
    expect(await result(iterate(select, body))).toBe(expected);
  });

  it.each([
    ["XTSE3120", "<xsl:break/>more"],
    ["XTSE3120", "<p><xsl:next-iteration/></p>"],
    ["XTSE3120", "<xsl:on-completion><xsl:break/></xsl:on-completion>"],
    ["XTSE3125", '<xsl:break select="1">2</xsl:break>'],
    ["XTSE3130", next({ unknown: 1 })],
    ["XTSE3520", '<xsl:param name="p" as="xs:integer"/>'],
    ["XPDY0002", completion("position()")],
    ["XTTE0590", `<xsl:param name="p" as="xs:integer" select="1"/>${completion("$p")}${next({ p: "string(.)" })}`],
  ])("raises %s for %s", async (code, body) => {
    await expect(result(iterate("1 to 2", body))).rejects.toThrow(code);
  });
});
