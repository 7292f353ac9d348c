import type { SiteSettings } from "../config/settings.js";
import type { Log, LogLevel } from "../base/log.js";
import type { PipelineCall } from "../sources/pipeline-source.js";
import type { Checkpoint, Job, Outcome } from "../pipeline/job.js";
import type { Declaration, Plan } from "../pipeline/plan.js";
import type { PooledKind } from "../pipeline/run.js";
import type { Shipment } from "../pipeline/threads/shipments.js";

export interface ThreadSetup {
  readonly settings: SiteSettings;
  readonly sitePipes: readonly Declaration[];
  readonly logLevel: LogLevel;
}

export interface JobMessage extends Omit<Job, "plan" | "resume"> {
  readonly type: "job";
  readonly id: number;
  readonly plan: Shipment<Plan>;
  readonly resume: Shipment<Checkpoint> | undefined;
}

export type ToThread =
  /** The first, as a thread may be started before this is known. */
  | { readonly type: "setup"; readonly setup: ThreadSetup }
  | { readonly type: "prepare"; readonly kind: PooledKind; readonly declaration: Declaration }
  | JobMessage
  | { readonly type: "answer"; readonly id: number; readonly outcome: Outcome };

/** The counts of all of a thread's pools, one after another in the order in which the pools were announced. */
export type Counts = readonly number[];

export type FromThread =
  | { readonly type: "ready" }
  | { readonly type: "pool"; readonly kind: PooledKind; readonly declaration: Declaration }
  | { readonly type: "counts"; readonly counts: Counts }
  | { readonly type: "memory"; readonly bytes: number }
  | { readonly type: "checkpoint"; readonly jobId: number; readonly checkpoint: Checkpoint }
  | {
      readonly type: "done";
      readonly jobId: number;
      readonly outcome: Outcome;
      readonly counts: Counts;
      /** A worn thread holds so much that is never freed that it should be replaced. */
      readonly worn: boolean;
    }
  /** A call without an id blocks the thread. */
  | { readonly type: "call"; readonly jobId: number; readonly id?: number; readonly call: PipelineCall }
  /** Blocks for the bytes of a tree that was sent without them. */
  | { readonly type: "tree"; readonly id: string }
  | { readonly type: "log"; readonly level: keyof Log; readonly message: string }
  | { readonly type: "broadcast"; readonly name: string; readonly data: unknown };

/** The host gets the id of the job that is running, and answers with a probe. */
export type FromHost =
  | { readonly type: "probe"; readonly jobId: number; readonly waited: boolean; readonly counts: Counts }
  | { readonly type: "crash"; readonly message: string; readonly code?: string };
