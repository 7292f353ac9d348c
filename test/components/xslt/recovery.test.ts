import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../../support/site.js";

it("keeps the guard and the cache informed of what xsl:try and xsl:evaluate read", async () => {
  const outside = pathToFileURL(temporaryFolder({ "secret.xml": "<a>secret</a>" }));
  const { get, write, log } = await testSite({
    "sitemap.xmap": sitemap(`<map:match pattern="*"><map:generate src="doc.xml"/>
      <map:transform src="a.xsl"><map:parameter name="name" value="{1}"/></map:transform>
      <map:serialize type="text"/></map:match>`),
    "doc.xml": "<doc/>",
    "good.xml": "<a>first</a>",
    "broken.xml": "<a>",
    "a.xsl": stylesheet(
      `<xsl:param name="name"/>
      <xsl:template match="/">
        <xsl:message select="'rendering', $name"/>
        <xsl:try>
          <xsl:evaluate xpath="'string(doc($uri))'">
            <xsl:with-param name="uri" select="if ($name = 'outside') then '${String(outside)}/secret.xml' else $name || '.xml'"/>
          </xsl:evaluate>
          <xsl:catch errors="*:FODC0002">sorry</xsl:catch>
        </xsl:try>
      </xsl:template>`,
      "3.0",
    ),
  });
  const texts = async (...names) => {
    const pages = [];
    for (const name of names) pages.push((await get(`/${name}`)).text);
    return pages;
  };
  const renderings = (name) => log.filter((line) => line.includes(`rendering ${name}`)).length;

  expect(await texts("good", "good", "broken", "broken")).toEqual(["first", "first", "sorry", "sorry"]);
  expect([renderings("good"), renderings("broken")]).toEqual([1, 2]);
  expect(await texts("absent", "outside")).toEqual(["sorry", "sorry"]);
  expect(log.join("\n")).toMatch(/broken\.xml/);
  write({ "good.xml": "<a>second</a>", "absent.xml": "<a>here</a>" });
  expect(await texts("good", "absent")).toEqual(["second", "here"]);
});
