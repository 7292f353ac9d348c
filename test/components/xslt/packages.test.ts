import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

const library = (text: string) =>
  `<xsl:package name="urn:words" version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
    <xsl:variable name="word" select="'${text}'" visibility="public"/></xsl:package>`;
const using = (name: string) =>
  stylesheet(
    `<xsl:use-package name="${name}"/><xsl:template match="/"><xsl:value-of select="$word"/></xsl:template>`,
    "3.0",
  );
const catalog = (uri: string) =>
  `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><uri name="urn:words" uri="${uri}"/></catalog>`;

it("finds a site's packages by file name or in its catalog, and sees each edit", async () => {
  const site = await testSite({
    "sitemap.xmap": sitemap(`<map:match pattern="*.txt"><map:generate src="doc.xml"/>
      <map:transform src="{1}.xsl"/><map:serialize type="text"/></map:match>`),
    "doc.xml": "<doc/>",
    "WEB-INF/entities/catalog.xml": catalog("../../lib/a.xsl"),
    "lib/a.xsl": library("first"),
    "lib/b.xsl": library("second"),
    "relative.xsl": using("lib/b.xsl"),
    "mapped.xsl": using("urn:words"),
    "unknown.xsl": using("urn:others"),
  });
  expect((await site.get("/relative.txt")).text).toBe("second");
  expect((await site.get("/mapped.txt")).text).toBe("first");
  site.write({ "lib/a.xsl": library("edited") });
  expect((await site.get("/mapped.txt")).text).toBe("edited");
  site.write({ "WEB-INF/entities/catalog.xml": catalog("../../lib/b.xsl") });
  expect((await site.get("/mapped.txt")).text).toBe("second");
  expect((await site.get("/unknown.txt")).status).toBe(500);
  expect(site.log.join("\n")).toContain('XTSE3000 the package "urn:others" is not known');
});
