import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findRedis, withRedis } from "../redis.js";
import { withImago } from "../server.js";
import { layOutSite } from "./inputs.js";

/** The cache is small so that it must evict, and the memory limit low so that a thread soon reaches it. */
const FLAGS = ["--cache-size", "8MB", "--memory", "128"];

function withSite({ folder, timeout, signal }, name, flags, use) {
  const site = join(folder, name);
  layOutSite(site);
  const allFlags = [...FLAGS, "--timeout", String(timeout), ...flags];
  return withImago({ folder: site, signal }, (server) => use({ name, folder: site, server }), allFlags);
}

function withPair(run, use) {
  if (!findRedis()) throw new Error("--redis needs redis-server or valkey-server on the PATH.");
  return withRedis(run, ({ url }) =>
    withSite(run, "first", ["--redis", url], (first) =>
      withSite(run, "second", ["--redis", url], (second) => use([first, second])),
    ),
  );
}

/** Lends `use` one served site or, with `redis`, two that share their caches. */
export async function withSites({ redis, timeout, signal }, use) {
  const run = { folder: mkdtempSync(join(tmpdir(), "imago-soak-")), timeout, signal };
  try {
    return await (redis ? withPair(run, use) : withSite(run, "only", [], (site) => use([site])));
  } finally {
    rmSync(run.folder, { recursive: true, force: true });
  }
}
