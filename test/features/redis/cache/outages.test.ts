import { once } from "node:events";
import { connect, createServer } from "node:net";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { serving } from "../../../support/cli.js";
import { lacks } from "../../../support/needs.js";
import { redisServer, startRedis } from "../../../support/redis.js";
import { temporaryFolder } from "../../../support/site.js";
import { HIT, MISS, siteFiles } from "../../../pipeline/cache/fixture.js";
import { cluster, SOON } from "./fixture.js";

const FILES = Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [`${name}.xml`, `<p>${name}</p>`]));
const BACK = expect.stringContaining("is back");

async function ownRedis(...settings: string[]) {
  const redis = await startRedis("--appendonly", "no", ...settings);
  onTestFinished(() => redis.stop());
  return redis;
}

/** A way to Redis that can be cut for one server alone. */
async function cable(port: number) {
  const sockets = [];
  let isCut = false;
  const relay = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const each of [near, far]) sockets.push(each.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  return {
    url: `redis://127.0.0.1:${relay.address().port}`,
    cut() {
      isCut = true;
      for (const each of sockets.splice(0)) each.destroy();
    },
    mend: () => (isCut = false),
  };
}

const reaches = (state: string, ...servers) =>
  expect.poll(() => servers.map((each) => each.shared().state), SOON).toEqual(servers.map(() => state));

describe.skipIf(lacks("Redis", redisServer))("clearing the shared cache", () => {
  it("empties Redis and every server, as their status pages and metrics show", async () => {
    const redis = await ownRedis();
    const { prefix, keys } = cluster(redis.url);
    vi.stubEnv("IMAGO_TOKEN", "a-token-for-tests");
    onTestFinished(() => void vi.unstubAllEnvs());
    const start = () => serving(temporaryFolder(siteFiles(FILES)), "--redis", redis.url, "--redis-prefix", prefix);
    const [a, b] = await Promise.all([start(), start()]);
    const headers = { authorization: "Bearer a-token-for-tests" };
    const visit = async (server) => (await server.get("/plain/a")).headers["cache-status"];
    expect([await visit(a), await visit(b)]).toEqual([MISS, HIT]);
    const { text } = await b.get("/_imago/metrics", { headers });
    expect(text).toContain('imago_shared_cache_lookups_total{result="hit"} 1\n');
    expect(text).toContain('imago_shared_cache_state{state="up"} 1\n');
    expect((await b.get("/_imago/status", { headers })).text).toMatch(/Shared cache<\/h2>\s*<strong>up/);

    expect((await a.get("/_imago/cache/clear", { method: "POST", headers })).status).toBe(204);
    expect([await keys(), await visit(b), await visit(a)]).toEqual([[], MISS, HIT]);

    redis.freeze();
    a.child.kill("SIGTERM");
    expect(await once(a.child, "exit")).toEqual([0, null]);
  });

  it("reaches a server that was away, and goes out from one that was", async () => {
    const redis = await ownRedis();
    const way = await cable(redis.port);
    const { server, keys } = cluster(redis.url);
    const [near, far] = [await server(FILES), await server(FILES, { redis: way.url })];
    for (const [clearing, other] of [
      [near, far],
      [far, near],
    ]) {
      await other.visit("/plain/a");
      way.cut();
      await reaches("down", far);
      await clearing.site.services.cache.clear();
      expect(await other.visit("/plain/a")).toEqual(["a", HIT]);
      way.mend();
      await reaches("up", far);
      await expect.poll(async () => [other.site.statistics().cache.entries, await keys()], SOON).toEqual([0, []]);
    }
  });
});

describe.skipIf(lacks("Redis", redisServer))("a Redis in trouble", () => {
  it("is done without from the start, and used when it comes, even empty after a clearing", async () => {
    const redis = await ownRedis();
    await redis.kill();
    const [a, b] = await cluster(redis.url).pair(FILES);
    for (const round of ["a", "b"]) {
      expect(await a.visit(`/plain/${round}`)).toEqual([round, MISS]);
      await redis.start();
      await reaches("up", a, b);
      await a.site.services.cache.clear();
      await a.visit("/plain/c");
      expect(await b.visit("/plain/c")).toEqual(["c", HIT]);
      await redis.kill();
      await reaches("down", a, b);
    }
    const gone = expect.stringContaining(`Redis at 127.0.0.1:${redis.port} is unavailable`);
    expect(a.redisLog()).toEqual([expect.stringContaining("ECONNREFUSED"), BACK, gone, BACK, gone]);
  });

  it("is waited for once when it is frozen", async () => {
    const redis = await ownRedis();
    const [a, b] = await cluster(redis.url).pair(FILES);
    redis.freeze();
    for (const name of "abcd") expect(await a.visit(`/plain/${name}`)).toEqual([name, MISS]);
    expect(a.shared()).toMatchObject({ state: "down", misses: 1 });
    redis.thaw();
    await reaches("up", a, b);
    await a.visit("/plain/e");
    expect(await b.visit("/plain/e")).toEqual(["e", HIT]);
    expect(a.redisLog()).toEqual([expect.stringContaining("no answer in"), BACK]);
  });

  it("is still read and cleared when it is full", async () => {
    const redis = await ownRedis();
    const { pair, client, keys } = cluster(redis.url);
    const [a, b] = await pair(FILES);
    await a.visit("/plain/a");
    await client.config("SET", "maxmemory", "1");
    for (const name of "bcd") expect(await a.visit(`/plain/${name}`)).toEqual([name, MISS]);
    await reaches("read-only", a);
    expect(await b.visit("/plain/a")).toEqual(["a", HIT]);
    await a.site.services.cache.clear();
    await expect.poll(async () => [b.site.statistics().cache.entries, await keys()], SOON).toEqual([0, []]);
    await client.config("SET", "maxmemory", "0");
    await reaches("up", a);
    expect(a.redisLog()).toEqual([expect.stringContaining("takes no more pages"), BACK]);
  });

  it("is not filled to the brim, so that the queue keeps room", async () => {
    const redis = await ownRedis("--maxmemory", "20mb");
    const { server, client } = cluster(redis.url);
    const a = await server(FILES);
    for (let megabyte = 0; megabyte < 16; megabyte++) await client.set(`filler${megabyte}`, Buffer.alloc(1_000_000));
    await a.visit("/plain/a");
    await reaches("read-only", a);
    expect(a.shared().problem).toContain("% of its maxmemory");
  });

  it("refuses a password without it reaching the log", async () => {
    const redis = await ownRedis("--requirepass", "right-secret");
    const { server, client } = cluster(redis.url.replace("//", "//:right-secret@"));
    const a = await server(FILES, { redis: redis.url.replace("//", "//:wrong-secret@") });
    expect(await a.visit("/plain/a")).toEqual(["a", MISS]);
    expect(JSON.stringify([a.log, a.shared()])).not.toContain("secret");
    await client.config("SET", "requirepass", "wrong-secret");
    await reaches("up", a);
    expect(a.redisLog()).toEqual([expect.stringContaining("WRONGPASS"), BACK]);
  });
});
