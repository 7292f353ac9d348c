import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, expect, it, vi } from "vitest";
import { imago, serving } from "../support/cli.js";
import { temporaryFolder } from "../support/site.js";

const HEAVY = `acorn ajv better-sqlite3 bullmq css-tree csv-parse fflate htmlparser2 ioredis libxml2-wasm markdown-it
  parse5 pg saxon-js sharp xslt3 zod`.split(/\s+/);

function starterSite() {
  const folder = temporaryFolder();
  imago("init", folder);
  return folder;
}

afterEach(() => void vi.unstubAllEnvs());

it.each([
  ["starter", starterSite],
  ["bundled", () => fileURLToPath(new URL("../..", import.meta.url))],
])("serves an XSLT page of the %s site without loading a heavy package on any thread", async (_name, site) => {
  const folder = site();
  // Each thread leaves a report here that names every script that it has run.
  const reports = temporaryFolder();
  vi.stubEnv("NODE_V8_COVERAGE", reports);
  const { child, get } = await serving(folder, "--state", temporaryFolder());
  expect((await get("/index.html")).text).toContain("</h1>");
  child.kill("SIGTERM");
  await once(child, "exit");

  const scripts = readdirSync(reports).map((name) => readFileSync(join(reports, name), "utf8"));
  const isLoaded = (path: string) => scripts.some((report) => report.includes(path));
  expect(["/node_modules/fastify/", "/dist/xslt/compiler.js"].filter(isLoaded)).toHaveLength(2);
  expect(HEAVY.filter((name) => isLoaded(`/node_modules/${name}/`))).toEqual([]);
});
