import type { Cache, CacheCounts } from "../pipeline/cache/cache.js";
import { POOL_COUNTS } from "../pipeline/pools.js";
import type { Threads } from "../pipeline/threads/threads.js";

type PoolStatistics = { kind: string; name: string; className: string } & Record<(typeof POOL_COUNTS)[number], number>;

export interface Statistics {
  readonly cache: CacheCounts & { entries: number; bytes: number; capacity: number };
  readonly threads: Threads["counts"];
  /** For each declaration, summed over the threads that are alive. */
  readonly pools: PoolStatistics[];
}

export function statisticsOf({ counts, store }: Cache, threads: Threads): Statistics {
  const pools = new Map<string, PoolStatistics>();
  for (const { kind, declaration, counts: own } of threads.pools) {
    const { name, className, key } = declaration;
    const sum = pools.get(kind + key) ?? { kind, name, className, size: 0, inUse: 0, peak: 0, overflows: 0, uses: 0 };
    for (const [index, count] of POOL_COUNTS.entries()) sum[count] += own[index];
    pools.set(kind + key, sum);
  }
  return {
    cache: { ...counts, entries: store.entries, bytes: store.bytes, capacity: store.capacity },
    threads: threads.counts,
    pools: [...pools.values()],
  };
}
