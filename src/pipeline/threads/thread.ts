import type { EventLoopUtilization } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { MessageChannel, type MessagePort, type Worker } from "node:worker_threads";
import { ImagoError, messageOf } from "../../errors.js";
import { type Limits, pastLimit } from "../../limits.js";
import type { Log } from "../../log.js";
import { noDependencies } from "../../sources/dependencies.js";
import type { PipelineCall } from "../../sources/pipeline-source.js";
import { errorWithoutCredentials } from "../../sources/remote/credentials.js";
import { identityOf } from "../cache/keys.js";
import type { Checkpoint, Job, Outcome } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import type { PoolGauge } from "../pools.js";
import type { PooledKind } from "../run.js";
import { doom } from "./interruption.js";
import type { FromThread, ThreadData, ThreadSetup, ToThread } from "./protocol.js";
import { Shipper } from "./shipments.js";

const LARGEST_SHIPPED = 64 << 10;
const REAPING_MS = 50;
const IDLE_SHARE = 0.05;

export interface ThreadOptions {
  /** The module that a thread runs. */
  readonly entry: URL;
  readonly setup: ThreadSetup;
  readonly log: Log;
}

/** Whoever has a job run. */
export interface JobOwner {
  /** Serves a `cocoon:` source or a URL of the job. `thread` is the job's own, unless that is blocked. Never rejects. */
  call(call: PipelineCall, thread: RenderThread | undefined): Promise<Outcome>;
  onCheckpoint(checkpoint: Checkpoint): void;
  /** Whether nobody wants the result any more. The job then leaves the line, but is not stopped once it runs. */
  isAbandoned?(): boolean;
}

interface RunningJob {
  readonly owner: JobOwner;
  readonly finish: (outcome: Outcome) => void;
}

export function failed(error: ImagoError): Outcome {
  const data = errorWithoutCredentials(error.toData());
  return { error: data, dependencies: { ...noDependencies(), uncacheable: data.message }, headers: {} };
}

/** A render thread, seen from the main thread. */
export class RenderThread {
  readonly pools: PoolGauge[] = [];
  lastUsed = Date.now();
  isWorn = false;
  /** When it had loaded its code. */
  readySince = Number.POSITIVE_INFINITY;
  readonly #worker: Worker;
  readonly #log: Log;
  readonly #answers: MessagePort;
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  readonly #latch = new Int32Array(new SharedArrayBuffer(4));
  readonly #plans = new Shipper<Plan>();
  readonly #checkpoints = new Shipper<Checkpoint>();
  readonly #jobs = new Map<number, RunningJob>();
  readonly #processes = new Set<number>();
  readonly #onStop: () => void;
  #lastJobId = 0;
  #blocked = false;
  /** Undefined until the thread has loaded its code. */
  #activity: EventLoopUtilization | undefined;
  #stopped: ImagoError | undefined;

  constructor(worker: Worker, { setup, log }: ThreadOptions, onStop: () => void) {
    const { limits } = setup.settings;
    const { port1, port2 } = new MessageChannel();
    this.#answers = port1;
    this.#log = log;
    this.#onStop = onStop;
    this.#worker = worker;
    const data: ThreadData = { ...setup, answers: port2, answered: this.#answered, latch: this.#latch };
    this.#worker.postMessage(data, [port2]);
    this.#worker.on("message", (message: FromThread) => this.#receive(message));
    this.#worker.on("error", (error) => void this.stop(crashOf(error, limits)));
    this.#worker.on("exit", () => void this.stop(new ImagoError("IMAGO_THREAD_LOST", "the render thread ended.")));
    this.#worker.unref();
  }

  get isStopped(): boolean {
    return this.#stopped !== undefined;
  }

  /** Whether the thread has computed next to nothing since this was last asked. */
  hasOnlyWaited(): boolean {
    const before = this.#activity;
    if (!before) return false;
    const { eventLoopUtilization } = this.#worker.performance;
    this.#activity = eventLoopUtilization();
    return this.#blocked || eventLoopUtilization(this.#activity, before).utilization < IDLE_SHARE;
  }

  prepare(kind: PooledKind, declaration: Declaration): void {
    this.#send({ type: "prepare", kind, declaration });
  }

  run(job: Job, owner: JobOwner): Promise<Outcome> {
    if (this.#stopped) return Promise.resolve(failed(this.#stopped));
    const id = ++this.#lastJobId;
    const { plan, request, wants, checkpoint, resume } = job;
    const isSmall = resume && resume.tree.buffer.byteLength <= LARGEST_SHIPPED;
    this.#send({
      type: "job",
      id,
      plan: this.#plans.ship(identityOf(plan), plan),
      request,
      wants,
      checkpoint,
      resume: isSmall ? this.#checkpoints.ship(resume.tree.id, resume) : resume,
    });
    return new Promise((finish) => this.#jobs.set(id, { owner, finish }));
  }

  /** Ends the thread and its child processes. Its jobs fail with `reason`. */
  async stop(reason: ImagoError): Promise<void> {
    if (this.#stopped) return;
    this.#stopped = reason;
    this.#onStop();
    for (const pid of this.#processes) kill(pid);
    for (const { finish } of this.#jobs.values()) finish(failed(reason));
    this.#jobs.clear();
    this.#answers.close();
    // Only its own thread can collect a killed child, which would otherwise stay as a zombie.
    if (this.#processes.size > 0) await setTimeout(REAPING_MS);
    await doom(this.#latch, () => this.#worker.threadId < 0);
    await this.#worker.terminate();
  }

  #receive(message: FromThread): void {
    switch (message.type) {
      case "ready":
        this.readySince = Date.now();
        this.#activity = this.#worker.performance.eventLoopUtilization();
        break;
      case "pool":
        this.pools.push(message.gauge);
        break;
      case "checkpoint":
        this.#jobs.get(message.jobId)?.owner.onCheckpoint(message.checkpoint);
        break;
      case "done":
        this.lastUsed = Date.now();
        this.isWorn = message.worn;
        this.#jobs.get(message.jobId)?.finish(message.outcome);
        this.#jobs.delete(message.jobId);
        break;
      case "call":
        void this.#answer(message.jobId, message.id, message.call);
        break;
      case "log":
        this.#log[message.level](message.message);
        break;
      case "process":
        if (!message.running) this.#processes.delete(message.pid);
        else if (this.#stopped) kill(message.pid);
        else this.#processes.add(message.pid);
        break;
    }
  }

  async #answer(jobId: number, id: number | undefined, call: PipelineCall): Promise<void> {
    const owner = this.#jobs.get(jobId)?.owner;
    if (id === undefined) this.#blocked = true;
    const outcome = owner
      ? await owner.call(call, id === undefined ? undefined : this)
      : failed(new ImagoError("IMAGO_BAD_SOURCE", `${call.uri} was opened after its request had ended.`));
    if (id !== undefined) return this.#send({ type: "answer", id, outcome });
    this.#blocked = false;
    this.#answers.postMessage(outcome);
    Atomics.store(this.#answered, 0, 1);
    Atomics.notify(this.#answered, 0);
  }

  #send(message: ToThread): void {
    this.#worker.postMessage(message);
  }
}

function crashOf(error: unknown, limits: Limits): ImagoError {
  return (error as NodeJS.ErrnoException | undefined)?.code === "ERR_WORKER_OUT_OF_MEMORY"
    ? pastLimit("memory", limits, "the render thread's heap")
    : new ImagoError("IMAGO_THREAD_LOST", `the render thread crashed: ${messageOf(error)}`);
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
