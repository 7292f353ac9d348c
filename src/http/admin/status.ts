import { basename } from "node:path";
import type { OpenSite } from "../../site/site.js";
import type { Statistics } from "../../site/statistics.js";

/** What /_imago/status tells. */
export interface Status extends Statistics {
  /** The name of the site's folder. */
  readonly site: string;
  readonly uptimeSeconds: number;
  readonly memoryBytes: number;
}

export function statusOf(site: OpenSite): Status {
  return {
    site: basename(site.services.files.settings.root),
    uptimeSeconds: Math.round(process.uptime()),
    memoryBytes: process.memoryUsage.rss(),
    ...site.statistics(),
  };
}
