import { once } from "node:events";
import { cpSync, rmSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { keeperOf, PEOPLE, people } from "../../records/pages/fixture.js";
import { sharedPostgres } from "../../records/postgres/database.js";
import { serving } from "../../../support/cli.js";
import { lacks } from "../../../support/needs.js";
import { initdb } from "../../../support/postgres.js";
import { redisServer, startRedis } from "../../../support/redis.js";
import { type Files, sitemap, stylesheet, temporaryFolder, writeFiles } from "../../../support/site.js";
import {
  AS_TEXT,
  BYPASS,
  colourStylesheet,
  generate,
  HIT,
  MISS,
  match,
  parameter,
  STALE,
  xconf,
} from "../../../pipeline/cache/fixture.js";
import { cluster, SOON } from "./fixture.js";

const LONG_AGO = new Date("2020-02-02T00:00:00Z");
const XML = '<map:serialize type="xml"/>';
const only = (steps: string, components = "") => ({ "sitemap.xmap": sitemap(match("**", steps), components) });

describe.skipIf(lacks("Redis", redisServer))("the shared cache", () => {
  let redis;
  beforeAll(async () => {
    redis = await startRedis("--appendonly", "no");
  });
  afterAll(() => redis.stop());

  it("serves one server's page from another, whose memory then holds it", async () => {
    const { pair, client, keys } = cluster(redis.url);
    const [a, b] = await pair({ "x.xml": "<p>a <colour/></p>" });
    const first = await a.get("/via/page/x");
    const second = await b.get("/via/page/x");
    expect([first.headers["cache-status"], second.headers["cache-status"]]).toEqual([MISS, HIT]);
    expect([second.text, second.headers.etag]).toEqual(["a red", first.headers.etag]);
    expect(b.runs("xslt")).toBe(0);
    expect(await client.ttl((await keys())[0])).toBeGreaterThan(80_000);

    await client.config("RESETSTAT");
    expect(await b.visit("/via/page/x")).toEqual(["a red", HIT]);
    expect(await client.info("commandstats")).not.toContain("mget");
    expect(b.shared()).toEqual({ state: "up", hits: 1, misses: 0, writes: 0 });

    b.write({ "colour.xsl": colourStylesheet("tan") });
    expect(await b.visit("/via/page/x")).toEqual(["a tan", STALE]);
    expect(await a.visit("/via/page/x")).toEqual(["a red", HIT]);
    a.write({ "colour.xsl": colourStylesheet("tan") });
    expect(await a.visit("/via/page/x")).toEqual(["a tan", HIT]);
  });

  it("compares files, missing files, listings, DTDs and catalogs by content", async () => {
    const catalog = (name: string) => `PUBLIC "-//X//EN" "${name}"`;
    const files = {
      "x.xml": '<!DOCTYPE p PUBLIC "-//X//EN" "x.dtd"><p>&e; <include href="more.xml"/> <list href="parts"/></p>',
      "WEB-INF/entities/catalog": catalog("one.dtd"),
      "WEB-INF/entities/one.dtd": '<!ENTITY e "one">',
      "WEB-INF/entities/two.dtd": '<!ENTITY e "two">',
      "parts/1.xml": "<p>1</p>",
    };
    const changes = [
      [{ "more.xml": "<p>more</p>" }, "one more 1"],
      [{ "parts/2.xml": "<p>2</p>" }, "one  1,2"],
      [{ "WEB-INF/entities/one.dtd": '<!ENTITY e "uno">' }, "uno  1"],
      [{ "WEB-INF/entities/catalog": catalog("two.dtd") }, "two  1"],
    ] as const;
    const [a, b] = await cluster(redis.url).pair(files);
    for (const [change, text] of changes) {
      await a.site.services.cache.clear();
      for (const name of ["more.xml", "parts/2.xml"]) rmSync(join(b.folder, name), { force: true });
      b.write(files);
      expect(await a.visit("/page/x")).toEqual(["one  1", MISS]);
      expect(await b.visit("/page/x")).toEqual(["one  1", HIT]);
      b.write(change);
      expect(await b.visit("/page/x")).toEqual([text, STALE]);
    }
  });

  it("gives each user their own variant, and keeps request values out of Redis's keys", async () => {
    const { pair, keys } = cluster(redis.url);
    const [a, b] = await pair({ "x.xml": "<p><user/></p>" });
    await a.visit("/cookie/x", { cookie: "user=annabel" });
    expect(await b.visit("/cookie/x", { cookie: "user=bob" })).toEqual(["bob", MISS]);
    expect(await b.visit("/cookie/x")).toEqual(["nobody", MISS]);
    const shared = await b.get("/cookie/x", { headers: { cookie: "user=annabel" } });
    expect(shared).toMatchObject({ text: "annabel", headers: { "cache-status": HIT, vary: "Cookie" } });
    expect(await a.visit("/cookie/x", { cookie: "user=bob" })).toEqual(["bob", HIT]);
    expect((await keys()).join()).not.toContain("annabel");
  });

  /** Two processes, each with the site in a folder of its own. */
  function servingPair(files: Files, ...flags: string[]) {
    const shared = ["--redis", redis.url, "--redis-prefix", cluster(redis.url).prefix, "--workers", "1", ...flags];
    return Promise.all(
      [files, files].map(async (each) => {
        const { get } = await serving(temporaryFolder(each), ...shared);
        const visit = async (url: string, headers = {}) => {
          const response = await get(url, { headers });
          return [response.text, response.headers["cache-status"]];
        };
        return { get, visit };
      }),
    );
  }

  it("keeps apart the pages of each host and scheme that a proxy tells of", async () => {
    const [a, b] = await servingPair(
      {
        ...only(`<map:generate type="jx" src="origin.jx"/>${AS_TEXT}`),
        "origin.jx": `<p>\${cocoon.request.scheme} \${cocoon.request.serverName}</p>`,
      },
      "--trust-proxy",
    );
    const origins = ["https a.example", "http a.example", "https b.example"];
    const forwarded = (origin: string) => {
      const [scheme, host] = origin.split(" ");
      return { host: "inner", "x-forwarded-proto": scheme, "x-forwarded-host": host };
    };
    for (const origin of origins) expect(await a.visit("/", forwarded(origin))).toEqual([origin, MISS]);
    for (const origin of origins) expect(await b.visit("/", forwarded(origin))).toEqual([origin, HIT]);
    expect(await b.visit("/", forwarded("http b.example"))).toEqual(["http b.example", MISS]);
  });

  describe.skipIf(lacks("PostgreSQL", initdb))("with records in PostgreSQL", () => {
    const { place } = sharedPostgres();

    it("gives one server the page of a record that was changed through the other", async () => {
      vi.stubEnv("IMAGO_TOKEN", "a-token-for-tests");
      onTestFinished(() => void vi.unstubAllEnvs());
      const [a, b] = await servingPair({ ...place().files, ...only(generate("records:/{1}") + AS_TEXT) });
      const headers = { authorization: "Bearer a-token-for-tests", "content-type": "application/xml" };
      const api = (method: string, path: string, xml: string) => a.get(`/_imago/api/${path}`, { method, headers }, xml);
      const { key } = JSON.parse((await api("POST", "records?record=/*/*&id=@id", people(PEOPLE))).text);
      const url = `/${key}/al`;
      expect([await a.visit(url), await b.visit(url)]).toEqual([
        ["Al Smit", MISS],
        ["Al Smit", HIT],
      ]);

      await api("PUT", `records/${key}/records/al`, '<person id="al">Alfred</person>');
      expect([await a.visit(url), await b.visit(url)]).toEqual([
        ["Alfred", STALE],
        ["Alfred", HIT],
      ]);
      await api("PUT", `records/${key}/records/al`, '<person id="al">Alice</person>');
      expect([await b.visit(url), await a.visit(url)]).toEqual([
        ["Alice", STALE],
        ["Alice", HIT],
      ]);
    });
  });

  it("shares nothing that failed, is not cacheable or is too large", async () => {
    const { server, keys } = cluster(redis.url);
    const a = await server({
      "x.xml": "<p>x</p>",
      "stop.xml": "<p><stop/></p>",
      "large.xml": `<p>${"x".repeat(5 << 20)}</p>`,
    });
    for (const url of ["/page/stop", "/plain/none", "/logged/x", "/plain/large", "/file/large.xml"]) await a.get(url);
    const { misses } = a.shared();
    expect((await a.visit("/logged/x"))[1]).not.toBe(HIT);
    expect([await keys(), a.shared().misses]).toEqual([[], misses]);
  });

  it("does not vouch for a page with a file that was edited after it was read", async () => {
    const editor = `import { writeFileSync } from "node:fs";
      export default { cacheable: true, async generate(step, context) {
        const text = await context.open("x.txt").text();
        if (text === "old") writeFileSync(new URL("x.txt", import.meta.url), "new");
        return (out) => out.element("p", {}, text);
      } };`;
    const components = '<map:generators><map:generator name="own" src="own.js"/></map:generators>';
    const files = { ...only(`<map:generate type="own"/>${AS_TEXT}`, components), "own.js": editor, "x.txt": "new" };
    const [a, b] = await cluster(redis.url).pair(files);
    a.write({ "x.txt": "old" });
    expect(await a.visit("/")).toEqual(["old", MISS]);
    expect(await b.visit("/")).toEqual(["new", MISS]);
  });

  it("compares the code of a site's own components, with what it imports", async () => {
    const files = {
      ...only(
        `<map:generate type="own"/>${AS_TEXT}`,
        '<map:generators><map:generator name="own" src="own.js"/></map:generators>',
      ),
      "own.js": `import { word } from "./word.js";
        export default { cacheable: true, generate: () => (out) => out.element("p", {}, word) };`,
      "word.js": 'export const word = "one";',
    };
    const [a, b] = await cluster(redis.url).pair(files);
    await a.visit("/");
    expect(await b.visit("/")).toEqual(["one", HIT]);
    b.write({ "word.js": 'export const word = "two";' });
    expect(await b.visit("/")).toEqual(["two", MISS]);
  });

  it("keeps apart servers whose settings differ", async () => {
    const { server } = cluster(redis.url);
    const files = { "x.xml": "<p>x</p>" };
    await (await server(files)).visit("/plain/x");
    const others = [
      [{ "cocoon.xconf": xconf("<input-modules/>") }, {}, ""],
      [{ "WEB-INF/properties/a.properties": "a=1" }, {}, ""],
      [{ "package-lock.json": "{}" }, {}, ""],
      [{}, { allowHosts: ["127.0.0.1"] }, ""],
      [{}, { basePath: "/base" }, "/base"],
    ] as const;
    for (const [more, options, base] of others) {
      const other = await server({ ...files, ...more }, options);
      expect(await other.visit(`${base}/plain/x`)).toEqual(["x", MISS]);
    }
  });

  it("shares a page that shows file times only where they agree, and dates a page by the server's own files", async () => {
    const { server } = cluster(redis.url);
    const list = match("list", `<map:generate type="directory" src="parts"/>${XML}`);
    const files = { "sitemap.xmap": sitemap(list + match("1", generate("parts/1.xml") + XML)), "parts/1.xml": "<p/>" };
    const [a, b, c] = [await server(files), await server(files), await server(files)];
    for (const { folder } of [a, b]) {
      for (const name of ["parts/1.xml", "parts"]) utimesSync(join(folder, name), LONG_AGO, LONG_AGO);
    }
    const [listing] = await a.visit("/list");
    expect(await b.visit("/list")).toEqual([listing, HIT]);
    expect(await c.visit("/list")).toEqual([expect.not.stringContaining(String(LONG_AGO.getTime())), MISS]);
    await c.visit("/1");
    expect((await a.visit("/1"))[1]).toBe(HIT);
  });

  it("keeps a page that spells out its folder from servers with another", async () => {
    const [a, b] = await cluster(redis.url).pair({
      ...only(`${generate("x.xml")}<map:transform src="x.xsl"/>${AS_TEXT}`),
      "x.xml": "<p/>",
      "x.xsl": stylesheet('<xsl:template match="/"><xsl:value-of select="base-uri()"/></xsl:template>', "2.0"),
    });
    expect(await a.visit("/")).toEqual([expect.stringContaining(a.folder), MISS]);
    expect(await b.visit("/")).toEqual([expect.stringContaining(b.folder), MISS]);
  });

  it("finds its own copy of a file outside the site, and serves none that its guard refuses", async () => {
    const { server } = cluster(redis.url);
    const beside = (allowed: boolean) => {
      const top = temporaryFolder({ "common/x.ent": "outside", "common/y.txt": "outside" });
      writeFiles(join(top, "site"), only('<map:read src="../common/{1}"/>'));
      return server({}, { folder: join(top, "site"), allowPaths: allowed ? [join(top, "common")] : [] });
    };
    const [a, b, barred] = [await beside(true), await beside(true), await beside(false)];
    for (const url of ["/x.ent", "/y.txt"]) {
      await a.visit(url);
      expect(await b.visit(url)).toEqual(["outside", HIT]);
      expect((await barred.get(url)).status).toBe(404);
    }
  });

  it("compares records with the server's own store, even one that began as a copy", async () => {
    const { server } = cluster(redis.url);
    const routes = match("all", `<map:generate type="records" src="records:/people"/>${AS_TEXT}`);
    const files = { "sitemap.xmap": sitemap(routes + match("*", generate("records:/people/{1}") + AS_TEXT)) };
    const [a, b] = [await server(files, { state: undefined }), await server(files, { state: undefined })];
    await keeperOf(a.folder).load("people", people(PEOPLE));
    cpSync(join(a.folder, ".imago"), join(b.folder, ".imago"), { recursive: true });
    const expectShared = async (url: string) => {
      const [text] = await a.visit(url);
      expect(await b.visit(url)).toEqual([text, HIT]);
    };
    for (const url of ["/all", "/al"]) await expectShared(url);
    await keeperOf(a.folder).rename("al", "Alfred");
    await keeperOf(b.folder).rename("al", "Alice");
    for (const url of ["/all", "/al"]) {
      expect(await a.visit(url)).toEqual([expect.stringContaining("Alfred"), STALE]);
      expect(await b.visit(url)).toEqual([expect.stringContaining("Alice"), STALE]);
    }
    await expectShared("/bo");
  });

  it("asks a remote source whether it has changed, and stores no password of one", async () => {
    let version = "1";
    const remote = createServer((_request, response) => response.setHeader("etag", `"${version}"`).end(version));
    await once(remote.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void remote.close());
    const host = `127.0.0.1:${remote.address().port}`;
    const { server, keys } = cluster(redis.url);
    const routes =
      match("secret", `<map:read src="http://me:secret@${host}/"/>`) +
      match("*", `<map:read src="http://${host}/{1}"/>`);
    const open = () => server({ "sitemap.xmap": sitemap(routes) }, { allowHosts: [host] });
    const [a, b] = [await open(), await open()];
    expect([await a.visit("/secret"), await keys()]).toEqual([["1", MISS], []]);
    for (const url of ["/x", "/y"]) await a.visit(url);
    expect(await b.visit("/x")).toEqual(["1", HIT]);
    version = "2";
    expect(await b.visit("/y")).toEqual(["2", MISS]);
  });

  it("shares the page of an expires pipeline until it lapses, and none of a noncaching one", async () => {
    const steps = `${generate("x.xml")}<map:transform type="log"/>${AS_TEXT}`;
    const pipelines = sitemap(match("never", steps)).replace(
      "<map:pipeline>",
      `<map:pipeline type="expires">${parameter("cache-expires", "3")}${match("kept", steps)}</map:pipeline>
      <map:pipeline type="noncaching">`,
    );
    const { pair, keys } = cluster(redis.url);
    const [a, b] = await pair({ "sitemap.xmap": pipelines, "x.xml": "<p>x</p>" });
    await a.visit("/kept");
    expect(await b.visit("/kept")).toEqual(["x", HIT]);
    expect(await a.visit("/never")).toEqual(["x", BYPASS]);
    await expect.poll(keys, SOON).toEqual([]);
    expect((await b.visit("/kept"))[1]).toContain(STALE);
  });

  it("takes a corrupt or foreign value for a miss, and replaces it", async () => {
    const { pair, client, keys } = cluster(redis.url);
    const [a, b] = await pair({ "x.xml": "<p>x</p>", "y.xml": "<p>y</p>" });
    await a.visit("/plain/y");
    const [otherKey] = await keys();
    await a.visit("/plain/x");
    const key = (await keys()).find((each) => each !== otherKey);
    const good = await client.getBuffer(key);
    const spoilers = [
      () => client.set(key, ""),
      () => client.set(key, good.subarray(0, -1)),
      () => client.set(key, Buffer.concat([good.subarray(0, -1), Buffer.from("z")])),
      () => client.copy(otherKey, key, "REPLACE"),
      () => client.multi().del(key).lpush(key, "list").exec(),
    ];
    for (const spoil of spoilers) {
      await spoil();
      b.site.services.cache.store.clear();
      expect(await b.visit("/plain/x")).toEqual(["x", MISS]);
      await expect.poll(() => client.getBuffer(key), SOON).toEqual(good);
    }
    expect(b.redisLog()).toEqual([]);
  });
});
