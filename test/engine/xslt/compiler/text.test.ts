import { expect, it } from "vitest";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { compiled, result, root, value } from "./fixtures.js";

it("lets the regex of xsl:analyze-string match no text, between characters", async () => {
  const body = `<xsl:analyze-string select="'a𐐀,b'" regex=",?">
    <xsl:matching-substring>[${value(".")}]</xsl:matching-substring>
    <xsl:non-matching-substring>${value(".")}</xsl:non-matching-substring></xsl:analyze-string>`;
  expect(await result(root(body))).toBe("[]a[]𐐀[,][]b[]");
});

it("finds a decimal format by its expanded name, with its exponent's separator", async () => {
  const format = '<xsl:decimal-format name="f:loud" exponent-separator="E"/>';
  expect(await result(format + root(value("format-number(1250, '0.00E0', 'Q{urn:f}loud')")))).toBe("1.25E3");
});

it("refuses a decimal format that takes a digit for a sign", async () => {
  await expect(result('<xsl:decimal-format percent="7"/>')).rejects.toThrow("XTSE1300");
});

it("lets functions and instructions name a saxon:collation", async () => {
  const collation = '<saxon:collation xmlns:saxon="http://saxon.sf.net/" name="loose" strength="primary"/>';
  const groups = `<xsl:for-each-group select="'b', 'é', 'E'" group-by="." collation="loose">
    <xsl:sort collation="loose" order="descending"/>${value("current-group()")}</xsl:for-each-group>`;
  expect(await result(collation + root(value("compare('é', 'E', 'loose')") + groups))).toBe("0é Eb");
});

it("does not keep an index of collation keys for a later run, in which the keys differ", async () => {
  const keyOf = (text) => `collation-key(${text}, 'http://www.w3.org/2013/collation/UCA?strength=primary')`;
  const { run } = await compiled(
    `<xsl:key name="k" match="w" use="${keyOf(".")}"/>${root(value(`key('k', ${keyOf("doc")}, doc('../words.xml'))`))}`,
  );
  const words = parseXml("<words><w>a</w><w>b</w></words>");
  const find = (word) => run(`<doc>${word}</doc>`, {}, { host: { document: () => words } });
  expect([find("A"), find("B")]).toEqual(["a", "b"]);
});

it("compares an untyped grouping key as a string, and leaves it untyped", async () => {
  const groups = (way) =>
    `<xsl:for-each-group select="//@n, '1'" ${way}=".">${value("current-grouping-key() + 1")}</xsl:for-each-group>`;
  expect(await result(root(groups("group-by") + groups("group-adjacent")), '<a n="4"><b n="1"/></a>')).toBe("5252");
});
