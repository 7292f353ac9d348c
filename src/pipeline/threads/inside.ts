import { type MessagePort, parentPort, receiveMessageOnPort, threadId } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { ImagoError } from "../../errors.js";
import { adoptLimits } from "../../limits.js";
import type { Log } from "../../log.js";
import { addDependencies, type Dependencies } from "../../sources/dependencies.js";
import type { PipelineCall, PipelineResult, Pipelines } from "../../sources/pipeline-source.js";
import { errorWithoutCredentials } from "../../sources/remote/credentials.js";
import { SiteFiles } from "../../sources/sources.js";
import { Snapshot } from "../../sources/stamp.js";
import { openBudget } from "../../xml/budget.js";
import { nameCount } from "../../xml/names.js";
import { type PackedTree, packTree, unpackTree } from "../../xml/pack.js";
import type { Tree } from "../../xml/tree.js";
import type { Checkpoint, Job, Outcome } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import { ComponentPool, type Lease } from "../pools.js";
import { variantOf } from "../request.js";
import { type PooledKind, Run, type Workshop } from "../run.js";
import type { Surroundings } from "../step-context.js";
import { useLatch } from "./interruption.js";
import type { FromThread, JobMessage, ThreadData, ToThread } from "./protocol.js";
import { receive } from "./shipments.js";

const UNPACKED_BYTES = 64 << 20;
const MOST_NAMES = 500_000;
const MOST_POOLS = 2000;

/** Makes this thread a render thread. Its first message is its data, as it may be started before that is known. */
export function runThread(component: Workshop["component"]): void {
  const port = parentPort;
  port?.once("message", (data: ThreadData) => new ThreadInside(port, data, component).listen());
}

/** A render thread, seen from inside. It runs one request's job, and the jobs of the pipelines that this calls. */
class ThreadInside implements Workshop {
  readonly component: Workshop["component"];
  readonly sitePipes: readonly Declaration[];
  readonly #pools = new Map<string, ComponentPool>();
  readonly #port: MessagePort;
  readonly #data: ThreadData;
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

  constructor(port: MessagePort, data: ThreadData, component: Workshop["component"]) {
    this.component = component;
    this.sitePipes = data.sitePipes;
    this.#port = port;
    this.#data = data;
    this.#files = new SiteFiles(data.settings);
    const logAt = (level: keyof Log) => (message: string) => this.#send({ type: "log", level, message });
    this.#log = {
      debug: data.logLevel === "debug" || data.logLevel === "trace" ? logAt("debug") : () => {},
      info: logAt("info"),
      warn: logAt("warn"),
      error: logAt("error"),
    };
  }

  listen(): void {
    useLatch(this.#data.latch);
    adoptLimits(this.#data.settings.limits);
    this.#port.on("message", (message: ToThread) => {
      if (message.type === "job") return void this.#run(message.id, this.#jobOf(message));
      if (message.type === "prepare") return void this.#poolOf(message.kind, message.declaration);
      this.#awaited.get(message.id)?.(message.outcome);
      this.#awaited.delete(message.id);
    });
    this.#send({ type: "ready" });
  }

  acquire(kind: PooledKind, declaration: Declaration): Promise<Lease> {
    return this.#poolOf(kind, declaration).acquire();
  }

  pack(tree: Tree): PackedTree {
    const packed = packTree(tree, `${threadId}.${++this.#lastId}`);
    this.#unpacked.set(packed.id, tree);
    return packed;
  }

  unpack(packed: PackedTree): Tree {
    const tree = this.#unpacked.get(packed.id) ?? unpackTree(packed);
    this.#unpacked.set(packed.id, tree);
    return tree;
  }

  #poolOf(kind: PooledKind, declaration: Declaration): ComponentPool {
    let pool = this.#pools.get(kind + declaration.key);
    if (!pool) {
      // A pipeline has nothing costly to make; its pool only counts.
      const create = () =>
        kind === "pipe" ? undefined : this.component(kind, declaration).create?.(declaration.configuration);
      pool = new ComponentPool(kind, declaration, create, this.#log);
      this.#pools.set(kind + declaration.key, pool);
      this.#send({ type: "pool", gauge: pool.gauge });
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
      resume: resume && "slot" in resume ? receive(this.#checkpoints, resume) : resume,
    };
  }

  async #run(jobId: number, job: Job): Promise<void> {
    if (this.#jobsRunning++ === 0) openBudget(this.#data.settings.limits.memory);
    const report = (checkpoint: Checkpoint): void => this.#send({ type: "checkpoint", jobId, checkpoint });
    const ended = await new Run(job, this, this.#surroundingsOf(jobId, job), report).outcome();
    const outcome = "error" in ended ? { ...ended, error: errorWithoutCredentials(ended.error) } : ended;
    this.#jobsRunning--;
    this.#send({ type: "done", jobId, outcome, worn: nameCount() > MOST_NAMES || this.#pools.size > MOST_POOLS });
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
      adoptProcess: (pid) => {
        this.#send({ type: "process", pid, running: true });
        return () => this.#send({ type: "process", pid, running: false });
      },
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
      callNow: (call) => resultOf(this.#callAndBlock(jobId, call)),
    };
  }

  #call(jobId: number, call: PipelineCall): Promise<Outcome> {
    const id = ++this.#lastId;
    this.#send({ type: "call", jobId, id, call });
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  #callAndBlock(jobId: number, call: PipelineCall): Outcome {
    const { answered, answers } = this.#data;
    this.#send({ type: "call", jobId, call });
    for (;;) {
      Atomics.wait(answered, 0, 0);
      Atomics.store(answered, 0, 0);
      const answer = receiveMessageOnPort(answers);
      if (answer) return answer.message;
    }
  }

  #send(message: FromThread): void {
    this.#port.postMessage(message);
  }
}
