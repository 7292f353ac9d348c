import { expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";

const Q = '<xsl:value-of select="$q"/>';
const TEAS = "select name from (select 'green tea' as name, 1 as id union select 'secret', 2)";

const querying = (rest: string) =>
  stylesheet(`<xsl:param name="q"/><xsl:template match="/">
    <page><execute-query xmlns="http://apache.org/cocoon/SQL/2.0"><query>${TEAS} ${rest}</query></execute-query></page>
  </xsl:template>`);

it("refuses request text that a stylesheet copies into a query, unless it is a value there", async () => {
  const { get } = await testSite({
    "cocoon.xconf":
      '<cocoon><datasources><jdbc name="db"><dburl>jdbc:sqlite:site.db</dburl></jdbc></datasources></cocoon>',
    "sitemap.xmap": sitemap(`<map:match pattern="*">
      <map:generate src="page.xml"/>
      <map:transform src="{1}.xsl"><map:parameter name="q" value="{request-param:q}"/></map:transform>
      <map:transform type="sql"><map:parameter name="use-connection" value="db"/></map:transform>
      <map:serialize type="text"/>
    </map:match>`),
    "page.xml": "<page/>",
    "quoted.xsl": querying(`where name = '${Q}'`),
    "lower.xsl": querying(`where name = '<xsl:value-of select="lower-case($q)"/>'`),
    "bare.xsl": querying(`where id in (${Q})`),
    "ordered.xsl": querying(`order by ${Q} limit 1`),
    "escaped.xsl": querying(`where name = '<escape-string>${Q}</escape-string>'`),
  });
  const page = async (name: string, q: string) => {
    const { status, text } = await get(`/${name}?${new URLSearchParams({ q })}`);
    return status === 200 ? text.trim() : status;
  };
  expect(await page("quoted", "green tea")).toBe("green tea");
  expect(await page("bare", "1, 3")).toBe("green tea");
  expect(await page("ordered", "id desc")).toBe("secret");
  for (const q of ["x' or '1'='1", "'", "name from"]) expect(await page("escaped", q)).toBe("");
  expect(await page("quoted", "x' or '1'='1")).toBe(400);
  expect(await page("lower", "X' OR 1 --")).toBe(400);
  expect(await page("bare", "1) or (1")).toBe(400);
});
