import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { stylesheet } from "../../../support/site.js";
import { AS_TEXT, match, parameter, people, peopleSite } from "./fixture.js";

const MANUAL = readFileSync(new URL("../../../../docs/record-pages.md", import.meta.url), "utf8");
const [SITEMAP, ...SHOWN] = [...MANUAL.matchAll(/```xml\n(.*?)\n```/gs)].map(([, xml]) => xml);
const FROM_REQUEST = ["page", "size", "position"].map((name) => parameter(name, `{request-param:${name}}`)).join("");

/** A site that gives the values of an XPath in what a generator makes of `records:/` and the path. */
function showing(type: string, select: string) {
  const steps = `<map:generate type="${type}" src="records:/{1}">${FROM_REQUEST}</map:generate><map:transform src="a.xsl"/>`;
  return peopleSite(match("**", steps + AS_TEXT), {
    "a.xsl": stylesheet(`<xsl:template match="/*"><xsl:value-of select="${select}"/></xsl:template>`, "2.0"),
  });
}

it("gives the XML that the manual shows for its sitemap", async () => {
  const { get } = await peopleSite("", { "sitemap.xmap": SITEMAP });
  for (const [at, url] of ["/people?page=2", "/people/bo", "/search?q=malhotra"].entries()) {
    const literals = SHOWN[at].replace(/\n */g, "").split("…");
    const pattern = literals.map((literal) => literal.replace(/[.?]/g, "\\$&")).join(".+");
    expect((await get(url)).text).toMatch(new RegExp(pattern));
  }
  expect((await get("/person?id=al")).text).toContain("Al Smit");
});

it("pages through a collection, and leads back from beyond its end", async () => {
  const { get } = await showing("records", "previous/@page, '[', record/@id, ']', next/@page");
  const urls = ["people", "people/", "people?size=1&page=2", "people?size=2", "people?size=2&page=9"];
  const texts = await Promise.all(urls.map(async (url) => (await get(`/${url}`)).text));
  expect(texts).toEqual(["[ al bo cy ]", "[ al bo cy ]", "1 [ bo ] 3", "[ al bo ] 2", "2 [ ]"]);
});

it.each(["records", "search"])("bounds the size of a page of %s, and blames the client for a bad one", async (type) => {
  const { get, load } = await showing(type, "@size, count(record | hit)");
  await load("many", people(Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`p${at}`, "Smit"]))));
  expect((await get("/many?q=smit&size=999999")).text).toBe("1000 1000");
  expect((await get("/many?q=smit&size=1000&page=999999999999999")).text).toBe("1000 0");
  for (const bad of ["0", "-1", "1.5", "x", "1e3", "9".repeat(400), "%00"]) {
    for (const name of ["page", "size"]) expect((await get(`/many?q=smit&${name}=${bad}`)).status, bad).toBe(400);
  }
  for (const missing of ["nobody", "no%20name"]) expect((await get(`/${missing}?q=smit`)).status).toBe(404);
});

it("gives a record by id or position, with the siblings in its own parent", async () => {
  const { get, load } = await showing(
    "records",
    "previous/@id, '[', @id, @offset, @length, ']', next/@id, (parent | root)/*/@n",
  );
  const xml = '<r n="top"><g n="one"><p id="a"/><p id="b"/></g><g n="two"><p id="c"/></g></r>';
  await load("groups", xml, { record: "/r/g/p" });
  expect((await get("/groups/a")).text).toBe("[ a 0 3 ] b one top");
  expect((await get("/groups?position=2")).text).toBe("a [ b 1 3 ] one top");
  expect((await get("/groups/c")).text).toBe("[ c 2 3 ] two top");
  for (const url of ["/groups/d", "/groups?position=0", "/groups?position=4", "/"]) {
    expect((await get(url)).status, url).toBe(404);
  }
});

it("searches one collection or all, and keeps what was typed as text", async () => {
  const { get, load } = await showing("search", "@query, @total, hit/@src");
  await load("guests", people({ "x/y": "Di Malhotra" }));
  expect((await get("/guests?q=malhotra")).text).toBe("malhotra 1 records:/guests/x%2Fy");
  const all = (await get("/?q=malhotra")).text.split(" ");
  expect(all.sort()).toEqual(["2", "malhotra", "records:/guests/x%2Fy", "records:/people/cy"]);
  expect((await get("/people?q=%22%3Csmit%00(")).text).toBe('"<smit ( 1 records:/people/al');
  expect((await get("/people")).text).toBe(" 0");
});

it.each(["records", "search"])("says what the %s generator takes as its src", async (type) => {
  const { get, log } = await peopleSite(match("a", `<map:generate type="${type}" src="a.xml"/>${AS_TEXT}`), {
    "a.xml": "<a/>",
  });
  expect((await get("/a")).status).toBe(500);
  expect(log.join()).toMatch(/generator takes .*records:\/NAME.*, not "a.xml"/);
});
