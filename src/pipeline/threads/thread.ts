import type { Socket } from "node:net";
import { ImagoError } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";
import type { Log } from "../../base/log.js";
import { noDependencies } from "../../sources/dependencies.js";
import type { PipelineCall } from "../../sources/pipeline-source.js";
import { errorWithoutCredentials } from "../../sources/remote/credentials.js";
import type { PackedTree } from "../../engine/xml/pack.js";
import { identityOf } from "../cache/keys.js";
import type { Checkpoint, Job, Outcome } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import { POOL_COUNTS, type PoolGauge } from "../pools.js";
import type { PooledKind } from "../run.js";
import { frameOf, frameReader } from "../../threads/frames.js";
import { broadcast } from "../../threads/link.js";
import type { Counts, FromHost, FromThread, ThreadSetup, ToThread } from "../../threads/protocol.js";
import { Shipper } from "./shipments.js";
import { endThread, INBOX, OUTBOX, type SpawnedThread } from "../../threads/spawn.js";

/** A larger tree is sent only when the thread asks for it, since it may well hold it already. */
const LARGEST_SENT_TREE = 16 << 10;
/** How V8 ends a process for an allocation that it cannot make. */
const ABORTS = ["SIGABRT", "SIGTRAP", "SIGILL"];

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

/** A render thread, seen from the server. */
export class RenderThread {
  readonly pools: PoolGauge[] = [];
  lastUsed = Date.now();
  isWorn = false;
  /** When it had loaded its code. */
  readySince = Number.POSITIVE_INFINITY;
  /** The resident memory of its process, as last reported. */
  memoryBytes = 0;
  readonly #spawned: SpawnedThread;
  readonly #inbox: Socket | undefined;
  readonly #outbox: Socket | undefined;
  readonly #log: Log;
  readonly #limits: Limits;
  readonly #plans = new Shipper<Plan>();
  readonly #checkpoints = new Shipper<Checkpoint>();
  readonly #jobs = new Map<number, RunningJob>();
  /** The trees that were sent without their bytes, until the jobs end. */
  readonly #promisedTrees = new Map<string, PackedTree>();
  readonly #onStop: (ended: Promise<void>) => void;
  #lastJobId = 0;
  #probedJobId = 0;
  #blocked = false;
  #waited = false;
  #stopped: ImagoError | undefined;

