import { randomUUID } from "node:crypto";
import { parentPort } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { ImagoError } from "../../base/errors.js";
import { adoptLimits } from "../../base/limits.js";
import type { Log } from "../../base/log.js";
import { addDependencies, type Dependencies } from "../../sources/dependencies.js";
import type { PipelineCall, PipelineResult, Pipelines } from "../../sources/pipeline-source.js";
import { errorWithoutCredentials } from "../../sources/remote/credentials.js";
import { SiteFiles } from "../../sources/sources.js";
import { Snapshot } from "../../sources/stamp.js";
import { openBudget } from "../../engine/xml/budget.js";
import { nameCount } from "../../engine/xml/names.js";
import { type PackedTree, packTree, unpackTree } from "../../engine/xml/pack.js";
import type { Tree } from "../../engine/xml/tree.js";
import type { Checkpoint, Job, Outcome } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import { ComponentPool, type Lease } from "../pools.js";
import { variantOf } from "../request.js";
import { type PooledKind, Run, type Workshop } from "../run.js";
import type { Surroundings } from "../step-context.js";
import { ask, listen, send } from "../../threads/link.js";
import type { Counts, JobMessage, ThreadSetup, ToThread } from "../../threads/protocol.js";
import { receive } from "./shipments.js";
import type { Scheme } from "../../sources/scheme.js";

const UNPACKED_BYTES = 64 << 20;
const MOST_NAMES = 500_000;
const MOST_POOLS = 2000;
const MEMORY_REPORT_MS = 1000;

/** Makes this thread a render thread. */
export function runThread(component: Workshop["component"], schemes: readonly Scheme[]): void {
  let inside: ThreadInside | undefined;
  listen((message) => {
    if (message.type === "setup") inside = new ThreadInside(message.setup, component, schemes);
    else inside?.receive(message);
  });
}

