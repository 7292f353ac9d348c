import { describe, expect, it } from "vitest";
import { compiled, result, root, value } from "./fixtures.js";

const rule = (match, body, more = "") => `<xsl:template match="${match}" ${more}>${body}</xsl:template>`;
const apply = (select) => `<xsl:apply-templates select="${select}"/>`;

describe("a mode", () => {
  const SOURCE = '<a n="1">x<b m="2">y</b><!--c--></a>';

  it.each([
    ["text-only-copy", "x[b]", "123"],
    ["shallow-copy", '<a n="1">x[b]<!--c--></a>', "1 2 3"],
    ["deep-copy", SOURCE, "1 2 3"],
    ["shallow-skip", "[b]", ""],
    ["deep-skip", "", ""],
  ])("has the built-in rules of %s, for nodes and for other items", async (onNoMatch, ofNodes, ofItems) => {
    const mode = `<xsl:mode on-no-match="${onNoMatch}"/>`;
    expect(await result(mode + rule("b", "[b]"), SOURCE)).toBe(ofNodes);
    expect(await result(mode + root(apply("1, [2, 3]")))).toBe(ofItems);
  });

  it("passes parameters through the built-in rules, to attributes too", async () => {
    const start = root('<xsl:apply-templates><xsl:with-param name="p" select="7"/></xsl:apply-templates>');
    const ofAttribute = rule("@m", `<xsl:param name="p"/>${value("$p")}`);
    expect(await result(`<xsl:mode on-no-match="shallow-skip"/>${start}${ofAttribute}`, SOURCE)).toBe("7");
  });

  it.each([
    ['on-no-match="fail"', "", /XTDE0555 no template rule matches document-node/],
    ['on-multiple-match="fail"', rule("*[1]", "") + rule("doc[1]", ""), /XTDE0540 the rules at .*a\.xsl.* both match/],
    ['typed="yes"', "", /XTTE3100/],
    ['on-no-match="fail"/><xsl:mode on-no-match="deep-copy"', "", /XTSE0545/],
  ])("refuses what breaks %s", async (attributes, rules, error) => {
    await expect(result(`<xsl:mode ${attributes}/>${rules}`)).rejects.toThrow(error);
  });

  it("sees no conflict between the alternatives of one pattern", async () => {
    expect(await result(`<xsl:mode on-multiple-match="fail"/>${rule("*[1] | doc[1]", "once")}`)).toBe("once");
  });

  it("warns where it is asked to, and goes on with the last rule", async () => {
    const mode = '<xsl:mode warning-on-no-match="yes" warning-on-multiple-match="yes"/>';
    const { run, messages } = await compiled(mode + rule("doc", "first") + rule("doc", "last"));
    expect(run()).toBe("last");
    expect(messages).toEqual([expect.stringMatching(/^Warning: no template/), expect.stringMatching(/both match/)]);
  });

  it("applies rules to any item, and goes on to the next that matches", async () => {
    const rules = [
      rule(".", "any;"),
      rule(".[. instance of xs:integer]", "integer,<xsl:next-match/>"),
      rule(".[. instance of map(*)]", value("?k")),
    ];
    expect(await result(root(apply("1, 'a', map { 'k': 'v' }")) + rules.join(""))).toBe("integer,any;any;v");
  });

  it("takes only nodes in Xalan's dialect", async () => {
    await expect(result(root(apply("'a'")), "<doc/>", { dialect: "xalan" })).rejects.toThrow(/XTTE0520/);
  });

  it("matches a node without a parent by any form of pattern", async () => {
    const variable = '<xsl:variable name="v" as="element()"><a><b/><b/></a></xsl:variable>';
    const rules = rule("(a | a/b)[2]", "second") + rule("namespace::xml[parent::a]", ", namespace");
    expect(await result(variable + root(apply("$v, $v//namespace::*")) + rules)).toBe("second, namespace");
  });
});

describe("a key", () => {
  const SOURCE = '<r xmlns:p="urn:p"><a x="1" y="2">A</a><a x="2" y="1">B</a><a x="1">C</a></r>';

  it.each([
    ["'1', '2'", "A"],
    ["'1'", "C"],
    ["1, 2", ""],
  ])("that is composite finds by all of (%s), in their order", async (parts, found) => {
    const key = '<xsl:key name="k" match="a" use="@x, @y" composite="yes"/>';
    expect(await result(key + root(value(`key('k', (${parts}))`)), SOURCE)).toBe(found);
  });

  it("finds namespace nodes", async () => {
    const key = '<xsl:key name="k" match="namespace-node()" use="name()"/>';
    expect(await result(key + root(value("key('k', 'p', r/a[2])/..")), SOURCE)).toBe("B");
  });
});

describe("a constructor", () => {
  it("copies the item that xsl:copy selects, with it as the focus", async () => {
    const copy = (select) =>
      result(root(`<xsl:copy select="${select}">${value("@n")}</xsl:copy>`), '<a n="1"><b/></a>');
    expect([await copy("a"), await copy("c"), await copy("5")]).toEqual(["<a>1</a>", "", "5"]);
    await expect(copy("//*")).rejects.toThrow(/XTTE3180/);
  });

  it("keeps an element's namespaces from its children on request, but not those around it", async () => {
    const inner = '<xsl:element name="p:b" namespace="urn:p" inherit-namespaces="no"><c/></xsl:element>';
    const variable = `<xsl:variable name="v"><a xmlns:o="urn:o">${inner}</a></xsl:variable>`;
    const copy = '<xsl:variable name="w"><xsl:copy-of select="$v"/></xsl:variable>';
    const prefixes = value("($v, $w)//* ! string-join(sort(in-scope-prefixes(.)[. != 'xml']))");
    expect(await result(variable + copy + root(prefixes))).toBe("o op o o op o");
  });

  it("numbers each level from its start-at", async () => {
    const number = (startAt) => result(root(`<xsl:number value="1, 2, 3" format="01" start-at="${startAt}"/>`));
    expect([await number("10 0"), await number("-3")]).toEqual(["10.01.02", "-03.-02.-01"]);
    await expect(number("{'one'}")).rejects.toThrow(/XTDE0030/);
  });
});