  constructor(spawned: SpawnedThread, { setup, log }: ThreadOptions, onStop: (ended: Promise<void>) => void) {
    const { child } = spawned;
    this.#spawned = spawned;
    this.#log = log;
    this.#limits = setup.settings.limits;
    this.#onStop = onStop;
    // A process that could not be started has no streams.
    [this.#inbox, this.#outbox] = [INBOX, OUTBOX].map((fd) => child.stdio?.[fd] as Socket | undefined);
    this.#outbox?.on(
      "data",
      frameReader((message: FromThread) => this.#receive(message)),
    );
    child.on("message", (message: FromHost) => this.#hearHost(message));
    child.on("error", (error) => this.stop(lost(`could not be started: ${error.message}`)));
    child.on("exit", (status, signal) => {
      if (signal && ABORTS.includes(signal)) this.stop(this.#outOfMemory());
      else this.stop(lost(`ended with ${signal ?? `status ${status}`}.`));
    });
    // What a site's own code prints, or V8 as it gives up, must not break the log's lines or a command's output.
    child.stdout?.setEncoding("utf8").on("data", (text: string) => log.info(text.trimEnd()));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => log.warn(text.trimEnd()));
    for (const handle of [child, child.channel, ...((child.stdio ?? []) as (Socket | null)[])]) handle?.unref();
    this.#send({ type: "setup", setup });
  }

  get isStopped(): boolean {
    return this.#stopped !== undefined;
  }

  /** Whether the thread computed next to nothing between the last two times that this was asked. */
  hasOnlyWaited(): boolean {
    if (this.readySince === Number.POSITIVE_INFINITY) return false;
    this.#spawned.child.send(this.#lastJobId, () => {});
    return this.#blocked || this.#waited;
  }

  prepare(kind: PooledKind, declaration: Declaration): void {
    this.#send({ type: "prepare", kind, declaration });
  }

  run(job: Job, owner: JobOwner): Promise<Outcome> {
    if (this.#stopped) return Promise.resolve(failed(this.#stopped));
    const id = ++this.#lastJobId;
    const { plan, request, wants, checkpoint, resume } = job;
    this.#waited = false;
    this.#send({
      type: "job",
      id,
      plan: this.#plans.ship(identityOf(plan), plan),
      request,
      wants,
      checkpoint,
      resume: resume && this.#checkpoints.ship(resume.tree.id, this.#lightened(resume)),
    });
    return new Promise((finish) => this.#jobs.set(id, { owner, finish }));
  }

  /** Ends the thread and all that it has started. Its jobs fail with `reason`. */
  stop(reason: ImagoError): void {
    if (this.#stopped) return;
    this.#stopped = reason;
    this.#onStop(endThread(this.#spawned));
    for (const { finish } of this.#jobs.values()) finish(failed(reason));
    this.#jobs.clear();
  }

  #receive(message: FromThread): void {
    switch (message.type) {
      case "ready":
        this.readySince = Date.now();
        break;
      case "pool":
        this.pools.push({ ...message, counts: new Float64Array(POOL_COUNTS.length) });
        break;
      case "counts":
        this.#noteCounts(message.counts);
        break;
      case "memory":
        this.memoryBytes = message.bytes;
        break;
      case "checkpoint":
        this.#jobs.get(message.jobId)?.owner.onCheckpoint(message.checkpoint);
        break;
      case "done":
        this.lastUsed = Date.now();
        this.isWorn = message.worn;
        this.#noteCounts(message.counts);
        this.#jobs.get(message.jobId)?.finish(message.outcome);
        this.#jobs.delete(message.jobId);
        if (this.#jobs.size === 0) this.#promisedTrees.clear();
        break;
      case "call":
        void this.#answer(message.jobId, message.id, message.call);
        break;
      case "tree":
        write(this.#outbox, this.#promisedTrees.get(message.id));
        break;
      case "log":
        this.#log[message.level](message.message);
        break;
      case "broadcast":
        broadcast(message.name, message.data);
        break;
    }
  }

  #hearHost(message: FromHost): void {
    if (message.type === "crash") {
      this.stop(
        message.code === "ERR_WORKER_OUT_OF_MEMORY" ? this.#outOfMemory() : lost(`crashed: ${message.message}`),
      );
    } else if (message.jobId === this.#lastJobId && this.#jobs.size > 0) {
      // A job's first probe covers the idle time before it.
      this.#waited = message.waited && this.#probedJobId === message.jobId;
      this.#probedJobId = message.jobId;
      this.#noteCounts(message.counts);
    }
  }

  #noteCounts(all: Counts): void {
    for (const [index, { counts }] of this.pools.entries()) {
      counts.set(all.slice(index * counts.length, (index + 1) * counts.length));
    }
  }

  async #answer(jobId: number, id: number | undefined, call: PipelineCall): Promise<void> {
    const owner = this.#jobs.get(jobId)?.owner;
    if (id === undefined) this.#blocked = true;
    const whole = owner
      ? await owner.call(call, id === undefined ? undefined : this)
      : failed(new ImagoError("IMAGO_BAD_SOURCE", `${call.uri} was opened after its request had ended.`));
    const outcome = "tree" in whole && this.#jobs.has(jobId) ? this.#lightened(whole) : whole;
    if (id !== undefined) return this.#send({ type: "answer", id, outcome });
    this.#blocked = false;
    write(this.#outbox, outcome);
  }

  #lightened<Holder extends { readonly tree: PackedTree }>(holder: Holder): Holder {
    const { tree } = holder;
    if (tree.buffer.length <= LARGEST_SENT_TREE) return holder;
    this.#promisedTrees.set(tree.id, tree);
    return { ...holder, tree: { id: tree.id, buffer: new Uint8Array() } };
  }

  #outOfMemory(): ImagoError {
    return pastLimit("memory", this.#limits, "the render thread's heap");
  }

  #send(message: ToThread): void {
    write(this.#inbox, message);
  }
}

function write(socket: Socket | undefined, message: unknown): void {
  socket?.write(Buffer.concat(frameOf(message)));
}

function lost(how: string): ImagoError {
  return new ImagoError("IMAGO_THREAD_LOST", `the render thread ${how}`);
}
