import type { Plan } from "../plan.js";
import type { RequestData } from "../request.js";
import type { Entry } from "./store.js";

/** The responses that the servers of a site share, behind each one's memory. */
export interface SharedTier {
  readonly statistics: SharedStatistics;
  /** There is none while the tier is down. */
  slotFor(plan: Plan, request: RequestData, lifetime: number | undefined): SharedSlot | undefined;
  /** Has every server forget its results. Never rejects. */
  clear(): Promise<void>;
}

/** One request's dealings with the shared tier. Neither method rejects. */
export interface SharedSlot {
  /** The response that any server has made, if it is valid here. */
  find(): Promise<Entry | undefined>;
  /** Offers a cacheable response to the other servers. It waits only briefly for that. */
  share(entry: Entry): Promise<void>;
}

export interface SharedStatistics {
  readonly state: "up" | "read-only" | "down";
  /** Why it is not "up". */
  readonly problem: string | undefined;
  readonly hits: number;
  readonly misses: number;
  readonly writes: number;
}
