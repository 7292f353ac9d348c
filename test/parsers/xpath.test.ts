import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, it } from "vitest";
import { STANDARD, XALAN } from "../../src/engine/dialect.js";
import { XmlNode } from "../../dist/engine/xml/node.js";
import { parseXml } from "../../dist/engine/xml/parse.js";
import { serializeXml } from "../../dist/engine/xml/serialize/index.js";
import { toTree } from "../../dist/engine/xml/xml.js";
import { coreFunctions } from "../../dist/engine/xpath/functions/index.js";
import { compileXPath } from "../../dist/engine/xpath/index.js";
import { compileStylesheet } from "../../dist/engine/xslt/compiler.js";
import { extensionFunctions } from "../../dist/engine/xslt/extensions/index.js";
import { xsltFunctions } from "../../dist/engine/xslt/functions.js";
import { loadModules } from "../../dist/engine/xslt/modules.js";
import { ImagoError } from "../../dist/base/errors.js";
import { XPATH_2 } from "../engine/xslt/differential/expressions.js";
import { expressions } from "./expressions.js";
import { damaged, escaped, kind, oneOf, rearranged, sample, sentences } from "./inputs.js";
import { expectResultsOrCodedErrors } from "./outcomes.js";

const fixture = (name: string) => readFileSync(new URL(`../engine/xslt/differential/${name}`, import.meta.url), "utf8");
const SOURCE = parseXml(fixture("source.xml"), { uri: "file:///source.xml" });
const VERSIONS = oneOf("1.0  2.0");
const PREFIXES = extensionFunctions.map(({ namespace }, index) => `xmlns:e${index}="${namespace}"`).join(" ");

function missing(uri: string): never {
  throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
}

async function transform(text: string) {
  const host = {
    document: missing,
    text: missing,
    collection: missing,
    message() {},
    resultDocument() {},
    clockRead() {},
  };
  const files = new Map(Object.entries({ "file:///main.xsl": text, "file:///imported.xsl": fixture("imported.xsl") }));
  const open = (uri: string) => ({
    uri,
    tree: async () => parseXml(files.get(uri) ?? missing(uri), { uri, positions: true }),
  });
  const dialect = text.includes('version="2.0"') ? STANDARD : XALAN;
  const compiled = compileStylesheet(await loadModules("file:///main.xsl", open), { host, dialect });
  serializeXml(
    toTree((out) => compiled.transform(SOURCE, out, { parameters: new Map(), host })),
    {},
  );
}

function run([declarations, version]: [string, string]) {
  return transform(`<xsl:stylesheet version="${version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" ${PREFIXES}>${declarations}</xsl:stylesheet>`);
}

/** Puts a text, as an attribute's value, in the place of each `§`. */
function placed(texts: fc.Arbitrary<string>, places: string) {
  const filled = fc
    .tuple(texts, oneOf(places))
    .map(([text, place]) => place.replaceAll("§", () => `"${escaped(text)}"`));
  return fc.tuple(filled, VERSIONS);
}

const inTemplate = ([body, version]: [string, string]) =>
  run([`<xsl:template match="/*"><r>${body}</r></xsl:template>`, version]);

describe("a result or a coded error comes of any", () => {
  it("XPath expression", async () => {
    const book = compileXPath("(//book)[2]")(new XmlNode(SOURCE))[0];
    const inputs = sample(fc.tuple(expressions({ "": coreFunctions.functions }), VERSIONS), 2000);
    await expectResultsOrCodedErrors(inputs, ([text, mode]) => compileXPath(text, { mode })(book).map(String));
  });

  it("expression in an instruction", async () => {
    const extensions = extensionFunctions.map(({ functions }, index) => [`e${index}:`, functions]);
    const places = `<xsl:value-of select=§/>  <xsl:value-of select=§/>  <xsl:copy-of select=§/>  <xsl:if test=§>a</xsl:if>
      <xsl:for-each select=§><xsl:sort select=§/><xsl:copy/></xsl:for-each>  <xsl:number value=§ format="i"/>
      <xsl:for-each-group select="*" group-by=§>a</xsl:for-each-group>  <xsl:apply-templates select=§ mode="m"/>
      <xsl:variable name="v" select=§/><a b="{$v}"><xsl:copy-of select="$v[1]"/></a>`;
    const texts = expressions({ "": xsltFunctions, ...Object.fromEntries(extensions) });
    await expectResultsOrCodedErrors(sample(placed(texts, places), 800), inTemplate);
  });

  it("match pattern", async () => {
    const grammar = {
      ...XPATH_2,
      node: kind(`*  book  shelf  xs:*  *:title  @*  @id  node()  text()  comment()  processing-instruction('a')  child::book
        attribute::node()  element(book)  attribute(id)  document-node(element(library))  self::a  .  ..`),
      step: kind(
        "«node»",
        "«node»  «node»[«place»]  «node»[«boolean»][«place»]  «node»[«number»]  «node»[current()/@id]",
      ),
      path: kind(
        "«step»  /  id('b1')  key('k', 'b2')",
        "«step»  /«step»  //«step»  «path»/«step»  «path»//«step»  «path» | «path»",
      ),
    };
    const all = `<xsl:key name="k" match="*" use="@id"/><xsl:template match="/"><xsl:for-each select="//node() | //@*">`;
    const end = "</xsl:for-each></xsl:template>";
    const places = `${all}<xsl:apply-templates select="." mode="m"/>${end}<xsl:template match=§ mode="m">a</xsl:template>
      ${all}<xsl:number count=§ level="any"/><xsl:number from=§ level="multiple"/>${end}
      ${all}<xsl:value-of select="key('j', 'a')"/>${end}<xsl:key name="j" match=§ use="'a'"/>
      ${all}<xsl:for-each-group select="*" group-starting-with=§>a</xsl:for-each-group>${end}`;
    await expectResultsOrCodedErrors(sample(placed(damaged(sentences(grammar, "«path»")), places), 500), run);
  });

  it("attribute value template", async () => {
    const piece = kind(
      `a  xs:a  xmlns  xml  yes  text  1  {{  }}  {'}'}  {"{"}  {1 (: } :)}  {«string»}  {«number»}  {«nodes»}`,
      "«piece»  «piece»«piece»",
    );
    const places = `<a b=§/>  <xsl:element name=§/>  <xsl:element name="p:a" namespace=§/>  <xsl:attribute name=§/>
      <xsl:processing-instruction name=§/>  <xsl:namespace name=§>u</xsl:namespace>  <xsl:value-of select="*" separator=§/>
      <xsl:number value="1234" format=§ lang=§ grouping-separator=§ grouping-size="2"/>  <xsl:number grouping-separator="," grouping-size=§/>
      <xsl:for-each select="*"><xsl:sort lang=§/></xsl:for-each>  <xsl:for-each select="*"><xsl:sort collation=§/></xsl:for-each>
      <xsl:analyze-string select="." regex=§><xsl:matching-substring/></xsl:analyze-string>`;
    const texts = damaged(sentences({ ...XPATH_2, piece }, "«piece»"));
    await expectResultsOrCodedErrors(sample(placed(texts, places), 600), inTemplate);
  });

  it("rearranged stylesheet", async () => {
    const stylesheets = ["groups-2", "reports-1", "rules-1", "trees-2"].map((name) =>
      rearranged(fixture(`${name}.xsl`)),
    );
    await expectResultsOrCodedErrors(sample(fc.oneof(...stylesheets), 200), transform);
  });
});
