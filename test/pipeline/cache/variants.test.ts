import { describe, expect, it } from "vitest";
import { sitemap } from "../../support/site.js";
import { AS_TEXT, cachingSite, generate, HIT, match, parameter, ROUTES, transform } from "./fixture.js";

const GREETING = { "a.xml": "<p><user/></p>" };
const USERS = ["ann", "bob", "cy"];
const as = (user: string) => ({ cookie: `user=${user}` });

describe("request values", () => {
  it.each(["/cookie/a", "/via/cookie/a", "/page/outer"])("give each user of %s their own page", async (url) => {
    const { visit } = await cachingSite({ ...GREETING, "outer.xml": '<include href="cocoon:/cookie/a"/>' });
    expect((await visit(url))[0]).toBe("nobody");
    for (const user of USERS) expect((await visit(url, as(user)))[0]).toBe(user);
    for (const user of USERS) expect(await visit(url, as(user))).toEqual([user, HIT]);
    expect(await visit(url)).toEqual(["nobody", HIT]);
  });

  it("keep an empty parameter apart from an absent one", async () => {
    const { get } = await cachingSite(GREETING);
    expect((await get("/asked/a")).text).toBe("nobody");
    expect((await get("/asked/a?user=")).text).toBe("");
    expect((await get("/asked/a?user=null")).text).toBe("null");
  });

  it("count when they come from a posted form", async () => {
    const { get } = await cachingSite(GREETING);
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    await get("/asked/a");
    for (const user of USERS) {
      expect((await get("/asked/a", { method: "POST", headers, body: `user=${user}` })).text).toBe(user);
    }
    expect((await get("/asked/a")).text).toBe("nobody");
  });

  it("do not split the cache when nothing reads them", async () => {
    const { visit } = await cachingSite(GREETING);
    await visit("/asked/a?user=ann");
    expect(await visit("/asked/a?utm_source=mail&user=ann", as("bob"))).toEqual(["ann", HIT]);
    await visit("/cookie/a", as("ann"));
    expect(await visit("/cookie/a?user=bob", { cookie: "seen=1; user=ann" })).toEqual(["ann", HIT]);
  });

  it("count when only the sitemap behind a cocoon: source reads them", async () => {
    const { get } = await cachingSite({
      "sitemap.xmap": sitemap(ROUTES + match("chosen", generate("{request-param:name}.xml") + AS_TEXT)),
      "red.xml": "<p>red</p>",
      "tan.xml": "<p>tan</p>",
    });
    for (const name of ["red", "tan", "red"]) expect((await get(`/via/chosen?name=${name}`)).text).toBe(name);
  });

  it("count when one value decides whether another is read", async () => {
    const { get } = await cachingSite({
      ...GREETING,
      "sitemap.xmap": sitemap(ROUTES + match("chosen", generate("cocoon:/{request-param:how}/a") + AS_TEXT)),
    });
    for (const user of [...USERS, ...USERS]) {
      expect((await get("/via/chosen?how=page", { headers: as(user) })).text).toBe("nobody");
      expect((await get("/via/chosen?how=cookie", { headers: as(user) })).text).toBe(user);
    }
  });

  it("count from the moment that an edit makes the page read them", async () => {
    const { get, write } = await cachingSite({ ...GREETING, "outer.xml": "<p>all</p>" });
    for (const user of USERS) expect((await get("/page/outer", { headers: as(user) })).text).toBe("all");
    write({ "outer.xml": '<include href="cocoon:/cookie/a"/>' });
    for (const user of USERS) expect((await get("/page/outer", { headers: as(user) })).text).toBe(user);
  });

  it("choose among the trees before an uncacheable stage", async () => {
    const steps = `${transform("xslt", parameter("use-cookies", "true"))}<map:transform type="log"/>`;
    const { get, runs } = await cachingSite({
      ...GREETING,
      "sitemap.xmap": sitemap(match("a", generate("a.xml") + steps + AS_TEXT)),
    });
    for (const user of [...USERS, ...USERS]) expect((await get("/a", { headers: as(user) })).text).toBe(user);
    expect(runs("xslt")).toBe(USERS.length);
  });

  it("leave no variant stale after an edit", async () => {
    const { get, write } = await cachingSite(GREETING);
    for (const user of USERS) await get("/cookie/a", { headers: as(user) });
    write({ "a.xml": "<p>Dear <user/></p>" });
    for (const user of USERS) expect((await get("/cookie/a", { headers: as(user) })).text).toBe(`Dear ${user}`);
  });
});

describe("pipelines with the same stages", () => {
  it("keep their own media type, status, serializer and parameters", async () => {
    const stages = (user: string) => generate("a.xml") + transform("xslt", parameter("user", user));
    const routes = [
      match("text", stages("ann") + AS_TEXT),
      match("csv", `${stages("ann")}<map:serialize type="text" mime-type="text/csv"/>`),
      match("gone", `${stages("ann")}<map:serialize type="text" status-code="410"/>`),
      match("xml", `${stages("ann")}<map:serialize type="xml"/>`),
      match("bob", stages("bob") + AS_TEXT),
      match("read/*", '<map:read src="a.xml" mime-type="text/{1}"/>'),
    ];
    const { get } = await cachingSite({ ...GREETING, "sitemap.xmap": sitemap(routes.join("")) });
    for (const [url, status, type, text] of [1, 2].flatMap(() => [
      ["/text", 200, "text/plain", /^ann$/],
      ["/csv", 200, "text/csv", /^ann$/],
      ["/gone", 410, "text/plain", /^ann$/],
      ["/xml", 200, "text/xml", /<p>ann<\/p>/],
      ["/bob", 200, "text/plain", /^bob$/],
      ["/read/css", 200, "text/css", /<user/],
      ["/read/csv", 200, "text/csv", /<user/],
    ])) {
      const headers = { "content-type": expect.stringContaining(type) };
      expect(await get(url)).toMatchObject({ status, headers, text: expect.stringMatching(text) });
    }
  });

  it("read their own files in sibling sitemaps", async () => {
    const mounted = sitemap(match("a", generate("cocoon:/b") + AS_TEXT) + match("b", generate("b.xml") + AS_TEXT));
    const { get } = await cachingSite({
      "sitemap.xmap": sitemap(match("*/*", '<map:mount src="{1}/" uri-prefix="{1}"/>')),
      "red/sitemap.xmap": mounted,
      "red/b.xml": "<p>red</p>",
      "tan/sitemap.xmap": mounted,
      "tan/b.xml": "<p>tan</p>",
    });
    for (const name of ["red", "tan", "red"]) expect((await get(`/${name}/a`)).text).toBe(name);
  });

  it("follow an edit to a component's declaration", async () => {
    const declaring = (encoding: string) =>
      sitemap(
        match("a", generate("a.xml") + AS_TEXT),
        `<map:serializers><map:serializer name="text" src="org.apache.cocoon.serialization.TextSerializer">
          <encoding>${encoding}</encoding>
        </map:serializer></map:serializers>`,
      );
    const { get, write } = await cachingSite({ "sitemap.xmap": declaring("UTF-8"), "a.xml": "<p>é</p>" });
    expect([...(await get("/a")).bytes]).toEqual([0xc3, 0xa9]);
    write({ "sitemap.xmap": declaring("ISO-8859-1") });
    expect([...(await get("/a")).bytes]).toEqual([0xe9]);
  });
});
