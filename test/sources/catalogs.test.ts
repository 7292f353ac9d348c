import { expect, it } from "vitest";
import { imago } from "../support/cli.js";
import { sitemap, stylesheet, testSite } from "../support/site.js";

const LIBRARY = "http://library.invalid";
const catalog = (folder: string) => ({
  "WEB-INF/entities/catalog.xml": `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <rewriteURI uriStartString="${LIBRARY}/" rewritePrefix="../../${folder}/"/>
    <system systemId="urn:x:names" uri="../../${folder}/names.xsl"/>
    <uri name="urn:x:private" uri="private.xml"/></catalog>`,
});
const library = (name: string) => ({
  [`${name}/base.xsl`]: stylesheet('<xsl:import href="beside.xsl"/>', "2.0"),
  [`${name}/beside.xsl`]: stylesheet(`<xsl:variable name="imported" select="'${name}'"/>`, "2.0"),
  [`${name}/names.xsl`]: stylesheet(`<xsl:variable name="included" select="'${name}'"/>`, "2.0"),
  [`${name}/a.xml`]: `<a>${name}</a>`,
  [`${name}/a.txt`]: name,
});
const shows = (select: string, declarations = "") =>
  stylesheet(`${declarations}<xsl:template match="/"><a><xsl:value-of select="${select}"/></a></xsl:template>`, "2.0");

const FILES = {
  ...catalog("old"),
  ...library("old"),
  ...library("new"),
  "WEB-INF/entities/private.xml": "<a>plum</a>",
  "sitemap.xmap": sitemap(`<map:match pattern="*">
    <map:generate src="empty:a"/><map:transform type="saxon" src="{1}.xsl"/><map:serialize type="text"/></map:match>`),
  "all.xsl": shows(
    `$imported, $included, document('${LIBRARY}/a.xml'), doc('${LIBRARY}/a.xml'), unparsed-text('${LIBRARY}/a.txt')`,
    `<xsl:import href="${LIBRARY}/base.xsl"/><xsl:include href="urn:x:names"/>`,
  ),
  "private.xsl": shows("doc-available('urn:x:private')"),
  "unknown.xsl": shows("doc-available('bib:a'), unparsed-text-available('bib:b'), count(document('bib:c'))"),
};

it("applies catalogs to a stylesheet's modules, documents and text, and shows an edit at once", async () => {
  const { get, write, folder } = await testSite(FILES);
  expect((await get("/all")).text).toBe("old old old old old");
  write(catalog("new"));
  expect((await get("/all")).text).toBe("new new new new new");
  expect(JSON.parse(imago("check", folder, "--json").stdout).findings).toEqual([]);
});

it("guards what a catalog maps to, and takes an unknown scheme as missing with one warning", async () => {
  const { get, log } = await testSite(FILES);
  expect((await get("/private")).text).toBe("false");
  expect((await get("/unknown")).text).toBe("false false 0");
  expect(log.filter((line) => line.includes("bib:"))).toHaveLength(1);
});
