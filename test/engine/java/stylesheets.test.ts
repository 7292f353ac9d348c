import { describe, expect, it } from "vitest";
import { sitemap, temporaryFolder, testSite } from "../../support/site.js";

const NAMESPACES = `xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema"
  xmlns:j="http://xml.apache.org/xalan/java" xmlns:lang="xalan://java.lang" xmlns:date="xalan://java.util.Date"
  xmlns:math="java:java.lang.Math" xmlns:int="java:java.lang.Integer" xmlns:str="java:java.lang.String"
  xmlns:map="java:java.util.HashMap?void=this" xmlns:own="urn:own" xmlns:x="http://xml.apache.org/xalan"`;

/** A site whose every page is the text that `body` writes. */
function siteWith(body: string, { declarations = "", version = "1.0", files = {} } = {}) {
  const type = version === "1.0" ? "xalan" : "saxon";
  return testSite({
    "sitemap.xmap": sitemap(`<map:match pattern="*"><map:generate src="data.xml"/>
      <map:transform src="page.xsl" type="${type}"/><map:serialize type="text"/></map:match>`),
    "data.xml": "<data><w>oar</w><w>mast</w><w>oar</w></data>",
    "page.xsl": `<xsl:stylesheet version="${version}" ${NAMESPACES}>${declarations}
      <xsl:template match="/"><out>${body}</out></xsl:template></xsl:stylesheet>`,
    ...files,
  });
}

const lines = (...expressions: string[]) =>
  expressions
    .map((each) => `<xsl:value-of select="${each.replaceAll("<", "&lt;")}"/><xsl:text>&#10;</xsl:text>`)
    .join("");

async function linesOf(body: string, options = {}) {
  const { text, status } = await (await siteWith(body, options)).get("/page");
  expect(status).toBe(200);
  return text.split("\n").slice(0, -1);
}

