import { describe, expect, it } from "vitest";
import { bodyOf, named, read, readForXalan, rule, sheet, XSL } from "./fixtures.js";

const texts = (body) => body.map((each) => each.text ?? each.kind);
const bindings = (element) => Object.fromEntries(element.namespaces.bindings);

describe("modules", () => {
  it("ranks imports below their importer, and includes beside it", async () => {
    const { rules } = await read(sheet(`<xsl:import href="a.xsl"/><xsl:include href="b.xsl"/>${rule("main")}`), {
      "a.xsl": sheet(rule("a")),
      "b.xsl": sheet(`<xsl:import href="c.xsl"/>${rule("b")}`),
      "c.xsl": sheet(`<xsl:import href="d.xsl"/>${rule("c")}`),
      "d.xsl": sheet(rule("d")),
    });
    const ranks = rules.map(
      ({ body, lowestImported, precedence }) => `${body[0].text} ${lowestImported}-${precedence}`,
    );
    expect(ranks).toEqual(["a 0-0", "d 1-1", "c 1-2", "b 0-3", "main 0-3"]);
  });

  it("lets a higher precedence settle a conflict", async () => {
    const variable = (text) => `<xsl:variable name="v">${text}</xsl:variable>`;
    const others = { "a.xsl": sheet(variable("a") + variable("b")) };
    const { globals } = await read(sheet(`<xsl:import href="a.xsl"/>${variable("main")}`), others);
    expect(texts(named(globals, "v").body)).toEqual(["main"]);
  });

  it("reads simplified and embedded modules", async () => {
    const { rules } = await read(sheet('<xsl:import href="a.xsl"/><xsl:import href="b.xml#style"/>'), {
      "a.xsl": `<p xsl:version="2.0" ${XSL}/>`,
      "b.xml": `<doc>${sheet(rule("embedded"), "2.0", 'id="style"')}</doc>`,
    });
    expect(rules.flatMap(({ body }) => texts(body))).toEqual(["literal-element", "embedded"]);
  });

  it("leaves out what use-when excludes, even if it is missing or wrong", async () => {
    const body = `<xsl:wrong use-when="function-available('absent')"/>
      <kept xsl:use-when="function-available('concat', 2) and element-available('xsl:copy')"/>`;
    const { rules } = await read(sheet(`<xsl:include href="absent.xsl" use-when="false()"/>${rule(body)}`));
    expect(rules[0].body).toMatchObject([{ name: { local: "kept" } }]);
  });
});

describe("sequence constructors", () => {
  it("strips white space after joining the text around comments", async () => {
    const body = await bodyOf(" <xsl:text> </xsl:text> <!-- -->a<?pi?> <b/>\u00A0<b/> ");
    expect(texts(body)).toEqual([" ", " a ", "literal-element", "\u00A0", "literal-element"]);
  });

  it("heeds xml:space, but not before xsl:sort", async () => {
    const [loop] = await bodyOf('<xsl:for-each select="*" xml:space="preserve"> <xsl:sort/>  </xsl:for-each>');
    expect(loop).toMatchObject({ sorts: [{ select: { expr: { kind: "context" } } }], body: [{ text: "  " }] });
  });

  it("splits value templates at braces outside strings and comments", async () => {
    const [{ attributes }] = await bodyOf(`<a b="{{x}}{'}'}{(: } :)'y'}}}" c=""/>`);
    expect(attributes.map(({ value }) => value.map((part) => part.expr?.value ?? [part]))).toEqual([
      [["{x}"], "}", "y", ["}"]],
      [],
    ]);
  });

  it("copies the namespaces that are not excluded", async () => {
    const declared = 'xmlns:a="urn:a" xmlns:b="urn:b" xmlns:e="urn:e" extension-element-prefixes="e"';
    const [outer] = await bodyOf('<p><q xsl:exclude-result-prefixes="a"/></p>', "2.0", declared);
    expect([outer, outer.body[0]].map(bindings)).toEqual([{ a: "urn:a", b: "urn:b" }, { b: "urn:b" }]);
  });

  it("aliases namespaces, with the result prefix for Saxon and the stylesheet's for Xalan", async () => {
    const alias = '<xsl:namespace-alias stylesheet-prefix="out" result-prefix="xsl"/>';
    const text = sheet(alias + rule("<out:if/>"), "1.0", 'xmlns:out="urn:out"');
    const [[saxon], [xalan]] = [await read(text), await readForXalan(text)].map(({ rules }) => rules[0].body);
    const uri = "http://www.w3.org/1999/XSL/Transform";
    expect([saxon.name, bindings(saxon)]).toMatchObject([{ lexical: "xsl:if", uri }, { xsl: uri }]);
    expect([xalan.name, bindings(xalan)]).toMatchObject([{ lexical: "out:if", uri }, { out: uri }]);
  });

  it("falls back from unknown instructions, or puts off their failure", async () => {
    const content = '<xsl:new><xsl:fallback>old</xsl:fallback></xsl:new><e:new/><xsl:copy colour="red"/>';
    expect(await bodyOf(content, "9.0", 'xmlns:e="urn:e" extension-element-prefixes="e"')).toMatchObject([
      { kind: "block", body: [{ body: [{ text: "old" }] }] },
      { kind: "error", code: "XTDE1450" },
      { kind: "copy" },
    ]);
  });

  it("reads exsl:document as a result document", async () => {
    const declared = 'xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl"';
    expect(await bodyOf('<exsl:document href="a.txt" method="text"/>', "1.0", declared)).toMatchObject([
      { kind: "result-document", href: ["a.txt"], parameters: new Map([["method", ["text"]]]) },
    ]);
  });
});

describe("declarations", () => {
  it("merges outputs and expands their character maps", async () => {
    const { outputs } = await read(
      sheet(`<xsl:output indent="yes" cdata-section-elements="a"/>
        <xsl:output method="html" cdata-section-elements="b" use-character-maps="outer"/>
        <xsl:character-map name="outer" use-character-maps="inner">
          <xsl:output-character character="x" string="outer"/>
        </xsl:character-map>
        <xsl:character-map name="inner">
          <xsl:output-character character="x" string="inner"/><xsl:output-character character="y" string="inner"/>
        </xsl:character-map>`),
    );
    const output = named(outputs, "");
    expect(output).toMatchObject({
      indent: true,
      method: "html",
      cdataSectionElements: [{ local: "a" }, { local: "b" }],
    });
    expect(Object.fromEntries(output.characterMap)).toEqual({ x: "outer", y: "inner" });
  });

  it("orders space rules by precedence, then by how specific they are", async () => {
    const { spaceRules } = await read(
      sheet('<xsl:import href="a.xsl"/><xsl:preserve-space elements="pre"/><xsl:strip-space elements="*"/>'),
      { "a.xsl": sheet('<xsl:preserve-space elements="p"/>') },
    );
    expect(spaceRules.map(({ test, strip }) => `${test.local ?? "*"} ${strip}`)).toEqual([
      "pre false",
      "* true",
      "p false",
    ]);
  });

  it("lets a key name a saxon:collation", async () => {
    const { keys } = await read(
      sheet(`<xsl:key name="k" match="a" use="." collation="english"/>
        <saxon:collation xmlns:saxon="http://saxon.sf.net/" name="english" lang="en" strength="primary"/>`),
    );
    expect(named(keys, "k")[0].collation).toBe("http://saxon.sf.net/collation?lang=en;strength=primary");
  });
});
