import { describe, expect, it } from "vitest";
import { ImagoError } from "../../../../src/base/errors.js";
import { XALAN } from "../../../../src/engine/dialect.js";
import { qname } from "../../../../src/engine/xml/names.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { toTree } from "../../../../src/engine/xml/xml.js";
import { untyped } from "../../../../src/engine/xpath/values/items.js";
import { compileStylesheet } from "../../../../src/engine/xslt/compiler.js";
import { loadModules, modulesFrom } from "../../../../src/engine/xslt/modules.js";
import { rule, sheet } from "../read/fixtures.js";

const NAMESPACES = 'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f"';
const module = (declarations) => sheet(declarations, "3.0", `expand-text="yes" ${NAMESPACES}`);
const variable = (name, select, more = "") => `<xsl:variable name="${name}" static="yes" select="${select}" ${more}/>`;
const parameter = (name, more = "") => `<xsl:param name="${name}" static="yes" ${more}/>`;

/** Compiles a.xsl, and tells which files were read. */
async function compile(files, { given = {}, dialect, atOnce = false } = {}) {
  const reads = [];
  const text = (uri) => {
    const name = uri.replace("file:///", "");
    reads.push(name);
    if (files[name] === undefined) throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
    return files[name];
  };
  const document = (uri) => parseXml(text(uri), { uri, positions: true });
  const open = (href, base = "file:///") => {
    const uri = new URL(href, base).href;
    return { uri, tree: async () => document(uri), treeNow: () => document(uri) };
  };
  const host = { document, text };
  const modules = atOnce
    ? modulesFrom(new XmlNode(document("file:///a.xsl")), document)
    : await loadModules("a.xsl", open);
  const staticParameters = new Map(Object.entries(given).map(([name, value]) => [qname(name), value]));
  const stylesheet = compileStylesheet(modules, { host, dialect, staticParameters });
  const run = (parameters = new Map()) =>
    toTree((out) => stylesheet.transform(parseXml("<doc/>"), out, { parameters, host })).stringValue(0);
  return { stylesheet, run, reads };
}

const textOf = async (declarations, options?) => (await compile({ "a.xsl": module(declarations) }, options)).run();

describe("text value templates", () => {
  it.each([
    ["a{1 + 1}b{1 to 3}", "a2b1 2 3"],
    ["{{{'}'}}}", "{}}"],
    ["a{}b{ (: nothing (: at all :) :) }c", "abc"],
    ["<xsl:text> {1} </xsl:text>", " 1 "],
    ['<a xsl:expand-text="no">{1}<b xsl:expand-text="true">{2}</b></a>', "{1}2"],
    ['<xsl:variable name="v" as="text()">a{1}b</xsl:variable>{$v}', "a1b"],
    ['<xsl:sequence><xsl:variable name="v" select="1"/>{$v}</xsl:sequence>', "1"],
  ])("%s gives %s", async (body, expected) => {
    expect(await textOf(rule(body))).toBe(expected);
  });
});

describe("static variables", () => {
  it("are seen by later static expressions, and by the templates", async () => {
    const body = '<a xsl:use-when="$b = 3">{$a}{$Q{}b}</a><a xsl:use-when="$b != 3">{$absent}</a>';
    expect(await textOf(variable("a", "2") + variable("b", "$a + 1") + rule(body))).toBe("23");
  });

  it("take a caller's value when compiled, converted to their type, and none when run", async () => {
    const declarations = parameter("n", 'as="xs:integer" select="1"') + rule("{$n instance of xs:integer} {$n}");
    const { stylesheet, run } = await compile({ "a.xsl": module(declarations) }, { given: { n: [untyped("07")] } });
    expect(run(new Map([["n", "9"]]))).toBe("true 7");
    expect(stylesheet.parameterNames).toEqual([]);
    expect(stylesheet.staticParameterNames).toEqual([qname("n")]);
  });

  it("can hold nodes, maps and functions", async () => {
    const given = { node: [new XmlNode(parseXml("<a>given</a>"))] };
    const declarations = parameter("node") + variable("m", "map { 'f': upper-case#1 }");
    const body = `<a xsl:use-when="$m?f($node) = 'GIVEN'">{$m?f($node)}</a>`;
    expect(await textOf(declarations + rule(body), { given })).toBe("GIVEN");
  });

  it("keep the value of the importing module in what it imports", async () => {
    const { run } = await compile({
      "a.xsl": module(`${parameter("p", 'select="1"')}<xsl:import href="b.xsl"/>`),
      "b.xsl": module(parameter("p", 'select="2"') + rule('<a xsl:use-when="$p = 1">{$p}</a>')),
    });
    expect(run()).toBe("1");
  });

  it("cannot change after an import has used them", async () => {
    const files = {
      "a.xsl": module(`<xsl:import href="b.xsl"/>${variable("v", "1")}`),
      "b.xsl": module(variable("v", "2")),
    };
    await expect(compile(files)).rejects.toThrow(/XTSE3450 .*b\.xsl/);
  });

  it("read documents and text through the host", async () => {
    const declarations = variable("v", "string(doc('c.xml')), unparsed-text('c.txt')") + rule("{$v}");
    const { run, reads } = await compile({ "a.xsl": module(declarations), "c.xml": "<c>x</c>", "c.txt": "y" });
    expect(run()).toBe("x y");
    expect(reads).toEqual(["a.xsl", "c.xml", "c.txt"]);
  });

  it.each([
    ["XPST0008", rule('<a xsl:use-when="$late"/>') + variable("late", "1")],
    ["XPST0008", `<xsl:variable name="plain" select="1"/>${variable("v", "$plain")}`],
    ["XPST0017", `<xsl:function name="f:f"/>${variable("v", "f:f()")}`],
    ["XPDY0002", variable("v", ".")],
    ["XTDE0050", parameter("p", 'required="yes"')],
    ["XTTE0570", variable("v", "'a'", 'as="xs:integer"')],
    ["XTSE0010", '<xsl:variable name="v" static="yes">1</xsl:variable>'],
    ["XTSE0020", variable("v", "1", 'visibility="public"')],
    ["XTSE0090", rule(variable("v", "1"))],
  ])("%s is raised for %s", async (code, declarations) => {
    await expect(textOf(declarations)).rejects.toThrow(code);
  });
});

