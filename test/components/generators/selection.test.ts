import { expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

it("keeps request text in an xpath parameter a value", async () => {
  const select = (pattern: string, xpath: string) => `<map:match pattern="${pattern}">
    <map:generate type="html" src="a.html"><map:parameter name="xpath" value="${xpath}"/></map:generate>
    <map:serialize type="text"/></map:match>`;
  const { get } = await testSite({
    "sitemap.xmap": sitemap(select("id/*", "//p[@id='{1}']") + select("tag/*", "//{1}[1]")),
    "a.html": `<p id="a">one</p><p id="it's">two</p>`,
  });
  expect((await get("/id/a")).text).toBe("one");
  expect((await get("/id/it's")).text).toBe("two");
  expect((await get(`/id/${encodeURIComponent("x' or '1'='1")}`)).text).toBe("");
  expect((await get("/tag/p")).text).toBe("one");
  expect((await get("/tag/p|*")).status).toBe(400);
});
