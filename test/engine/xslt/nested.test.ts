import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile, evaluate, parseXml } from "imago/xslt";
import { describe, expect, it } from "vitest";
import { stylesheet, temporaryFolder, writeFiles } from "../../support/site.js";

const sheet = (declarations: string) => stylesheet(declarations, "3.0").replace(">", ' expand-text="yes">');

const INNER = sheet(`<xsl:param name="p" select="'p'"/><xsl:param name="s" static="yes" select="'s'"/>
  <xsl:output omit-xml-declaration="yes"/>
  <xsl:template match="/"><out>{.}{$p}{$s}</out></xsl:template>
  <xsl:template match="b"><b>{.} of {$root}</b></xsl:template>
  <xsl:variable name="root" select="name(*)"/>
  <xsl:template match="." mode="twice"><xsl:sequence select=". * 2"/></xsl:template>
  <xsl:template name="greet"><xsl:param name="who"/><xsl:param name="how" tunnel="yes"/>{$how} {$who}</xsl:template>
  <xsl:template name="split"><xsl:result-document href="part.xml"><part/></xsl:result-document></xsl:template>
  <xsl:function name="Q{urn:f}add" visibility="public">
    <xsl:param name="a"/><xsl:param name="b"/><xsl:sequence select="$a + $b"/>
  </xsl:function>`);

const run = (options: string, path = "?output") =>
  evaluate(
    `let $name := QName('', ?) return transform(map { 'stylesheet-text': $inner, ${options} })${path}`,
    parseXml("<a><b>x</b></a>"),
    { variables: { inner: INNER } },
  ).map(String);

describe("transform()", () => {
  it.each([
    ["'source-node': .", ["<out>xps</out>"]],
    ["'source-node': //b", ["<b>x of a</b>"]],
    ["'source-node': ., 'stylesheet-params': map { $name('p'): 1 }", ["<out>x1s</out>"]],
    ["'source-node': ., 'static-params': map { $name('s'): 2 }", ["<out>xp2</out>"]],
    ["'initial-match-selection': (1, 2), 'initial-mode': $name('twice'), 'delivery-format': 'raw'", ["2", "4"]],
    ["'initial-function': QName('urn:f', 'add'), 'function-params': [1, 2], 'delivery-format': 'raw'", ["3"]],
    [
      `'initial-template': $name('greet'), 'template-params': map { $name('who'): 'Bo' },
        'tunnel-params': map { $name('how'): 'Hi' }`,
      ["Hi Bo"],
    ],
    ["'source-node': ., 'delivery-format': 'serialized', 'serialization-params': map { 'method': 'text' }", ["xps"]],
    ["'source-node': ., 'post-process': function($key, $result) { $key || ':' || $result }", ["output:xps"]],
  ])("takes %s", (options, expected) => {
    expect(run(options)).toEqual(expected);
  });

  it("gives further results by their URIs, and no empty principal one", () => {
    const options = "'initial-template': $name('split'), 'base-output-uri': 'file:///out/main.xml'";
    expect(run(options, " => map:keys()")).toEqual(["file:///out/part.xml"]);
  });

  it.each([
    ["'source-node': ., 'stylesheet-location': 'a.xsl'", "FOXT0002"],
    ["'source-node': ., 'stylesheet-params': map { 'p': 1 }", "FOXT0002"],
    ["'source-node': 1", "XPTY0004"],
    ["'source-node': ., 'xslt-version': 4.0", "FOXT0001"],
    ["'initial-template': $name('none')", "XTDE0040"],
  ])("refuses %s with %s", (options, code) => {
    expect(() => run(options)).toThrow(new RegExp(`^${code} `));
  });

  it("lets the caller catch the other stylesheet's errors, static or dynamic", async () => {
    const outer = await compile(
      sheet(`<xsl:param name="inner"/><xsl:output method="text"/>
        <xsl:template match="/" xmlns:err="http://www.w3.org/2005/xqt-errors">
          <xsl:try select="transform(map { 'stylesheet-text': $inner, 'source-node': . })?output">
            <xsl:catch select="$err:code, $err:value"/>
          </xsl:try>
        </xsl:template>`),
    );
    const caught = (body: string) =>
      outer
        .transform("<a/>", { parameters: { inner: sheet(`<xsl:template match="/">${body}</xsl:template>`) } })
        .text();
    expect([caught("{1 +}"), caught("{error(QName('urn:e', 'e:own'), 'no', 7)}")]).toEqual(["err:XPST0003", "e:own 7"]);
  });

  it("compiles a stylesheet once, until one of its modules changes", () => {
    const module = (word: string) => sheet(`<xsl:template name="xsl:initial-template">${word}</xsl:template>`);
    const folder = temporaryFolder({
      "a.xsl": sheet(`<xsl:import href="b.xsl" use-when="trace(true(), 'compiling')"/>`),
      "b.xsl": module("tea"),
    });
    const messages: string[] = [];
    const options = {
      variables: { uri: pathToFileURL(join(folder, "a.xsl")).href },
      onMessage: (text: string) => messages.push(text),
    };
    const word = () => evaluate("string(transform(map { 'stylesheet-location': $uri })?output)", undefined, options)[0];
    expect([word(), word(), messages.length]).toEqual(["tea", "tea", 1]);
    writeFiles(folder, { "b.xsl": module("jam") });
    expect([word(), messages.length]).toEqual(["jam", 2]);
  });
});
