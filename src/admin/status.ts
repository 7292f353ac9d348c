import { basename } from "node:path";
import type { OpenSite } from "../site/site.js";
import type { Statistics } from "../site/statistics.js";
import type { Publishing } from "./publishing.js";
import { type QueueStatus, queueStatusOf } from "./queue-status.js";

/** What /_imago/status tells. */
export interface Status extends Statistics {
  /** The name of the site's folder. */
  readonly site: string;
  readonly uptimeSeconds: number;
  readonly memoryBytes: number;
  readonly queue: QueueStatus;
}

export async function statusOf(site: OpenSite, publishing: Publishing): Promise<Status> {
  const { root } = site.services.files.settings;
  return {
    site: basename(root),
    uptimeSeconds: Math.round(process.uptime()),
    memoryBytes: process.memoryUsage.rss() + site.services.threads.memoryBytes,
    ...site.statistics(),
    queue: await queueStatusOf(publishing, root),
  };
}