/** What Xalan 2.7 gives. */
const AS_XALAN = [
  ["j:java.lang.Math.rint(2.5)", "2"],
  ["j:java.lang.Math.round(0.5)", "1"],
  ["j:java.lang.Math.toDegrees(1)", "57.29577951308232"],
  ["j:java.lang.Integer.toHexString(-1)", "ffffffff"],
  ["j:java.lang.Long.toHexString(-1)", "ffffffffffffffff"],
  ["j:java.lang.Integer.toString(255, 16)", "ff"],
  ["j:java.lang.Integer.decode('0x1F') + 1", "32"],
  ["j:java.lang.Integer.new('12') * 2", "24"],
  ["j:java.lang.Double.toString(10000000)", "1.0E7"],
  ["j:java.lang.Double.toString(0.00012)", "1.2E-4"],
  ["j:java.lang.Float.toString(0.1)", "0.1"],
  ["j:java.lang.Double.parseDouble(' 1.5e2d ')", "150"],
  ["j:java.lang.Boolean.parseBoolean('TRUE')", "true"],
  ["not(j:java.lang.Boolean.new('no'))", "true"],
  ["j:java.lang.Character.isLetter('é')", "true"],
  ["j:java.lang.Character.toUpperCase('a')", "A"],
  ["j:java.lang.String.valueOf(3)", "3.0"],
  ["j:java.lang.String.valueOf('abc')", "abc"],
  ["j:java.lang.String.valueOf(true())", "true"],
  ["j:compareTo('apple', 'apricot')", "-2"],
  ["j:equalsIgnoreCase('STRASSE', 'straße')", "false"],
  ["j:indexOf('abc', 98)", "1"],
  ["j:charAt('abc', 1)", "b"],
  ["j:replaceAll('abc', '', '-')", "-a-b-c-"],
  ["j:replaceAll('2004-02', '(?<y>\\d+)-(\\d+)', '$2/${y}$10\\$')", "02/200420040$"],
  ["j:replaceAll('aXb', '(?i)x', '_')", "a_b"],
  ["j:replaceAll('aab', '(a++)(b)', '$2$1')", "baa"],
  ["j:matches('ab', 'a|ab')", "true"],
  ["j:java.lang.String.new(j:getBytes('é', 'UTF-8'), 'ISO-8859-1')", "Ã©"],
  ["j:java.util.Arrays.toString(j:split('a,,b,,', ','))", "[a, , b]"],
  ["j:java.util.Arrays.toString(j:split('a,b,c', ',', 2))", "[a, b,c]"],
  ["j:java.util.Arrays.toString(j:split('abc', ''))", "[a, b, c]"],
  ["j:java.lang.String.format('%-3s|%3S|%2$.1s', j:split('a,bc', ','))", "a  | BC|b"],
  ["j:toString(j:setScale(j:java.math.BigDecimal.new('2.345'), 2, 6))", "2.34"],
  ["j:toString(j:java.math.BigDecimal.new(0.1))", "0.1000000000000000055511151231257827021181583404541015625"],
  ["j:toString(j:stripTrailingZeros(j:java.math.BigDecimal.new('1200.00')))", "1.2E+3"],
  ["j:toString(j:pow(j:java.math.BigInteger.new('2'), 70))", "1180591620717411303424"],
  ["j:nextInt(j:java.util.Random.new(42), 100)", "30"],
  ["j:nextInt(j:java.util.Random.new(42))", "-1170105035"],
  ["j:nextDouble(j:java.util.Random.new(7))", "0.7306990420600421"],
  ["j:java.util.UUID.nameUUIDFromBytes(j:getBytes('folio'))", "a9bb4df9-36aa-3dd6-83f7-730de678596f"],
  ["j:java.net.URLEncoder.encode('日本 €', 'Shift_JIS')", "%93%FA%96%7B+%3F"],
  ["j:java.net.URLDecoder.decode('%E9+x', 'ISO-8859-1')", "é x"],
  ["j:getFile(j:java.net.URL.new('http://Example.org:80/a/../b?q=1#top'))", "/a/../b?q=1"],
  ["j:getPort(j:java.net.URL.new('http://me@example.org:80/'))", "80"],
  ["j:java.net.URL.new(j:java.net.URL.new('http://example.org/a/b/c'), '../d?x')", "http://example.org/a/d?x"],
  ["j:resolve(j:java.net.URI.new('a/b/c.xml'), '../d.xml')", "a/d.xml"],
  ["j:getPath(j:java.net.URI.new('http://example.org/a%20b'))", "/a b"],
  ["j:toURI(j:java.io.File.new('/no/such file#1'))", "file:/no/such%20file%231"],
  ["j:getParent(j:java.io.File.new('a//b/'))", "a"],
];

/** What Java gives, though Xalan finds no such overloads. */
const AS_JAVA = [
  ["j:replace('a-b-c', '-b', '+x')", "a+x-c"],
  ["j:toString(j:add(j:java.math.BigDecimal.new('1.10'), j:java.math.BigDecimal.new('2.205')))", "3.305"],
  ["j:toString(j:divide(j:java.math.BigDecimal.new('1.00'), j:java.math.BigDecimal.new('8')))", "0.125"],
  [
    "j:java.lang.String.format('%,.2f|%05d|%x|%.2e|%(d', 1234.565, 42, 255, 9995, -3)",
    "1,234.57|00042|ff|1.00e+04|(3)",
  ],
];

