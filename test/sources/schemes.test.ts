import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../support/site.js";

const siteFrom = (src: string) =>
  testSite({
    "sitemap.xmap": sitemap(`<map:generate src="${src}"/><map:transform src="a.xsl"/><map:serialize type="text"/>`),
    "a.xsl": stylesheet(
      `<xsl:template match="/"><a><xsl:value-of select="concat(count(//node()), name(*))"/></a></xsl:template>`,
    ),
  });

it.each([
  ["empty:", "0"],
  ["empty:page", "1page"],
])("generates from %s", async (src, text) => {
  expect((await (await siteFrom(src)).get("/")).text).toBe(text);
});

it.each([
  ["empty:a b='c'", /IMAGO_BAD_SOURCE .* element name/],
  ["resource://org/apache/a.xsl", /IMAGO_UNSUPPORTED .* resource: sources.* Copy the file/],
  ["xmldb:exist:///db/a", /IMAGO_UNSUPPORTED .* xmldb: sources.* XML database/],
  ["odd:a", /IMAGO_UNSUPPORTED .* odd: sources/],
])("says what is wrong with %s", async (src, message) => {
  const { get, log } = await siteFrom(src);
  expect((await get("/")).status).toBe(500);
  expect(log.join()).toMatch(message);
});