/** A render thread, seen from inside. It runs one request's job, and the jobs of the pipelines that this calls. */
class ThreadInside implements Workshop {
  readonly component: Workshop["component"];
  readonly sitePipes: readonly Declaration[];
  readonly #pools = new Map<string, ComponentPool>();
  readonly #files: SiteFiles;
  readonly #log: Log;
  readonly #awaited = new Map<number, (outcome: Outcome) => void>();
  readonly #unpacked = new LRUCache<string, Tree>({
    maxSize: UNPACKED_BYTES,
    sizeCalculation: (tree) => tree.byteLength + 1024,
  });
  readonly #plans: Plan[] = [];
  readonly #checkpoints: Checkpoint[] = [];
  #lastId = 0;
  #jobsRunning = 0;
  #memoryReportIsDue = false;

  constructor(
    { settings, sitePipes, logLevel }: ThreadSetup,
    component: Workshop["component"],
    schemes: readonly Scheme[],
  ) {
    this.component = component;
    this.sitePipes = sitePipes;
    this.#files = new SiteFiles(settings, schemes);
    const logAt = (level: keyof Log) => (message: string) => send({ type: "log", level, message });
    this.#log = {
      debug: logLevel === "debug" || logLevel === "trace" ? logAt("debug") : () => {},
      info: logAt("info"),
      warn: logAt("warn"),
      error: logAt("error"),
    };
    adoptLimits(settings.limits);
    send({ type: "ready" });
    this.#reportMemory();
  }

  receive(message: Exclude<ToThread, { type: "setup" }>): void {
    if (message.type === "job") return void this.#run(message.id, this.#jobOf(message));
    if (message.type === "prepare") return void this.#prepare(message.kind, message.declaration);
    this.#awaited.get(message.id)?.(message.outcome);
    this.#awaited.delete(message.id);
  }

  acquire(kind: PooledKind, declaration: Declaration): Promise<Lease> {
    return this.#poolOf(kind, declaration).acquire();
  }

  pack(tree: Tree): PackedTree {
    const packed = packTree(tree, randomUUID());
    this.#unpacked.set(packed.id, tree);
    return packed;
  }

  unpack(packed: PackedTree): Tree {
    const { id, buffer } = packed;
    const tree = this.#unpacked.get(id) ?? unpackTree(buffer.length > 0 ? packed : ask({ type: "tree", id }));
    this.#unpacked.set(id, tree);
    return tree;
  }

  get #counts(): Counts {
    const all: number[] = [];
    for (const { gauge } of this.#pools.values()) all.push(...gauge.counts);
    return all;
  }

  #reportMemory(): void {
    this.#memoryReportIsDue = false;
    send({ type: "memory", bytes: process.memoryUsage.rss() });
  }

  async #prepare(kind: PooledKind, declaration: Declaration): Promise<void> {
    await this.#poolOf(kind, declaration).filled;
    send({ type: "counts", counts: this.#counts });
  }

  #poolOf(kind: PooledKind, declaration: Declaration): ComponentPool {
    let pool = this.#pools.get(kind + declaration.key);
    if (!pool) {
      // A pipeline has nothing costly to make; its pool only counts.
      const create = () =>
        kind === "pipe" ? undefined : this.component(kind, declaration).create?.(declaration.configuration);
      pool = new ComponentPool(kind, declaration, create, this.#log);
      this.#pools.set(kind + declaration.key, pool);
      send({ type: "pool", kind, declaration });
      // The host reports the counts while this thread is busy.
      parentPort?.postMessage(pool.gauge.counts);
    }
    return pool;
  }

  #jobOf({ plan, request, wants, checkpoint, resume }: JobMessage): Job {
    // Copying has given the parameters a prototype.
    for (const step of plan.value ? [...plan.value.stages, plan.value.last] : [])
      Object.setPrototypeOf(step.parameters, null);
    return {
      plan: receive(this.#plans, plan),
      request,
      wants,
      checkpoint,
      resume: resume && receive(this.#checkpoints, resume),
    };
  }

  async #run(jobId: number, job: Job): Promise<void> {
    if (this.#jobsRunning++ === 0) openBudget(this.#files.settings.limits.memory);
    const report = (checkpoint: Checkpoint): void => send({ type: "checkpoint", jobId, checkpoint });
    const ended = await new Run(job, this, this.#surroundingsOf(jobId, job), report).outcome();
    const outcome = "error" in ended ? { ...ended, error: errorWithoutCredentials(ended.error) } : ended;
    this.#jobsRunning--;
    const worn = nameCount() > MOST_NAMES || this.#pools.size > MOST_POOLS;
    send({ type: "done", jobId, outcome, counts: this.#counts, worn });
    if (!this.#memoryReportIsDue) setTimeout(() => this.#reportMemory(), MEMORY_REPORT_MS);
    this.#memoryReportIsDue = true;
  }

  #surroundingsOf(jobId: number, { plan, request }: Job): Surroundings {
    return {
      files: this.#files,
      scope: plan.scope,
      request,
      log: this.#log,
      headers: {},
      // A new one each time, as an earlier step may have written a file.
      snapshot: () => new Snapshot(),
      variant: (keys) => variantOf(request, keys),
      pipelines: (dependencies) => this.#pipelines(jobId, dependencies),
    };
  }

  #pipelines(jobId: number, dependencies: Dependencies): Pipelines {
    const resultOf = (outcome: Outcome): PipelineResult => {
      addDependencies(dependencies, outcome.dependencies);
      if ("error" in outcome) throw ImagoError.fromData(outcome.error);
      return "tree" in outcome ? this.unpack(outcome.tree) : outcome.output;
    };
    return {
      call: async (call) => resultOf(await this.#call(jobId, call)),
      callNow: (call) => resultOf(ask({ type: "call", jobId, call })),
    };
  }

  #call(jobId: number, call: PipelineCall): Promise<Outcome> {
    const id = ++this.#lastId;
    send({ type: "call", jobId, id, call });
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }
}
