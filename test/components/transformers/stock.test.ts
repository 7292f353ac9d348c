import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

const XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"';
const SOURCE = 'xmlns:s="http://apache.org/cocoon/source/1.0"';
const XS = 'xmlns:xs="http://www.w3.org/2001/XMLSchema"';
const match = (pattern, steps) => `<map:match pattern="${pattern}">${steps}<map:serialize type="xml"/></map:match>`;
const through = (steps, files, options = {}) =>
  testSite({ "sitemap.xmap": sitemap(match("*", `<map:generate src="{1}.xml"/>${steps}`)), ...files }, options);
const insert = (file, path, fragment, more = "") =>
  `<s:insert ${SOURCE}><s:source>${file}</s:source><s:path>${path}</s:path>${more}<s:fragment>${fragment}</s:fragment></s:insert>`;
const post = (body) => ({ method: "POST", headers: { "content-type": "text/xml" }, body });
const WRITE = '<map:transform type="write-source"/>';

it("includes by element() with a base inside the site, and names a loop", async () => {
  const { get, log } = await through('<map:transform type="xinclude"/>', {
    "page.xml": `<p ${XI}><xi:include href="part.xml" xpointer="element(a/2)"/></p>`,
    "part.xml": '<r><s xml:id="a"><one/><two/></s></r>',
    "loop.xml": `<p ${XI}><xi:include href="loop.xml"/></p>`,
  });
  expect((await get("/page")).text).toContain('<two xml:base="context:/part.xml"/>');
  expect((await get("/loop")).status).toBe(500);
  expect(log.join()).toContain("context:/loop.xml → context:/loop.xml");
});

it("obeys a stylesheet's instructions for a posted document, but not the client's own", async () => {
  const { get, folder } = await testSite({
    "sitemap.xmap": sitemap(
      match("body", '<map:generate type="stream"/>') +
        match(
          "save",
          `<map:aggregate element="all"><map:part src="cocoon:/body"/></map:aggregate><map:transform src="save.xsl"/>${WRITE}`,
        ),
    ),
    "save.xsl": stylesheet(
      `<xsl:template match="/">${insert("notes.xml", "notes", '<xsl:copy-of select="all/*"/>')}</xsl:template>`,
    ),
  });
  expect((await get("/save", post("<note>tea</note>"))).text).toContain("success");
  expect((await get("/save", post(`<xi:include ${XI} href="save.xsl"/>`))).status).toBe(400);
  expect(readFileSync(join(folder, "notes.xml"), "utf8")).toMatch(/<notes><note[^>]*>tea<\/note><\/notes>/);
});

it("loses none of many inserts at once", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `n${index}`);
  const pages = Object.fromEntries(names.map((name) => [`${name}.xml`, insert("out/list.xml", "list", `<${name}/>`)]));
  const { get, folder } = await through(WRITE, pages, { workers: 3 });
  await Promise.all(names.map((name) => get(`/${name}`)));
  expect(readFileSync(join(folder, "out/list.xml"), "utf8").match(/<n\d+/g)).toHaveLength(12);
  expect(readdirSync(join(folder, "out"))).toEqual(["list.xml"]);
});

it("makes missing steps, reinserts content, and writes no private file", async () => {
  const { get, folder } = await through(WRITE, {
    "make.xml": insert("doc.xml", "doc/part[@id='a b']", "<old>text</old>"),
    "swap.xml": insert("doc.xml", "doc/part", "<new/>", "<s:replace>old</s:replace><s:reinsert>new</s:reinsert>"),
    "private.xml": insert("WEB-INF/doc.xml", "doc", "<a/>"),
  });
  await get("/make");
  await get("/swap");
  expect(readFileSync(join(folder, "doc.xml"), "utf8")).toMatch(/<doc><part id="a b"><new[^>]*>text<\/new><\/part>/);
  expect((await get("/private")).status).toBe(404);
  expect(readdirSync(folder)).not.toContain("WEB-INF");
});

