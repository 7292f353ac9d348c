import type { MessagePort } from "node:worker_threads";
import type { SiteSettings } from "../../config/settings.js";
import type { Log, LogLevel } from "../../log.js";
import type { PipelineCall } from "../../sources/pipeline-source.js";
import type { Checkpoint, Job, Outcome } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import type { PoolGauge } from "../pools.js";
import type { PooledKind } from "../run.js";
import type { Shipment } from "./shipments.js";

export interface ThreadSetup {
  readonly settings: SiteSettings;
  readonly sitePipes: readonly Declaration[];
  readonly logLevel: LogLevel;
}

export interface ThreadData extends ThreadSetup {
  /** Where the answers to blocking calls arrive. */
  readonly answers: MessagePort;
  /** Set to 1, and notified, when such an answer has been sent. */
  readonly answered: Int32Array;
  /** See interruption.ts. */
  readonly latch: Int32Array;
}

export interface JobMessage extends Omit<Job, "plan" | "resume"> {
  readonly type: "job";
  readonly id: number;
  readonly plan: Shipment<Plan>;
  /** A large one is sent whole each time, so that no slot keeps it alive. */
  readonly resume: Shipment<Checkpoint> | Checkpoint | undefined;
}

export type ToThread =
  | { readonly type: "prepare"; readonly kind: PooledKind; readonly declaration: Declaration }
  | JobMessage
  | { readonly type: "answer"; readonly id: number; readonly outcome: Outcome };

export type FromThread =
  | { readonly type: "ready" }
  | { readonly type: "pool"; readonly gauge: PoolGauge }
  | { readonly type: "checkpoint"; readonly jobId: number; readonly checkpoint: Checkpoint }
  /** A worn thread holds so much that is never freed that it should be replaced. */
  | { readonly type: "done"; readonly jobId: number; readonly outcome: Outcome; readonly worn: boolean }
  /** A call without an id blocks the thread. */
  | { readonly type: "call"; readonly jobId: number; readonly id?: number; readonly call: PipelineCall }
  | { readonly type: "log"; readonly level: keyof Log; readonly message: string }
  | { readonly type: "process"; readonly pid: number; readonly running: boolean };
