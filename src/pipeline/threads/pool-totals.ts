import { LRUCache } from "lru-cache";
import type { Declaration } from "../plan.js";
import { POOL_COUNTS, type PoolGauge } from "../pools.js";

/** Each edit of a declaration makes a new pool. */
const MOST_REMEMBERED = 1000;

export type PoolCounts = Record<(typeof POOL_COUNTS)[number], number>;

export interface PoolTotal {
  readonly kind: string;
  readonly declaration: Declaration;
  readonly counts: PoolCounts;
}

const NONE: Readonly<PoolCounts> = { size: 0, inUse: 0, peak: 0, overflows: 0, uses: 0 };

/** Adds up the pools that the threads have for each declaration, and remembers those of threads that have ended. */
export class PoolTotals {
  readonly #ended = new LRUCache<string, PoolTotal>({ max: MOST_REMEMBERED });

  with(living: readonly PoolGauge[]): PoolTotal[] {
    const totals = sumsOf(living);
    for (const [key, ended] of this.#ended) {
      const { size, inUse, peak, overflows, uses } = totals.get(key)?.counts ?? NONE;
      const counts = {
        size,
        inUse,
        peak: Math.max(peak, ended.counts.peak),
        overflows: overflows + ended.counts.overflows,
        uses: uses + ended.counts.uses,
      };
      totals.set(key, { ...ended, counts });
    }
    return [...totals.values()];
  }

  /** `living` still holds the pools that are ending. */
  retire(ending: readonly PoolGauge[], living: readonly PoolGauge[]): void {
    const together = sumsOf(living);
    for (const [key, total] of sumsOf(ending)) {
      const before = this.#ended.get(key)?.counts ?? NONE;
      total.counts.peak = Math.max(before.peak, together.get(key)?.counts.peak ?? 0);
      total.counts.overflows += before.overflows;
      total.counts.uses += before.uses;
      this.#ended.set(key, total);
    }
  }
}

function sumsOf(gauges: readonly PoolGauge[]): Map<string, PoolTotal> {
  const sums = new Map<string, PoolTotal>();
  for (const { label, counts } of gauges) {
    const { kind, declaration } = label;
    const sum = sums.get(kind + declaration.key) ?? { kind, declaration, counts: { ...NONE } };
    for (const [index, name] of POOL_COUNTS.entries()) sum.counts[name] += counts[index];
    sums.set(kind + declaration.key, sum);
  }
  return sums;
}
