import { describe, expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

const PIPELINE = ["xslt", "xalan", "saxon", "saxonjs"]
  .map(
    (type) => `<map:match pattern="${type}">
      <map:generate src="doc.xml"/><map:transform type="${type}" src="page.xsl"/><map:serialize type="text"/>
    </map:match>`,
  )
  .join("");

function siteWith(select, version) {
  const page = stylesheet(`<xsl:template match="/"><xsl:value-of select="${select}"/></xsl:template>`, version);
  return testSite({ "sitemap.xmap": sitemap(PIPELINE), "doc.xml": "<doc>3000000</doc>", "page.xsl": page });
}

describe("the choice of engine", () => {
  it("runs one stylesheet as Xalan or as Saxon, by the transformer's type", async () => {
    const site = await siteWith("doc * 1", "1.0");
    expect([(await site.get("/xslt")).text, (await site.get("/saxon")).text]).toEqual(["3000000", "3.0E6"]);
  });

  it("keeps a stylesheet that only says 2.0 on Xalan where the sitemap names Xalan", async () => {
    const site = await siteWith("doc * 1", "2.0");
    expect([(await site.get("/xalan")).text, (await site.get("/xslt")).text]).toEqual(["3000000", "3.0E6"]);
  });

  it("runs what only Saxon can run as Saxon, even where the sitemap names Xalan", async () => {
    const site = await siteWith("upper-case(string(doc * 1))", "2.0");
    expect((await site.get("/xalan")).text).toBe("3.0E6");
  });

  it("compiles XSLT 3.0 under any version, and uses SaxonJS only by name", async () => {
    const site = await siteWith("doc || ' ' || system-property('xsl:product-name')", "2.0");
    expect((await site.get("/xslt")).text).toBe("3000000 Imago");
    expect((await site.get("/saxonjs")).text).toMatch(/ Saxon-?JS$/);
  });
});
