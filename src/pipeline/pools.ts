import { createPool, type Pool } from "generic-pool";
import { ImagoError } from "../base/errors.js";
import type { Log } from "../base/log.js";
import type { MaybePromise } from "./component.js";
import type { Declaration } from "./plan.js";

/** The counts that a pool keeps, in the order in which they lie in its shared memory. */
export const POOL_COUNTS = ["size", "inUse", "peak", "overflows", "uses"] as const;
const [SIZE, IN_USE, PEAK, OVERFLOWS, USES] = POOL_COUNTS.keys();

/** A pool's figures. On its thread the counts are shared memory, so they can be read while that is busy. */
export interface PoolGauge {
  readonly kind: string;
  readonly declaration: Declaration;
  readonly counts: Float64Array;
}

/** generic-pool retries a failing factory for ever, so a failure is handed out like an instance. */
type Made = { readonly instance: unknown } | { readonly failure: ImagoError };

export interface Lease {
  readonly instance: unknown;
  /** Counts one run of the component. */
  countUse(): void;
  release(): void;
}

/** One thread's instances of one declared component. Nobody waits for one: past pool-max an extra one is made. */
export class ComponentPool {
  readonly gauge: PoolGauge;
  /** Resolves once it has its pool-min instances. */
  readonly filled: Promise<void>;
  readonly #pool: Pool<Made>;
  readonly #create: () => MaybePromise<unknown>;
  readonly #log: Log;
  #borrowed = 0;

  constructor(kind: string, declaration: Declaration, create: () => MaybePromise<unknown>, log: Log) {
    const counts = new Float64Array(new SharedArrayBuffer(POOL_COUNTS.length * Float64Array.BYTES_PER_ELEMENT));
    this.gauge = { kind, declaration, counts };
    this.#create = create;
    this.#log = log;
    const factory = { create: () => this.#make(), destroy: async () => {} };
    this.#pool = createPool(factory, { max: Math.max(declaration.pool.max, 1) });
    this.filled = this.#add(declaration.pool.min);
  }

  async acquire(): Promise<Lease> {
    await this.filled;
    const { counts, declaration } = this.gauge;
    const pooled = this.#borrowed < declaration.pool.max;
    const made = await (pooled ? this.#borrow() : this.#make());
    if ("failure" in made) throw made.failure;
    if (!pooled) counts[OVERFLOWS]++;
    counts[PEAK] = Math.max(counts[PEAK], ++counts[IN_USE]);
    return {
      instance: made.instance,
      countUse: () => counts[USES]++,
      release: () => {
        counts[IN_USE]--;
        if (pooled) this.#giveBack(made);
        else this.#log.debug(`decommissioning instance of ${declaration.className} ${declaration.name}`);
      },
    };
  }

  async #borrow(): Promise<Made> {
    const { max, grow } = this.gauge.declaration.pool;
    this.#borrowed++;
    if (this.#pool.available === 0) await this.#add(Math.min(grow, max - this.#pool.size));
    const made = await this.#pool.acquire();
    if ("failure" in made) this.#giveBack(made);
    return made;
  }

  #giveBack(made: Made): void {
    this.#borrowed--;
    this.#return(made);
  }

  /** generic-pool makes an instance for each request that finds none free. */
  async #add(count: number): Promise<void> {
    const added = await Promise.all(Array.from({ length: count }, () => this.#pool.acquire()));
    for (const made of added) this.#return(made);
  }

  #return(made: Made): void {
    void ("failure" in made ? this.#pool.destroy(made) : this.#pool.release(made));
    this.gauge.counts[SIZE] = this.#pool.size;
  }

  async #make(): Promise<Made> {
    try {
      return { instance: await this.#create() };
    } catch (error) {
      return { failure: ImagoError.from(error) };
    }
  }
}