describe("a stylesheet's calls of Java", () => {
  it("give what Java's classes give", async () => {
    const cases = [...AS_XALAN, ...AS_JAVA];
    const results = await linesOf(lines(...cases.map(([expression]) => expression)));
    expect(cases.map(([expression], index) => [expression, results[index]])).toEqual(cases);
  });

  it("take Xalan's forms, and say which are available", async () => {
    const declarations = `<x:component prefix="own"><x:script lang="javaclass" src="xalan://java.lang.Math"/></x:component>`;
    const available = ["lang:Math.abs", "lang:Math.nosuch", "j:org.example.Own.run", "math:abs"];
    const body = lines(
      "lang:Math.max(3, 4.5)",
      "own:sqrt(16)",
      "date:getTime(date:new(5))",
      "date:getTime() > 0",
      ...available.map((name) => `function-available('${name}')`),
    );
    expect(await linesOf(body, { declarations })).toEqual(["4.5", "4", "5", "true", "true", "false", "false", "false"]);
  });

  it("take Saxon's forms, and give typed values", async () => {
    const body = lines(
      "int:to-hex-string(255)",
      "math:abs(-2) instance of xs:integer, math:abs(-2.5) instance of xs:double, math:PI() gt 3",
      "str:split('a,b', ',')[2]",
      "date:new(1000) instance of xs:dateTime, date:getTime(xs:dateTime('1970-01-01T01:00:02+01:00'))",
      "map:size(map:clear(map:new())), empty(map:get(map:new(), 'a'))",
      "function-available('math:pow', 2), function-available('math:pow', 1)",
    );
    const expected = ["ff", "true true true", "b", "true 2000", "0 true", "true false"];
    expect(await linesOf(body, { version: "2.0" })).toEqual(expected);
  });

  it("change objects in document order, also from variables that nothing uses and from predicates", async () => {
    const declarations = `<xsl:variable name="log" select="j:java.lang.StringBuffer.new()"/>
      <xsl:template match="w"><xsl:param name="to"/>
        <xsl:variable name="unused" select="j:append($to, string(.))"/>
        <xsl:variable name="unused-tree"><xsl:value-of select="j:append($to, ';')"/></xsl:variable>
      </xsl:template>`;
    const body = `<xsl:apply-templates select="//w"><xsl:with-param name="to" select="$log"/></xsl:apply-templates>
      <xsl:variable name="seen" select="j:java.util.HashSet.new()"/>
      <xsl:variable name="data" select="/data"/>
      ${lines("$log", "count(//w[j:add($seen, string(.))])", "count(//w[. = $data/w[j:append($log, '.') != '']])", "$log")}`;
    expect(await linesOf(body, { declarations })).toEqual(["oar;mast;oar;", "2", "3", "oar;mast;oar;........."]);
  });

  it("keep a page out of the cache when they ask for random numbers", async () => {
    const { get } = await siteWith(lines("j:java.util.UUID.randomUUID()"));
    expect((await get("/page")).text).not.toBe((await get("/page")).text);
  });

  it("see a file that appears later, and none outside the site", async () => {
    const outside = temporaryFolder({ "there.txt": "x" });
    const { get, write } = await siteWith(
      lines("j:length(j:java.io.File.new('later.txt'))", `j:exists(j:java.io.File.new('${outside}/there.txt'))`),
    );
    expect((await get("/page")).text).toBe("0\nfalse\n");
    write({ "later.txt": "four" });
    expect((await get("/page")).text).toBe("4\nfalse\n");
  });

  it("fail nothing unless they are reached", async () => {
    const body = `<xsl:if test="/absent">${lines("j:org.example.Own.run()")}</xsl:if>${lines("1")}`;
    expect(await linesOf(body)).toEqual(["1"]);
  });

  it.each([
    ["j:org.example.Own.run()", "the Java class org.example.Own"],
    ["j:getClass('text')", "java.lang.String has no method getClass()"],
    ["lang:Math.constructor()", "java.lang.Math has no method constructor()"],
    ["lang:Integer.parseInt('twelve')", 'java.lang.NumberFormatException: For input string: "twelve"'],
    ["j:matches('a', '(')", "PatternSyntaxException"],
  ])("name the cause when %s fails", async (expression, cause) => {
    const { get, log } = await siteWith(lines(expression));
    expect((await get("/page")).status).toBe(500);
    expect(log.join("\n")).toContain(cause);
  });
});
