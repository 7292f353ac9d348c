import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { browserPage, chromiumPath } from "../support/browser.js";
import { serving } from "../support/cli.js";
import { lacks } from "../support/needs.js";
import { sitemap, stylesheet, temporaryFolder } from "../support/site.js";

const TOKEN = "a-token-for-tests";
const BEARER = { authorization: `Bearer ${TOKEN}` };
const FORM = { "content-type": "application/x-www-form-urlencoded" };

const FILES = {
  "a.xml": "<p>red</p>",
  "spin.xsl": stylesheet(`<xsl:template match="/"><xsl:call-template name="spin"/></xsl:template>
    <xsl:template name="spin"><xsl:param name="n" select="60"/><xsl:if test="$n">
      <xsl:for-each select="/ | /p">
        <xsl:call-template name="spin"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
      </xsl:for-each>
    </xsl:if></xsl:template>`),
  "sitemap.xmap": sitemap(`
    <map:match pattern="spin"><map:generate src="a.xml"/><map:transform src="spin.xsl"/><map:serialize/></map:match>
    <map:match pattern="*.xml"><map:generate src="{1}.xml"/><map:serialize type="xml"/></map:match>
    <map:match pattern="*.html"><map:generate src="cocoon:/{1}.xml"/><map:serialize/></map:match>`),
};

async function server(token = TOKEN, ...args: string[]) {
  vi.stubEnv("IMAGO_TOKEN", token);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { get, log, port } = await serving(temporaryFolder(FILES), ...args);
  return {
    get,
    log,
    origin: `http://127.0.0.1:${port}`,
    post: (path: string, headers: object, body = "") =>
      get(path, { method: "POST", headers: { ...FORM, ...headers } }, body),
    status: async () => JSON.parse((await get("/_imago/status.json", { headers: BEARER })).text),
  };
}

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
      pipelines: [{ place: expect.stringMatching(/^sitemap.xmap:5:/), slowestPath: "/a.xml", runs: 1 }],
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

describe.skipIf(lacks("Chromium", chromiumPath))("the status page", () => {
  it("signs in by its form, draws a URL and clears the cache", async () => {
    const { get, origin, status } = await server();
    await get("/a.html");
    const page = await browserPage();
    await page.goto(`${origin}/_imago/status`);
    const submit = async (field: string, value: string) => {
      await page.getByLabel(field, { exact: true }).fill(value);
      await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
    };
    await submit("Token", "wrong");
    expect(await page.getByRole("alert").textContent()).toContain("not the token");
    await submit("Token", TOKEN);
    await submit("URL", "/a.html");
    expect(await page.locator("svg .step .label").allTextContents()).toEqual([
      "generate",
      "serialize",
      "generate",
      "serialize",
    ]);
    await submit("URL", "/<b>&");
    expect(await page.locator("svg .error").textContent()).toContain('"<b>&"');
    await page.getByRole("button", { name: "Clear the cache" }).click();
    await page.getByText("The cache was cleared.").waitFor();
    expect((await status()).cache.entries).toBe(0);
  });

  it("opens from the printed link, also on another site, and drops the token from the address", async () => {
    const { log, origin } = await server("");
    const printed = () => /http:\S+token=[\w-]+/.exec(log.join("\n"))?.[0];
    await expect.poll(printed).toBeDefined();
    const viewer = createServer((_request, response) =>
      response.setHeader("content-type", "text/html").end(`<a href="${printed()}">status</a>`),
    );
    onTestFinished(() => void viewer.close());
    await once(viewer.listen(0, "127.0.0.1"), "listening");
    const page = await browserPage();
    await page.goto(`http://localhost:${viewer.address().port}/`);
    await page.getByRole("link").click();
    await page.getByText("Slowest pipelines").waitFor();
    expect(page.url()).toBe(`${origin}/_imago/status`);
  });
});
