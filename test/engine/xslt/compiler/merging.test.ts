import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const source = (select, attributes = "", key = '<xsl:merge-key select="."/>') =>
  `<xsl:merge-source select="${select}" ${attributes}>${key}</xsl:merge-source>`;
const merge = (sources, action = `[${value("current-merge-group()")}]`) =>
  `<xsl:merge>${sources}<xsl:merge-action>${action}</xsl:merge-action></xsl:merge>`;

describe("xsl:merge", () => {
  it.each([
    ["groups the items of equal keys, in order", merge(source("1, 3, 3") + source("2, 3")), "[1][2][3 3 3]"],
    ["sorts an input if asked", merge(source("3, 1", 'sort-before-merge="yes"') + source("2")), "[1][2][3]"],
    ["takes an input from each anchor", merge(source(". to 3", 'for-each-item="2, 1"')), "[1][2 2][3 3]"],
    ["follows a descending key", merge(source("3, 1", "", '<xsl:merge-key order="descending"/>')), "[3][1]"],
    [
      "tells the key, the position and what each source gave",
      merge(
        source("'a', 'b'", 'name="x"') + source("'b'", 'name="y"'),
        value("position() || current-merge-key() || count(current-merge-group('y')) || ';'"),
      ),
      "1a0;2b1;",
    ],
    [
      "lets an inner merge select from the outer group",
      merge(source("1, 1, 2"), merge(source("count(current-merge-group())"))),
      "[2][1]",
    ],
  ])("%s", async (_, body, expected) => {
    expect(await result(root(body))).toBe(expected);
  });

  it("reads the documents of for-each-source", async () => {
    const files = { "xsl/a.xml": "<l><e>a</e><e>c</e></l>", "xsl/b.xml": "<l><e>b</e></l>" };
    const body = merge(source("l/e", `for-each-source="'a.xml', 'b.xml'"`));
    expect(await result(root(body), undefined, { files })).toBe("[a][b][c]");
  });

  it.each([
    ["an input is out of order", merge(source("2, 1")), /XTDE2220.*"2" comes before "1"/],
    ["keys cannot be compared", merge(source("1") + source("'a'")), /XTTE2230/],
    [
      "sources differ in order",
      merge(source("1") + source("1", "", '<xsl:merge-key order="descending"/>')),
      /XTDE2210/,
    ],
    ["a source is unknown", merge(source("1"), value("current-merge-group('z')")), /XTDE3490/],
    ["a called template asks for the group", merge(source("1"), '<xsl:call-template name="t"/>'), /XTDE3480/],
  ])("fails if %s", async (_, body, error) => {
    const called = `<xsl:template name="t">${value("current-merge-group()")}</xsl:template>`;
    await expect(result(root(body) + called)).rejects.toThrow(error);
  });
});

describe("xsl:for-each-group", () => {
  const group = (attributes, body = `[${value("current-group()")}]`) =>
    `<xsl:for-each-group ${attributes}>${body}</xsl:for-each-group>`;

  it.each([
    [
      "takes a composite key as one",
      group('select="1 to 7" group-by=". mod 2, . mod 3" composite="yes"'),
      "[1 7][2][3][4][5][6]",
    ],
    ["takes an empty composite key", group('select="1 to 3" group-adjacent=".[. = 3]" composite="yes"'), "[1 2][3]"],
    [
      "splits atomic values by a pattern",
      group('select="1 to 5" group-starting-with=".[. mod 2 = 0]"'),
      "[1][2 3][4 5]",
    ],
    [
      "keeps the outer group in a variable that an inner grouping reads",
      group(
        'select="1 to 4" group-by=". mod 2"',
        `<xsl:variable name="all" select="current-group()[. gt 0]"/>${group('select="7" group-by="."', `[${value("$all")}]`)}`,
      ),
      "[1 3][2 4]",
    ],
  ])("%s", async (_, body, expected) => {
    expect(await result(root(body))).toBe(expected);
  });

  it.each([
    ["outside it", value("current-group()"), /XTDE1061/],
    ["in a function item", group('select="1" group-by="."', value("current-group#0()")), /XTDE1061/],
    [
      "as a key, where a pattern groups",
      group('select="1" group-ending-with="."', value("current-grouping-key()")),
      /XTDE1071/,
    ],
  ])("has no group %s", async (_, body, error) => {
    await expect(result(root(body))).rejects.toThrow(error);
  });
});
