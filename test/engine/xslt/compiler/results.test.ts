import { describe, expect, it } from "vitest";
import { compiled, result, root, value } from "./fixtures.js";

const sequence = (select: string) => `<xsl:sequence select="${select}"/>`;
const secondary = (attributes: string, body: string) =>
  `<xsl:result-document ${attributes}>${body}</xsl:result-document>`;
const parameters = (content: string) =>
  `<serialization-parameters xmlns="http://www.w3.org/2010/xslt-xquery-serialization">${content}</serialization-parameters>`;

describe("the results of a transformation", () => {
  it("puts the item separator between the items of a tree", async () => {
    expect(await result(`<xsl:output item-separator="|"/>${root(`${sequence("1, 2")}<a/>`)}`)).toBe("1|2|<a/>");
  });

  it("lets xsl:result-document take the separator away", async () => {
    const body = secondary('item-separator="#absent"', sequence("1, 2"));
    expect(await result(`<xsl:output item-separator="|"/>${root(body)}`)).toBe("1 2");
  });

  it("gives JSON as text to a caller that takes documents", async () => {
    const { run } = await compiled(`<xsl:output method="json"/>${root(sequence("map{'a': [1]}"))}`);
    const outputs = [];
    expect(run("<doc/>", {}, { onPrincipalOutput: (output) => outputs.push(output) })).toBe('{"a":[1]}');
    expect(outputs).toMatchObject([{ method: "text", mediaType: "application/json" }]);
  });

  it("gives items to a caller that takes raw results", async () => {
    const body = sequence("1") + secondary('href="a.json" method="json"', sequence("'b'"));
    const { run } = await compiled(`<xsl:output build-tree="no"/>${root(body)}`);
    const raw = [];
    run("<doc/>", {}, { onRawResult: (uri, items) => raw.push([uri, items]) });
    expect(raw).toEqual([
      ["a.json", ["b"]],
      [undefined, [1n]],
    ]);
  });

  it("lets a parameter document beat attributes, and ignores one that is missing", async () => {
    const files = { "xsl/p.xml": parameters('<item-separator value="+"/>') };
    const output = (file: string) => `<xsl:output item-separator="|" parameter-document="${file}"/>`;
    expect(await result(output("p.xml") + root(sequence("1, 2")), "<doc/>", { files })).toBe("1+2");
    expect(await result(output("none.xml") + root(sequence("1, 2")), "<doc/>", { files })).toBe("1|2");
    const computed = secondary(`parameter-document="{'p'}.xml"`, sequence("1, 2"));
    expect(await result(root(computed), "<doc/>", { files })).toBe("1+2");
  });

  it("writes a further result from within an attribute, but not from within a variable", async () => {
    const body = `${secondary('href="b.xml"', "<b/>")}text`;
    const { run, results } = await compiled(root(`<a><xsl:attribute name="c">${body}</xsl:attribute></a>`));
    expect([run(), results[0].markup]).toEqual(['<a c="text"/>', "<b/>"]);
    await expect(result(root(`<xsl:variable name="v">${body}</xsl:variable>${value("$v")}`))).rejects.toThrow(
      "XTDE1480",
    );
  });

  it("undeclares a prefix that an element does not inherit, if XML 1.1 is asked to", async () => {
    const tree =
      '<xsl:variable name="v"><a xmlns:p="urn:p" xsl:inherit-namespaces="no"><xsl:element name="b"/></a></xsl:variable>';
    const written = (undeclares: string) =>
      result(root(tree + value(`serialize($v, map{'version': '1.1', 'undeclare-prefixes': ${undeclares}()})`)));
    expect(await written("true")).toContain('b xmlns:p=""/');
    expect(await written("false")).toContain("&lt;b/");
  });

  it("names the result that is being written, except to a function", async () => {
    const uri = value("current-output-uri()");
    const declarations = `<xsl:function name="f:uri">${sequence("current-output-uri()")}</xsl:function>
      ${root(`${secondary('href="b.xml"', uri)}${uri}[${value("f:uri()")}]`)}`;
    const { run, results } = await compiled(declarations);
    expect(run("<doc/>", {}, { baseOutputUri: "file:///out/a.xml" })).toBe("file:///out/a.xml[]");
    expect(results[0].markup).toBe("file:///out/b.xml");
  });

  it("escapes what a variable held unescaped, except as Xalan", async () => {
    const raw = '<xsl:text disable-output-escaping="yes">&lt;</xsl:text>';
    const declarations = root(`<xsl:variable name="v"><a>${raw}</a></xsl:variable>${raw}<xsl:copy-of select="$v"/>`);
    expect(await result(declarations)).toBe("<<a>&lt;</a>");
    expect(await result(declarations, "<doc/>", { dialect: "xalan" })).toBe("<<a><</a>");
  });

  it("finds matches of nothing between the characters of a string", async () => {
    const body = `<xsl:analyze-string select="'a😀bb'" regex="b*">
      <xsl:matching-substring>[${value(".")}]</xsl:matching-substring>
      <xsl:non-matching-substring>${value(".")}</xsl:non-matching-substring></xsl:analyze-string>`;
    expect(await result(root(body))).toBe("[]a[]😀[bb][]");
  });
});