describe("rules that XSLT 3.0 added", () => {
  it.each([
    ["XPST0008", '<xsl:variable name="v" select="function() { $v }"/>'],
    ["XTDE1162", rule('<xsl:variable name="t" as="text()">b.xml</xsl:variable>{document($t)}')],
  ])("%s is raised for %s", async (code, declarations) => {
    await expect(textOf(declarations)).rejects.toThrow(code);
  });

  it("looks an unparsed entity up in the document that is given", async () => {
    const { run } = await compile({
      "a.xsl": module(rule("{unparsed-entity-uri('e', doc('b.xml'))} [{unparsed-entity-uri('e')}]")),
      "b.xml": '<!DOCTYPE b [<!NOTATION n SYSTEM "n"><!ENTITY e SYSTEM "e.png" NDATA n>]><b/>',
    });
    expect(run()).toMatch(/e\.png \[\]$/);
  });

  it("takes the default mode for rules and for xsl:apply-templates", async () => {
    const rules = `<xsl:template match="/"><a xsl:default-mode="Q{urn:m}m"><xsl:apply-templates/></a></xsl:template>
      <xsl:template match="doc" default-mode="m:m" xmlns:m="urn:m">named</xsl:template>
      <xsl:template match="doc">unnamed</xsl:template>`;
    expect(await textOf(rules)).toBe("named");
  });
});

describe("shadow attributes", () => {
  it.each([
    ['<xsl:value-of select="0" _select="{$n} + 1"/>', "3"],
    ['<xsl:value-of _select="1, 2" _separator="{$n, $n}"/>', "12 22"],
    ['<xsl:if test="1" _expand-text="{$n = 1}">{$n}</xsl:if>', "{$n}"],
    ['<xsl:value-of _use-when="{$n} = 1" _select="{error()}"/>', ""],
    ['<xsl:variable name="a" as="element()"><a _b="{$n}"/></xsl:variable>{$a/@_b}', "2"],
  ])("%s gives %s", async (body, expected) => {
    expect(await textOf(variable("n", "2") + rule(body))).toBe(expected);
  });
});

describe("modules that depend on static expressions", () => {
  const files = {
    "a.xsl": module(`<xsl:include href="settings.xsl"/><xsl:include _href="{$skin}.xsl"/>
      <xsl:import href="broken.xsl" use-when="$skin = 'none'"/>`),
    "settings.xsl": module(parameter("skin", `select="'light'"`)),
    "light.xsl": module(rule("light")),
    "dark.xsl": module(rule("dark")),
    "loop.xsl": module('<xsl:include href="a.xsl"/>'),
    "broken.xsl": "<",
  };

  it.each([false, true])("are read only if they are used (without waiting: %s)", async (atOnce) => {
    const { run, reads } = await compile(files, { given: { skin: ["dark"] }, atOnce });
    expect(run()).toBe("dark");
    expect(reads).toEqual(["a.xsl", "settings.xsl", "dark.xsl"]);
  });

  it.each([
    ["absent", "XTSE0165"],
    ["loop", "XTSE0180"],
  ])("fail at the include if one is %s", async (skin, code) => {
    await expect(compile(files, { given: { skin: [skin] } })).rejects.toThrow(code);
  });
});

describe("what the processor says of itself", () => {
  it.each([
    ["system-property('xsl:version')", "3.0", "1.0"],
    ["system-property('xsl:xpath-version')", "3.1", ""],
    ["element-available('xsl:iterate')", "true", "false"],
    ["element-available('xsl:key')", "true", "false"],
    ["element-available('xsl:import-schema')", "false", "false"],
    ["function-available('head')", "true", "false"],
  ])("%s is %s, and for Xalan %s", async (select, standard, xalan) => {
    const files = { "a.xsl": sheet(rule(`<xsl:value-of select="${select}"/>`), "1.0") };
    expect((await compile(files)).run()).toBe(standard);
    expect((await compile(files, { dialect: XALAN })).run()).toBe(xalan);
  });

  it("lists its properties", async () => {
    const select = "available-system-properties()[system-property(string(.)) = 'Imago']";
    expect(await textOf(rule(`{${select}}`))).toBe("xsl:vendor xsl:product-name");
  });
});
