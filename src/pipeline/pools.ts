import type { Log } from "../base/log.js";
import { openGauge } from "../threads/inside.js";
import type { Gauge } from "../threads/thread.js";
import type { Declaration } from "./plan.js";

/** The counts that a pool keeps, in the order in which they lie in its gauge. */
export const POOL_COUNTS = ["size", "inUse", "peak", "overflows", "uses"] as const;
const [SIZE, IN_USE, PEAK, OVERFLOWS, USES] = POOL_COUNTS.keys();

export type PoolGauge = Gauge<{ readonly kind: string; readonly declaration: Declaration }>;

/** A place in a pool. It is empty for a component that holds nothing. */
interface Place {
  instance?: Promise<unknown>;
}

export interface Lease extends Readonly<Place> {
  release(): void;
}

/** One thread's instances of one declared component. Nobody waits for one: past pool-max an extra one is made. */
export class ComponentPool {
  readonly #declaration: Declaration;
  readonly #create: (() => Promise<unknown>) | undefined;
  readonly #log: Log;
  readonly #counts: Float64Array;
  readonly #free: Place[] = [];

  constructor(kind: string, declaration: Declaration, create: (() => Promise<unknown>) | undefined, log: Log) {
    this.#declaration = declaration;
    this.#create = create;
    this.#log = log;
    this.#counts = openGauge({ kind, declaration } satisfies PoolGauge["label"], POOL_COUNTS.length);
    this.#grow(declaration.pool.min);
  }

  acquire(): Lease {
    const counts = this.#counts;
    const { pool, className, name } = this.#declaration;
    if (this.#free.length === 0) this.#grow(Math.min(pool.grow, pool.max - counts[SIZE]));
    const place = this.#free.pop();
    if (!place) counts[OVERFLOWS]++;
    counts[USES]++;
    counts[PEAK] = Math.max(counts[PEAK], ++counts[IN_USE]);
    return {
      instance: place?.instance ?? (place ? this.#fill(place) : this.#create?.()),
      release: () => {
        counts[IN_USE]--;
        if (place) this.#free.push(place);
        else this.#log.debug(`decommissioning instance of ${className} ${name}`);
      },
    };
  }

  #grow(count: number): void {
    for (let added = 0; added < count; added++) {
      const place = {};
      void this.#fill(place);
      this.#free.push(place);
      this.#counts[SIZE]++;
    }
  }

  #fill(place: Place): Place["instance"] {
    place.instance = this.#create?.();
    // Whoever holds it gets the error, and the next one tries again.
    place.instance?.catch(() => (place.instance = undefined));
    return place.instance;
  }
}
