import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CLI, serving } from "../../support/cli.js";
import { lacks } from "../../support/needs.js";
import { redisServer, startRedis } from "../../support/redis.js";
import { sitemap, stylesheet, temporaryFolder, writeFiles } from "../../support/site.js";

const TOKEN = "a-token-for-tests";
const HEADERS = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
const WAIT = { timeout: 60_000, interval: 100 };
const JOBS = 200;

const SITE = {
  "sitemap.xmap": sitemap(`<map:match pattern="*.html">
    <map:generate src="{1}.xml"/><map:transform src="page.xsl"/><map:serialize type="html"/>
  </map:match>`),
  "page.xsl": stylesheet('<xsl:template match="/"><p><xsl:value-of select="."/></p></xsl:template>'),
  "news.xml": "<news>first</news>",
  "note.xml": '<note xmlns="urn:note">note</note>',
  "addons/note.js": `import { existsSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  export default {
    name: "note",
    types: [{ namespace: "urn:note" }],
    validate: () => [],
    toolchains: {
      text: {
        description: "Repeats a word, and ends once there is no file named pause beside the add-on.",
        parameters: { word: { description: "Any" } },
        async run(job) {
          await job.write("deep/word.txt", job.parameters.word.repeat(1000));
          do await sleep(10);
          while (existsSync(new URL("pause", import.meta.url)));
        },
      },
    },
  };`,
};

/** Each process has a copy of the site and a state folder to itself, as on a machine of its own. */
function copyOfSite(jobs: number) {
  return temporaryFolder({ ...SITE, "cocoon.xconf": `<cocoon><publications jobs="${jobs}" lease="3"/></cocoon>` });
}

async function startServer(url: string, jobs = 0) {
  vi.stubEnv("IMAGO_TOKEN", TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = copyOfSite(jobs);
  const server = await serving(folder, "--redis", url);
  const admin = (path: string, method = "GET", body?: object) =>
    server.get(`/_imago/${path}`, { method, headers: HEADERS }, JSON.stringify(body));
  return {
    ...server,
    folder,
    admin,
    submit: (id: string) =>
      admin("api/publications", "POST", { id, source: "note.xml", toolchain: "text", parameters: { word: id } }),
    output: (id: string) => admin(`api/publications/${id}/output/deep/word.txt`),
    async having(status: string) {
      const { text } = await admin("api/publications");
      return JSON.parse(text).filter((state) => state.status === status);
    },
  };
}

function startWorker(url: string, folder = copyOfSite(0)) {
  const child = spawn(process.execPath, [CLI, "worker", folder, "--redis", url]);
  const exited = once(child, "exit");
  const log: string[] = [];
  child.stderr.on("data", (chunk) => log.push(...String(chunk).split("\n")));
  const kill = (signal) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => kill("SIGKILL"));
  return { folder, log, kill, staged: () => readdirSync(join(folder, ".imago/publications/staging-imago")) };
}

const eventually = (check) => vi.waitFor(check, WAIT);
const about = (log: string[], words: string) => log.filter((line) => line.includes(words));

describe.skipIf(lacks("Redis", redisServer))("several processes on one Redis", () => {
  it("shares pages and 200 publications through a killed worker and a killed Redis", async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const servers = [await startServer(redis.url), await startServer(redis.url)];
    const [one, other] = servers;

    // A server that is still connecting, or that finds Redis slow, renders for itself, so it may take several pages.
    let pages = 0;
    await eventually(async () => {
      const name = `page${pages++}`;
      for (const { folder } of servers) writeFiles(folder, { [`${name}.xml`]: `<p>${name}</p>` });
      const rendered = await one.get(`/${name}.html`);
      const shared = await other.get(`/${name}.html`);
      expect(rendered.headers["cache-status"]).not.toMatch(/\bhit\b/);
      expect([shared.headers["cache-status"], shared.text]).toEqual([expect.stringMatching(/\bhit\b/), rendered.text]);
    });
    for (const { get } of servers) expect((await get("/news.html")).text).toContain("first");
    for (const { folder } of servers) writeFiles(folder, { "news.xml": "<news>second</news>" });
    for (const { get } of servers) expect((await get("/news.html")).text).toContain("second");

    const ids = Array.from({ length: JOBS }, (_, number) => `job${number}`);
    for (const [number, id] of ids.entries()) expect((await servers[number % 2].submit(id)).status).toBe(202);
    const [victim, survivor] = [startWorker(redis.url), startWorker(redis.url)];
    writeFiles(victim.folder, { "addons/pause": "" });
    await eventually(() => expect(victim.staged()).toHaveLength(1));
    await victim.kill("SIGKILL");
    await eventually(async () => expect((await one.having("done")).length).toBeGreaterThan(20));
    await redis.kill();
    expect(about(survivor.log, "is done").length).toBeLessThan(JOBS - 1);
    await redis.start();
    await eventually(async () => expect(await other.having("done")).toHaveLength(JOBS));
    for (const { output } of servers) {
      await eventually(async () => expect((await output(ids[0])).status).toBe(200));
      for (const id of ids) expect((await output(id)).text).toBe(id.repeat(1000));
    }
    const successor = startWorker(redis.url, victim.folder);
    await eventually(() => expect([successor.staged(), survivor.staged()]).toEqual([[], []]));

    await redis.kill();
    for (const { folder, get, submit } of servers) {
      writeFiles(folder, { "news.xml": "<news>third</news>" });
      expect(await get("/news.html")).toMatchObject({ status: 200, text: expect.stringContaining("third") });
      expect(await submit("late")).toMatchObject({ status: 503, headers: { "retry-after": "5" } });
    }
    expect(await survivor.kill("SIGTERM")).toEqual([0, null]);
  });

  it("starts with Redis down, says so once, and runs others' jobs when it is back", async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    await redis.kill();
    const worker = startWorker(redis.url);
    const [front, back] = [await startServer(redis.url), await startServer(redis.url, 1)];
    for (const path of ["api/publications", "api/publications/a", "api/publications/a/output/b"]) {
      expect([path, (await front.admin(path)).status]).toEqual([path, 503]);
    }
    expect((await front.admin("api/publications/a", "DELETE")).status).toBe(503);
    for (const path of ["status", "metrics"]) expect((await front.admin(path)).status).toBe(200);
    expect(JSON.parse((await front.admin("status.json")).text).queue.fault).toContain("Redis");
    for (const { log } of [worker, back]) await eventually(() => expect(about(log, "held up")).toHaveLength(1));

    await redis.start();
    await eventually(() => expect(about(worker.log, "queue is back")).toHaveLength(1));
    await worker.kill("SIGTERM");
    await eventually(async () => expect((await front.submit("a")).status).toBe(202));
    await eventually(async () => expect((await front.output("a")).text).toBe("a".repeat(1000)));
    for (const { log } of [front, back, worker]) {
      expect(log.filter((line) => /held up|\/api/.test(line))).toHaveLength(1);
    }
    back.child.kill("SIGTERM");
    expect(await once(back.child, "exit")).toEqual([0, null]);
  });
});
