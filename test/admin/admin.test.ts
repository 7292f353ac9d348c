import { describe, expect, it } from "vitest";
import { BEARER, server, TOKEN } from "./admin-server.js";

describe("/_imago", () => {
  it("opens only health to those without the token, and lets nothing be stored", async () => {
    const { get, post, log } = await server(TOKEN, "--base-path", "/shop");
    const unstored = { "cache-control": "no-store", "cache-status": "imago; fwd=bypass" };
    for (const home of ["/_imago", "/shop/_imago"]) {
      expect(await get(`${home}/health`)).toMatchObject({ status: 200, text: "ok\n", headers: unstored });
      for (const path of ["", "/", "/status", "/status.json", "/metrics", "/no/such", "/status?token=wrong"]) {
        for (const headers of [{}, { authorization: `Bearer ${TOKEN}x` }]) {
          expect(await get(home + path, { headers }), path).toMatchObject({
            status: 401,
            headers: { ...unstored, "www-authenticate": expect.stringMatching(/^Bearer /) },
          });
        }
      }
      expect((await post(`${home}/cache/clear`, {})).status).toBe(401);
      expect(await get(`${home}/no/such`, { headers: BEARER })).toMatchObject({ status: 404, headers: unstored });
      const link = await get(`${home}/status?token=${TOKEN}`);
      expect(link).toMatchObject({ status: 303, headers: { location: `${home}/status` } });
      expect(link.headers["set-cookie"][0]).toContain(`Path=${home}; HttpOnly; SameSite=Strict`);
      expect(link.headers["set-cookie"][0]).not.toContain(TOKEN);
    }
    expect(log.join("\n")).not.toContain(TOKEN);
  });

  it("gives its figures as JSON and as Prometheus text, explains a URL and clears the cache", async () => {
    const { get, post, status } = await server();
    await get("/a.xml");
    await get("/a.xml");
    const json = await get("/_imago/status", { headers: { ...BEARER, accept: "application/json" } });
    expect(JSON.parse(json.text)).toMatchObject({
      cache: { hits: 1, misses: 1, hitRate: 0.5, entries: 1 },
      pipelines: [{ place: expect.stringMatching(/^sitemap.xmap:10:/), slowestPath: "/a.xml", runs: 1 }],
    });
    const { text } = await get("/_imago/metrics", { headers: BEARER });
    expect(text).toContain('imago_cache_lookups_total{result="hit"} 1\n');
    expect(text).toContain('imago_pool_uses_total{kind="generator",name="file"} 1\n');
    const account = JSON.parse((await post("/_imago/explain", BEARER, "url=a.html")).text);
    expect(account).toMatchObject({ status: 200, files: expect.arrayContaining(["a.xml"]) });
    expect(account.rows[1]).toMatchObject({ label: "match", subject: "*.html", note: '{1} = "a"' });
    expect((await post("/_imago/cache/clear", BEARER)).status).toBe(204);
    expect((await status()).cache.entries).toBe(0);
  });

  it("explains a path or a whole address, and follows its redirects as far as the site goes", async () => {
    const { post, origin } = await server(TOKEN, "--base-path", "/shop");
    const explain = async (url: string) =>
      JSON.parse((await post("/_imago/explain", BEARER, `url=${encodeURIComponent(url)}`)).text);
    for (const typed of [
      "old",
      " /shop/old ",
      `${origin}/shop/old#x`,
      `${origin.slice(7)}/old`,
      "http://a.test:81/old",
    ]) {
      expect(await explain(typed), typed).toMatchObject({
        url: "/shop/old",
        redirects: ["/shop/moved", "/shop/a.html"],
        status: 200,
        files: expect.arrayContaining(["a.xml"]),
      });
    }
    const { rows } = await explain("http://a.test:81/moved");
    expect(rows.find(({ kind }) => kind === "redirect").subject).toBe("http://a.test:81/shop/a.html#top");
    expect(await explain(`${origin}/shop`)).toMatchObject({ url: "/shop", redirects: ["/shop/"] });
    expect(await explain("é b.html")).toMatchObject({ url: "/shop/%C3%A9%20b.html", status: 200 });
    const unfollowed = { away: "http://elsewhere.invalid/a.html", root: "/a.html", loop: "/shop/loop" };
    for (const [typed, location] of Object.entries(unfollowed)) {
      expect(await explain(typed)).toMatchObject({ status: 302, redirects: [], location });
    }
  });

  it("takes a session's POST only from its own origin and with its form token", async () => {
    const { get, post, status, origin } = await server();
    const cookie = (await post("/_imago/sign-in", {}, `token=${TOKEN}`)).headers["set-cookie"][0].split(";")[0];
    const page = await get("/_imago/status", { headers: { cookie } });
    expect(page.headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    const form = `url=/a.xml&form-token=${/name="form-token" value="(.*?)"/.exec(page.text)?.[1]}`;
    for (const path of ["/_imago/explain", "/_imago/cache/clear"]) {
      expect((await get(`${path}?${form}`, { headers: { cookie } })).status).toBe(405);
      expect((await post(path, { cookie, origin }, "url=/a.xml")).status).toBe(403);
      expect((await post(path, { cookie, origin: "http://127.0.0.1:1" }, form)).status).toBe(403);
      expect((await post(path, { cookie, "sec-fetch-site": "same-site" }, form)).status).toBe(403);
    }
    expect((await status()).pipelines).toEqual([]);
    expect((await post("/_imago/explain", { cookie, origin }, form)).status).toBe(200);
    expect((await post("/_imago/sign-out", { cookie, origin: "http://127.0.0.1:1" }, form)).status).toBe(403);
    await post("/_imago/sign-out", { cookie, origin }, form);
    expect((await get("/_imago/status", { headers: { cookie } })).status).toBe(401);
  });

  it("renders while the site's thread is busy, and keeps the counts of a thread that has ended", async () => {
    const { get, status } = await server(TOKEN, "--workers", "1", "--timeout", "5");
    await get("/_imago/status", { headers: BEARER });
    const endless = get("/spin");
    await expect.poll(async () => (await status()).threads.running).toBe(1);
    expect((await get("/_imago/status", { headers: BEARER })).text).toContain("<strong>1<small> running");
    expect((await endless).status).toBe(503);
    const { pools, pipelines } = await status();
    expect(pools).toContainEqual(expect.objectContaining({ name: "file", size: 0, inUse: 0, uses: 1 }));
    expect(pipelines).toMatchObject([{ slowestPath: "/spin", failures: 1 }]);
  });
});
