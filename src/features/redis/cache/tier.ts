import { messageOf } from "../../../base/errors.js";
import type { Log } from "../../../base/log.js";
import type { CacheValues } from "../cache-values.js";
import { within } from "../deadline.js";
import type { Plan } from "../../../pipeline/plan.js";
import type { RequestData } from "../../../pipeline/request.js";
import { type Entry, type Selectors, withSelector } from "../../../pipeline/cache/store.js";
import { decode, encode, type SharedValue } from "./format.js";
import { nameOfPlan, nameOfVariant } from "./names.js";
import type { SharedPages } from "./pages.js";
import type { Places } from "./places.js";
import type { SharedSlot, SharedStatistics, SharedTier } from "../../../pipeline/cache/shared-tier.js";

const LIFETIME_MS = 24 * 3600 * 1000;
/** For how long a response waits for its page to reach Redis, so that the next request finds it on any server. */
const HASHING_WAIT_MS = 500;
const WRITING_WAIT_MS = 25;

interface TierParts {
  readonly values: CacheValues;
  readonly pages: SharedPages;
  readonly places: Places;
  /** A digest of all that bears on pages and is fixed from the server's start. */
  readonly setup: string;
  readonly log: Log;
}

/** What `find` has learnt for `share`. */
interface Visit {
  readonly plan: Plan;
  readonly request: RequestData;
  readonly name: () => string;
  /** From before the page was made: what a clearing overtakes is not shared. */
  readonly epoch: number;
  selectors: Selectors;
}

/** The responses that the servers of a site share through Redis, behind each one's memory. */
export class RedisTier implements SharedTier {
  readonly #parts: TierParts;
  readonly #counts = { hits: 0, misses: 0, writes: 0 };

  constructor(parts: TierParts) {
    this.#parts = parts;
  }

  get statistics(): SharedStatistics {
    const { state, problem } = this.#parts.values.breaker;
    return { state, problem, ...this.#counts };
  }

  slotFor(plan: Plan, request: RequestData, lifetime: number | undefined): SharedSlot | undefined {
    const { values, setup, places, log } = this.#parts;
    const { epoch } = values;
    if (epoch === undefined) return undefined;
    let planName: string | undefined;
    const name = (): string => (planName ??= nameOfPlan(plan, lifetime, setup, places));
    const visit: Visit = { plan, request, name, epoch, selectors: [] };
    const goWithout = (error: unknown): undefined => {
      log.debug(`the shared cache failed: ${messageOf(error)}`);
    };
    return {
      find: async () => {
        const entry = await this.#find(visit).catch(goWithout);
        this.#counts[entry ? "hits" : "misses"]++;
        return entry;
      },
      share: async (entry) => {
        const sent = await within(HASHING_WAIT_MS, this.#send(visit, entry).catch(goWithout));
        if (sent) await within(WRITING_WAIT_MS, sent.stored);
      },
    };
  }

  clear(): Promise<void> {
    return this.#parts.values.clear();
  }

  async #find(visit: Visit): Promise<Entry | undefined> {
    const { values, pages } = this.#parts;
    let found = await this.#read(visit, [visit.name()]);
    if (found[0] && "selectors" in found[0]) {
      visit.selectors = found[0].selectors;
      const names = visit.selectors.map((selector) => nameOfVariant(visit.name(), visit.request, selector));
      found = await this.#read(visit, names);
    }
    for (const [index, value] of found.entries()) {
      const entry = value && "body" in value && (await pages.entryOf(value, visit.selectors[index] ?? []));
      if (entry) return values.epoch === visit.epoch ? entry : undefined;
    }
    return undefined;
  }

  async #read({ epoch }: Visit, names: readonly string[]): Promise<(SharedValue | undefined)[]> {
    return (await this.#parts.values.read(epoch, names)).map((bytes, index) => decode(names[index], bytes));
  }

  async #send(visit: Visit, entry: Entry): Promise<{ stored: Promise<unknown> } | undefined> {
    const { values, pages } = this.#parts;
    if (values.breaker.state !== "up") return undefined;
    const selector = [...entry.dependencies.requestKeys].sort();
    const name = selector.length === 0 ? visit.name() : nameOfVariant(visit.name(), visit.request, selector);
    const page = await pages.pageOf(entry, visit.plan);
    const lifetimeMs = Math.min(LIFETIME_MS, Math.floor(entry.dependencies.expires - Date.now()));
    if (!page || lifetimeMs <= 0) return undefined;
    const write = (name: string, value: SharedValue, ms: number): Promise<boolean> =>
      values.write(visit.epoch, name, encode(name, value), ms);
    const writes = [write(name, page, lifetimeMs)];
    if (selector.length > 0) {
      writes.push(write(visit.name(), { selectors: withSelector(visit.selectors, selector) }, LIFETIME_MS));
    }
    return { stored: Promise.all(writes).then(([written]) => written && this.#counts.writes++) };
  }
}
