import { type RedisOptions, redisSettingsOf } from "../features/redis/settings.js";
import { openLivePublisher } from "../features/publish/live-publisher.js";
import { Publications } from "../features/publish/publications.js";
import { publicationSettings } from "../features/publish/settings.js";
import { createLogger } from "../site/logger.js";
import { rootOf, type SiteOptions } from "../site/options.js";
import { stateFolderOf, workingFolderMover } from "../site/releases/paths.js";
import { logWithoutCredentials } from "../sources/remote/credentials.js";
import { exitSoon } from "./exit.js";
import { firstInterrupt } from "./interruption.js";

/** Runs a site's queued publications until a signal comes. */
export async function worker(options: SiteOptions & RedisOptions, jobs: number): Promise<void> {
  const root = rootOf(options);
  const log = logWithoutCredentials(createLogger(options, root));
  const { lease } = publicationSettings(root);
  const redis = redisSettingsOf(options);
  const publisher = await openLivePublisher(options, log, workingFolderMover(options.folder));
  const stateFolder = stateFolderOf(options);
  const publications = redis
    ? await Publications.onRedis(redis, stateFolder, publisher, log, lease)
    : Publications.open(stateFolder, publisher, log, lease);
  try {
    const signalled = firstInterrupt();
    await publications.startWorker(jobs);
    log.info(`waiting for publications${redis ? ` on Redis at ${redis.address}` : ""}, to run ${jobs} at a time`);
    await signalled;
    log.info("finishing or giving back the jobs in hand");
  } finally {
    await publications.close();
    await publisher.close();
    exitSoon();
  }
}
