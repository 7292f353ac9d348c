import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Configuration, childrenNamed } from "../config/configuration.js";
import { readXconf } from "../config/xconf.js";
import { describePlace, type Location } from "../base/errors.js";
import type { Deadline } from "../base/limits.js";
import type { Log } from "../base/log.js";
import { Cache } from "../pipeline/cache/cache.js";
import { sitePolicy } from "../pipeline/cache/policy.js";
import type { Revalidate } from "../pipeline/cache/revalidations.js";
import { declare } from "../pipeline/declaration.js";
import type { Scope } from "../pipeline/plan.js";
import { Threads } from "../pipeline/threads/threads.js";
import { openRecords } from "../features/records/open.js";
import type { RecordStore } from "../features/records/store.js";
import { recordsUnchanged } from "../features/records/versions.js";
import { builtSitemap } from "../sitemap/built-sitemap.js";
import type { SitemapListener } from "../sitemap/declarations.js";
import { scopeOf } from "../sitemap/routing.js";
import { realPathOf } from "../sources/guard.js";
import { logWithoutCredentials } from "../sources/remote/credentials.js";
import { Fetcher } from "../sources/remote/fetcher.js";
import { urlsUnchanged } from "../sources/revalidation.js";
import { SiteFiles } from "../sources/sources.js";
import { createLogger } from "./logger.js";
import { rootSitemapOf, type SiteOptions, settingsOf } from "./options.js";

const DEFAULTS = {
  cacheSize: 128 << 20,
  // One more than the cores, as a thread is idle while the main thread hands out its next job.
  workers: Math.min(availableParallelism() + 1, 16),
};

/** What all the requests of a site share. */
export interface Services {
  readonly files: SiteFiles;
  readonly xconf: Configuration | undefined;
  readonly rootScope: Scope;
  readonly cache: Cache;
  readonly threads: Threads;
  readonly fetcher: Fetcher;
  /** The main thread's. */
  readonly records: RecordStore;
  readonly listener: SitemapListener;
  readonly log: Log;
  /** Stops the threads, and whatever the main thread is still doing for them. */
  close(): Promise<void>;
}

/** For services that do other work than pages. */
interface Additions {
  /** The module that each thread starts from. */
  readonly threadEntry?: URL;
  /** URIs of catalogs to ask after the site's. */
  readonly catalogs?: readonly string[];
  /** The limit that sets the time for one job. */
  readonly deadline?: Deadline;
}

export function startServices(
  options: SiteOptions,
  { threadEntry, catalogs = [], deadline = "timeout" }: Additions = {},
): Services {
  const root = realPathOf(resolve(options.folder ?? "."));
  const found = rootSitemapOf(root);
  // No such file is read, but relative sources start from its folder.
  const rootSitemap = options.pipelines ? join(root, "(pipelines)") : found;
  const rootScope = scopeOf(pathToFileURL(rootSitemap).href, "");
  const built = options.pipelines && builtSitemap(options.pipelines, rootScope.uri);
  const xconf = readXconf(root);
  const own = settingsOf(root, options, xconf);
  const settings = { ...own, catalogs: [...own.catalogs, ...catalogs] };
  const log = logWithoutCredentials(createLogger(options, root));
  const warn = (problem: string, location: Location): void => log.warn(`${describePlace(location)} ${problem}`);
  const sitePipes = ["event-pipeline", "stream-pipeline"]
    .flatMap((name) => childrenNamed(xconf, name))
    .map((each) => declare(each.name, each.attributes.class ?? "Caching", each, { uri: "cocoon.xconf" }, warn));
  const fetcher = new Fetcher(settings, deadline);
  const records = openRecords(settings);
  const revalidate: Revalidate = async (read) =>
    (await recordsUnchanged(records, read.records)) &&
    urlsUnchanged(read.urls, (call, now) => fetcher.fetch(call, now));
  const threads = new Threads({
    entry: threadEntry ?? new URL("./render-thread.js", import.meta.url),
    setup: { settings, sitePipes, logLevel: options.logLevel ?? "info" },
    workers: options.workers ?? DEFAULTS.workers,
    deadline,
    log,
  });
  for (const pipe of sitePipes) threads.prepare("pipe", pipe);
  return {
    files: new SiteFiles(settings, built),
    xconf,
    rootScope,
    cache: new Cache(options.cacheSize ?? DEFAULTS.cacheSize, sitePolicy(sitePipes), revalidate),
    threads,
    fetcher,
    records,
    listener: { warn, wantsInstances: (kind, declaration) => threads.prepare(kind, declaration) },
    log,
    async close() {
      const stopped = threads.close();
      fetcher.close();
      await Promise.all([stopped, records.close()]);
    },
  };
}
