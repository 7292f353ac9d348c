import { describePlace } from "../base/errors.js";
import type { Cache, CacheCounts } from "../pipeline/cache/cache.js";
import type { SharedStatistics } from "../pipeline/cache/shared-tier.js";
import type { PoolCounts } from "../pipeline/threads/pool-totals.js";
import type { Threads } from "../pipeline/threads/threads.js";
import type { Timing } from "../pipeline/threads/timings.js";
import { withoutCredentials } from "../sources/remote/credentials.js";
import { relativeToSite } from "./report.js";

interface PoolStatistics extends PoolCounts {
  readonly kind: string;
  readonly name: string;
  readonly className: string;
  /** pool-max, which holds for each thread. */
  readonly max: number;
}

interface PipelineStatistics extends Omit<Timing, "location"> {
  /** Where its serializer or reader stands in the sitemap. */
  readonly place: string;
}

export interface Statistics {
  /** `hitRate` is the share of all lookups that were hits, from 0 to 1. */
  readonly cache: CacheCounts & { hitRate: number; entries: number; bytes: number; capacity: number };
  /** Only with a shared tier. Its hits are among those of `cache`. */
  readonly sharedCache?: SharedStatistics;
  readonly threads: Threads["counts"];
  /** For each declaration, summed over the threads. Those that have ended count towards peak, overflows and uses. */
  readonly pools: PoolStatistics[];
  /** The slowest first. */
  readonly pipelines: PipelineStatistics[];
}

export function statisticsOf({ counts, store, shared }: Cache, threads: Threads): Statistics {
  const lookups = counts.hits + counts.misses + counts.stale + counts.bypassed;
  const hitRate = lookups && counts.hits / lookups;
  return {
    cache: { ...counts, hitRate, entries: store.entries, bytes: store.bytes, capacity: store.capacity },
    sharedCache: shared?.statistics,
    threads: threads.counts,
    pools: threads.pools.map(({ kind, declaration: { name, className, pool }, counts }) => ({
      kind,
      name,
      className,
      max: pool.max,
      ...counts,
    })),
    pipelines: threads.timings.slowestFirst.map(({ location, steps, ...timing }) => ({
      place: relativeToSite(describePlace(location), threads.root),
      steps: steps.map(withoutCredentials),
      ...timing,
    })),
  };
}
