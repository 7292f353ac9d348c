import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const sequence = (select) => `<xsl:sequence select="${select}"/>`;

describe("xsl:on-empty and xsl:on-non-empty", () => {
  const around = (body) =>
    `<xsl:on-non-empty>[</xsl:on-non-empty>${body}<xsl:on-non-empty>]</xsl:on-non-empty><xsl:on-empty>none</xsl:on-empty>`;

  it.each([
    ["", "none"],
    [sequence("'', [[], '']") + value("()"), "none"],
    ["<xsl:document/>", "none"],
    ["<p/>", "[<p/>]"],
    [sequence("0"), "[0]"],
    [`<xsl:variable name="v" select="2"/>a<xsl:on-non-empty select="$v"/>b`, "[a2b]"],
    ["<xsl:where-populated><p/></xsl:where-populated>", "none"],
  ])("around %j give %s", async (body, expected) => {
    expect(await result(root(around(body)))).toBe(expected);
  });

  it("are evaluated only if they apply", async () => {
    const body = '<a><xsl:on-non-empty select="error()"/></a><b>1<xsl:on-empty select="error()"/></b>';
    expect(await result(root(body))).toBe("<a/><b>1</b>");
  });

  it("refuse anything after xsl:on-empty", async () => {
    await expect(result(root("<xsl:on-empty/><p/>"))).rejects.toThrow("XTSE0010");
  });
});

describe("xsl:where-populated", () => {
  it.each([
    ['<a id="1"/><b><c/></b>', "<b><c/></b>"],
    ["<xsl:comment/><xsl:comment>c</xsl:comment>", "<!--c-->"],
    [sequence("'', map {}, [''], 1"), "1"],
  ])("keeps of %s only %s", async (body, expected) => {
    expect(await result(root(`<xsl:where-populated>${body}</xsl:where-populated>`))).toBe(expected);
  });
});

describe("xsl:map", () => {
  const withMap = (content, select) =>
    root(`<xsl:variable name="m" as="map(*)"><xsl:map>${content}</xsl:map></xsl:variable>${value(select)}`);

  it("joins entries and maps", async () => {
    const content = `<xsl:map-entry key="doc/@id" select="1, 2"/><xsl:map-entry key="2"><p>b</p></xsl:map-entry>
      ${sequence("map { 'c': 3 }")}`;
    expect(await result(withMap(content, "$m?a, $m?2/name(), $m?c"), '<doc id="a"/>')).toBe("1 2 p 3");
  });

  it.each([
    ["XTDE3365", '<xsl:map-entry key="1"/><xsl:map-entry key="1.0"/>'],
    ["XTTE3375", "<p/>"],
    ["XPTY0004", '<xsl:map-entry key="1, 2"/>'],
    ["XTSE3280", '<xsl:map-entry key="1" select="1">2</xsl:map-entry>'],
  ])("raises %s for %s", async (code, content) => {
    await expect(result(withMap(content, "$m?*"))).rejects.toThrow(code);
  });
});

describe("xsl:fork", () => {
  it("gives the results of its prongs in order", async () => {
    expect(await result(root(`<xsl:fork>${sequence("1")}<xsl:sequence><p/></xsl:sequence></xsl:fork>`))).toBe("1<p/>");
  });

  it("takes no other instructions", async () => {
    await expect(result(root("<xsl:fork><p/></xsl:fork>"))).rejects.toThrow("XTSE0010");
  });
});
