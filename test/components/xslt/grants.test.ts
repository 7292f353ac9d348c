import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

it("shows a site's stylesheet no environment, and reads nothing that a request's XML names", async () => {
  const page = (select: string) =>
    stylesheet(
      `<xsl:param name="xml"/><xsl:template match="/"><p><xsl:value-of select="${select}"/></p></xsl:template>`,
      "3.0",
    );
  const site = await testSite({
    "sitemap.xmap": sitemap(`<map:match pattern="*.txt"><map:generate src="doc.xml"/>
      <map:transform src="{1}.xsl"><map:parameter name="use-request-parameters" value="true"/></map:transform>
      <map:serialize type="text"/></map:match>`),
    "doc.xml": "<doc/>",
    "private.ent": "kept inside",
    "environment.xsl": page("count((available-environment-variables(), environment-variable('PATH')))"),
    "parse.xsl": page("parse-xml($xml)"),
  });
  const parsed = (xml: string) => site.get(`/parse.txt?xml=${encodeURIComponent(xml)}`);
  expect((await site.get("/environment.txt")).text).toBe("0");
  expect((await parsed('<!DOCTYPE a [<!ENTITY e "inner">]><a>&e;</a>')).text).toBe("inner");
  const refused = await parsed('<!DOCTYPE a [<!ENTITY e SYSTEM "private.ent">]><a>&e;</a>');
  expect(refused.status).toBe(500);
  expect(refused.text).not.toContain("kept inside");
  expect(site.log.join("\n")).toContain("FODC0006");
});
