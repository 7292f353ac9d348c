import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

it("hides white space in element content from Saxon's dialect, and not from Xalan's", async () => {
  const { get } = await testSite({
    "sitemap.xmap": sitemap(
      ["saxon", "xalan"]
        .map(
          (type) => `<map:match pattern="${type}">
            <map:generate src="list.xml"/><map:transform type="${type}" src="text.xsl"/><map:serialize type="text"/>
          </map:match>`,
        )
        .join(""),
    ),
    "list.dtd": `<!ENTITY % phrase "#PCDATA | b"><!ELEMENT list (item+)><!ELEMENT item (%phrase;)*><!ELEMENT b ANY>`,
    "list.xml": `<!DOCTYPE list SYSTEM "list.dtd"><list> <item><b>a</b> <b>b</b></item> <item>c<b> </b>d</item> </list>`,
    "text.xsl": stylesheet(`<xsl:template match="/"><t>[<xsl:value-of select="."/>]</t></xsl:template>`),
  });
  expect((await get("/saxon")).text).toBe("[a bc d]");
  expect((await get("/xalan")).text).toBe("[ a b c d ]");
});