it("sees an edit to a file that a schema includes", async () => {
  const part = (type) => `<xs:schema ${XS}><xs:element name="n" type="xs:${type}"/></xs:schema>`;
  const { get, write } = await through('<map:transform type="validate" src="main.xsd"/>', {
    "main.xsd": `<xs:schema ${XS}><xs:include schemaLocation="my parts/n.xsd"/></xs:schema>`,
    "my parts/n.xsd": part("string"),
    "page.xml": "<n>many</n>",
  });
  expect((await get("/page")).status).toBe(200);
  write({ "my parts/n.xsd": part("integer") });
  expect((await get("/page")).status).toBe(500);
});

it("keeps the declarations of a file that it inserts into", async () => {
  const doctype = '<!DOCTYPE list [<!ENTITY é "$1"><!ATTLIST item id ID #IMPLIED>]>';
  const { get, folder } = await through('<map:transform type="write-source"/>', {
    "list.xml": `${doctype}<list/>`,
    "page.xml": `<s:insert xmlns:s="http://apache.org/cocoon/source/1.0">
      <s:source>list.xml</s:source><s:path>list</s:path><s:fragment><item/></s:fragment></s:insert>`,
  });
  await get("/page");
  expect(readFileSync(join(folder, "list.xml"), "utf8")).toContain(`${doctype}\n<list><item`);
});

it("validates whatever is within Imago's limits, and gives no verdict where libxml2 gives up", async () => {
  const nested = (depth) => "<a>".repeat(depth) + "</a>".repeat(depth);
  const validating = `<map:generate src="{2}.xml"/><map:transform type="validate" src="a.{1}"/>`;
  const { get, log } = await testSite(
    {
      "sitemap.xmap": sitemap(match("*/*", validating)),
      "a.xsd": `<xs:schema ${XS} xmlns:c="urn:café"><xs:element name="a"/></xs:schema>`,
      "a.rng": `<grammar xmlns="http://relaxng.org/ns/structure/1.0"><start><ref name="a"/></start>
        <define name="a"><element><choice><name>a</name><name ns="urn:café">b</name></choice>
          <mixed><zeroOrMore><ref name="a"/></zeroOrMore></mixed></element></define></grammar>`,
      "deep.xml": nested(1000),
      "deeper.xml": nested(2100),
      "long.xml": `<a>${"x".repeat(10_100_000)}</a>`,
      "named.xml": '<a><b xmlns="urn:café"/></a>',
      "wrong.xml": '<c xmlns="urn:café"/>',
    },
    { limits: { "document-depth": 3000 } },
  );
  for (const language of ["xsd", "rng"]) {
    for (const name of ["deep", "long", "named"]) expect((await get(`/${language}/${name}`)).status, name).toBe(200);
    log.length = 0;
    await get(`/${language}/wrong`);
    await get(`/${language}/deeper`);
    expect(log.join()).toMatch(/wrong.xml.*does not fit.*deeper.xml.*too deeply for the validator/s);
  }
});

it("keeps one page with links to its neighbours, and strips namespaces", async () => {
  const { get } = await through(
    `<map:transform type="paginate" src="sheet.xml"><map:parameter name="page" value="2"/></map:transform>
     <map:transform type="encodeURL"/><map:transform type="strip-namespaces"/>`,
    {
      "sheet.xml":
        '<pagesheet><rules><count type="element" name="i" num="2"/><link type="unit" num="1"/></rules></pagesheet>',
      "list(2).xml": "<l><i>a</i><i>b</i><i>c</i></l>",
    },
  );
  expect((await get("/list(2)")).text).toContain(
    '<l><i>c</i><page current="2" total="2" current-uri="/list(2)" clean-uri="/list"><link type="prev" uri="/list(1)" page="1"/></page></l>',
  );
});

it("refuses a posted query, and gives a posted include its fallback", async () => {
  const pipelines = ["sql", "xinclude"].map((type) =>
    match(type, `<map:generate type="stream"/><map:transform type="${type}"/>`),
  );
  const { get } = await testSite({ "sitemap.xmap": sitemap(pipelines.join("")), "part.xml": "<part/>" });
  const query = '<execute-query xmlns="http://apache.org/cocoon/SQL/2.0"><query>select 1</query></execute-query>';
  const include = `<p><xi:include ${XI} href="part.xml"><xi:fallback>none</xi:fallback></xi:include></p>`;
  expect((await get("/sql", post(query))).status).toBe(400);
  expect((await get("/xinclude", post(include))).text).toContain("<p>none</p>");
});
