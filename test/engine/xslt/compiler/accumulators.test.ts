import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const BOOK =
  '<!DOCTYPE book [<!ENTITY e SYSTEM "e.png" NDATA png>]><book id="b"><c n="1"><p/><p/></c><c n="2"><p/></c></book>';
const COUNT = `<xsl:accumulator name="count" as="xs:integer" initial-value="0">
  <xsl:accumulator-rule match="p" select="$value + 1"/></xsl:accumulator>`;
const USED = '<xsl:mode use-accumulators="#all"/>';
const accumulator = (name, rules) => `<xsl:accumulator name="${name}" initial-value="0">${rules}</xsl:accumulator>`;

describe("accumulators", () => {
  it.each([
    [
      "has a value before and after a node's content",
      "//c ! (accumulator-before('count'), accumulator-after('count'))",
      "0 2 2 3",
    ],
    ["keeps its values in a copy", "copy-of(//c[2])/p/accumulator-before('count')", "3"],
    [
      "keeps them on a snapshot and its ancestors",
      "snapshot((//p)[1])/ancestor-or-self::*/accumulator-after('count')",
      "3 2 1",
    ],
  ])("%s", async (_, select, expected) => {
    expect(await result(COUNT + USED + root(value(select)), BOOK)).toBe(expected);
  });

  it("takes the last rule that matches in each phase, and may use another accumulator", async () => {
    const rules = `<xsl:accumulator-rule match="c" select="'first'"/><xsl:accumulator-rule match="c" select="'last'"/>
      <xsl:accumulator-rule match="c" phase="end" select="$value || accumulator-after('count')"/>`;
    const body = root(value("//c ! (accumulator-before('a'), accumulator-after('a'))"));
    expect(await result(COUNT + accumulator("a", rules) + USED + body, BOOK)).toBe("last last2 last last3");
  });

  it("starts afresh on a copy unless xsl:copy-of is asked to keep the values", async () => {
    const copies = ["no", "yes"].map((keeps) => `<xsl:copy-of select="//c[2]" copy-accumulators="${keeps}"/>`).join("");
    const body = `<xsl:variable name="v" as="element()*">${copies}</xsl:variable>${value("$v ! accumulator-after('count')")}`;
    expect(await result(COUNT + USED + root(body), BOOK)).toBe("1 3");
  });

  it.each([
    ["the initial mode does not use it", COUNT, "accumulator-after('count')", /XTDE3362.*use-accumulators/],
    ["its name is unknown", COUNT + USED, "accumulator-after('other')", /XTDE3340/],
    ["the node is an attribute", COUNT + USED, "*/@id/accumulator-after('count')", /XTTE3360/],
    [
      "it depends on itself",
      USED + accumulator("a", `<xsl:accumulator-rule match="c" select="accumulator-after('a')"/>`),
      "accumulator-after('a')",
      /XTDE3400/,
    ],
  ])("fails if %s", async (_, declarations, select, error) => {
    await expect(result(declarations + root(value(select)), BOOK)).rejects.toThrow(error);
  });
});

describe("what is made for streaming", () => {
  const files = { "xsl/book.xml": BOOK };

  it("runs xsl:source-document on the whole tree, with the accumulators that it names", async () => {
    const body = `<xsl:source-document href="book.xml" streamable="yes" use-accumulators="count">${value(
      "count(//p), count(//c), accumulator-after('count')",
    )}</xsl:source-document>`;
    expect(await result(COUNT + root(body), undefined, { files })).toBe("3 2 3");
  });

  it("gives a snapshot its ancestors with their attributes, and no siblings", async () => {
    const body = '<xsl:copy-of select="root(snapshot(//c[2]))"/>';
    expect(await result(root(body), BOOK)).toBe('<book id="b"><c n="2"><p/></c></book>');
  });

  it.each([
    ["snapshot((//@n)[2])/(string(), name(..), count(../*))", "2 c 0"],
    ["copy-of(*)/(exists(..), . is current()/*)", "false false"],
    ["unparsed-entity-uri('e', snapshot(*))", "file:///site/data/e.png"],
    ["stream-available('book.xml'), stream-available('none.xml')", "true false"],
  ])("evaluates %s", async (select, expected) => {
    expect(await result(root(value(select)), BOOK, { files })).toBe(expected);
  });
});
