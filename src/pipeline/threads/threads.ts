import { ImagoError } from "../../base/errors.js";
import { type Deadline, type Limits, pastLimit } from "../../base/limits.js";
import type { Job, Outcome } from "../job.js";
import type { Declaration, Plan, Step } from "../plan.js";
import type { PoolGauge } from "../pools.js";
import type { PooledKind } from "../run.js";
import { type PoolTotal, PoolTotals } from "./pool-totals.js";
import { endThread, hasEnded, type SpawnedThread, spawnThread } from "../../threads/spawn.js";
import { failed, type JobOwner, RenderThread, type ThreadOptions } from "./thread.js";
import { Timings } from "./timings.js";

/** How often the jobs are looked at, for their deadlines and for whether their threads are only waiting. */
const TICK_MS = 25;
/** A job that has run for this long no longer holds up other pipelines. */
const SLOW_MS = 1000;
/** Threads beyond `workers`, for those that wait or are slow. */
const SPARE_THREADS = 24;
/** Of those, how many are kept for pipelines that have no job running, and for blocking calls. */
const RESERVED_THREADS = 8;
/** More threads for a pipeline that waits come one at a time, since it may only be waiting for a cold start. */
const GROWTH_MS = 400;
const IDLE_MS = 60_000;

export interface ThreadsOptions extends ThreadOptions {
  /** How many threads compute at once. */
  readonly workers: number;
  readonly deadline: Deadline;
}

interface Task {
  readonly job: Job;
  readonly owner: JobOwner;
  /** Names the pipeline in the sitemap, whatever its variables hold. */
  readonly pipeline: string;
  readonly finish: (outcome: Outcome) => void;
  /** When it joined the line, and then when it started. */
  since: number;
  /** Whether its thread spent the last tick waiting for a database, a URL or another thread. */
  waiting: boolean;
}

/** Gives each job a render thread of its own, and a deadline. */
export class Threads {
  readonly timings = new Timings();
  readonly #poolTotals = new PoolTotals();
  readonly #options: ThreadsOptions;
  readonly #all = new Set<RenderThread>();
  readonly #ending = new Set<Promise<void>>();
  /** The most recently used last, so that few threads stay hot and the others can go. */
  readonly #idle: RenderThread[] = [];
  readonly #running = new Map<RenderThread, Task>();
  readonly #line: Task[] = [];
  readonly #prepared = new Map<string, [PooledKind, Declaration]>();
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS).unref();
  #closed = false;
  #lastGrowth = 0;

  constructor(options: ThreadsOptions) {
    this.#options = options;
  }

  get counts(): { started: number; running: number; waiting: number; workers: number } {
    const { workers } = this.#options;
    return { started: this.#all.size, running: this.#running.size, waiting: this.#line.length, workers };
  }

  /** The resident memory of the threads' processes. */
  get memoryBytes(): number {
    return [...this.#all].reduce((sum, thread) => sum + thread.memoryBytes, 0);
  }

  /** The folder of the site that the threads render. */
  get root(): string {
    return this.#options.setup.settings.root;
  }

  get pools(): PoolTotal[] {
    return this.#poolTotals.with(this.#gauges);
  }

  get #limits(): Limits {
    return this.#options.setup.settings.limits;
  }

  get #heapBytes(): number {
    return this.#options.setup.settings.limits.memory;
  }

  get #gauges(): PoolGauge[] {
    return [...this.#all].flatMap((thread) => thread.pools);
  }

  /** Takes over a thread that was started ahead of any job. One that has ended or has the wrong limit is replaced. */
  adopt(spawned: SpawnedThread): void {
    const fits = spawned.heapBytes === this.#heapBytes && !hasEnded(spawned.child);
    if (!fits) this.#awaitEnd(endThread(spawned));
    this.#idle.push(this.#startThread(fits ? spawned : undefined));
  }

  /** Has every thread, now and later, make a declaration's pool-min instances. */
  prepare(kind: PooledKind, declaration: Declaration): void {
    this.#prepared.set(`${kind} ${declaration.location.uri} ${declaration.name}`, [kind, declaration]);
    for (const thread of this.#all) thread.prepare(kind, declaration);
  }

  /** `urgent` is for a job that a blocked thread waits for: it must not stand in line behind that thread. */
  run(job: Job, owner: JobOwner, urgent: boolean): Promise<Outcome> {
    const { stages, last } = job.plan;
    return new Promise((finish) => {
      const task: Task = {
        job,
        owner,
        finish,
        // Many pipelines may end in one map:resource, or start from one map:generate.
        pipeline: `${placeOf(stages[0] ?? last)} ${placeOf(last)}`,
        since: Date.now(),
        waiting: false,
      };
      // The ticker is what keeps the process alive while there is work.
      this.#ticker.ref();
      if (this.#closed) finish(failed(closing()));
      else if (urgent && this.#hasRoom(0)) void this.#start(task);
      else if (urgent) finish(busy("every thread is blocked on a cocoon: source."));
      else this.#enqueue(task);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#ticker);
    for (const task of this.#line.splice(0)) task.finish(failed(closing()));
    for (const thread of this.#all) thread.stop(closing());
    await Promise.all(this.#ending);
  }

  #enqueue(task: Task): void {
    this.#line.push(task);
    this.#dispatch();
    if (this.#line.length <= this.#limits.queue) return;
    // The pipeline with the most requests in line gives way, so that it cannot shut the others out.
    const counts = new Map<string, number>();
    for (const { pipeline } of this.#line) counts.set(pipeline, (counts.get(pipeline) ?? 0) + 1);
    const most = Math.max(...counts.values());
    const [refused] = this.#line.splice(
      this.#line.findLastIndex(({ pipeline }) => counts.get(pipeline) === most),
      1,
    );
    refused.finish(failed(pastLimit("queue", this.#limits, "the line for a thread")));
  }

  #dropAbandoned(): void {
    for (let at = this.#line.length - 1; at >= 0; at--) {
      if (this.#line[at].owner.isAbandoned?.()) this.#line.splice(at, 1)[0].finish(busy("the client has gone."));
    }
  }

  #dispatch(): void {
    while (this.#line.length > 0) {
      const next = this.#next();
      if (next < 0) return;
      void this.#start(this.#line.splice(next, 1)[0]);
    }
  }

  /** The place in line of the job that may start now. A pipeline that is slow yields to those with nothing running. */
  #next(): number {
    const slowBefore = Date.now() - SLOW_MS;
    const held = new Set<string>();
    let computing = 0;
    let brisk = 0;
    for (const [{ readySince }, { pipeline, waiting, since }] of this.#running) {
      // A thread that is slow to start tells of a busy machine, which more threads would only make busier.
      const isSlow = Math.max(since, readySince) < slowBefore;
      if (waiting || isSlow) held.add(pipeline);
      if (!waiting) computing++;
      if (!waiting && !isSlow) brisk++;
    }
    if (brisk >= this.#options.workers || !this.#hasRoom(0)) return -1;
    const other = this.#line.findIndex(({ pipeline }) => !held.has(pipeline));
    if (other >= 0) return other;
    const { workers } = this.#options;
    const hasThread = this.#idle.length > 0 || this.#all.size < workers || Date.now() - this.#lastGrowth > GROWTH_MS;
    return computing < workers && hasThread && this.#hasRoom(RESERVED_THREADS) ? 0 : -1;
  }

  #hasRoom(reserve: number): boolean {
    return this.#running.size < this.#options.workers + SPARE_THREADS - reserve;
  }

  async #start(task: Task): Promise<void> {
    const thread = this.#idle.pop() ?? this.#startThread();
    task.since = Date.now();
    this.#running.set(thread, task);
    const start = performance.now();
    const outcome = await thread.run(task.job, task.owner);
    this.timings.record(placeOf(task.job.plan.last), task.job, performance.now() - start, "error" in outcome);
    this.#running.delete(thread);
    if (thread.isWorn) thread.stop(closing());
    if (!thread.isStopped) this.#idle.push(thread);
    // First, so that the thread works while the response is written.
    this.#dispatch();
    task.finish(outcome);
  }

  #awaitEnd(ended: Promise<void>): void {
    this.#ending.add(ended);
    void ended.then(() => this.#ending.delete(ended));
  }

  #startThread(spawned = spawnThread(this.#options.entry, this.#heapBytes)): RenderThread {
    const thread = new RenderThread(spawned, this.#options, (ended) => {
      this.#awaitEnd(ended);
      this.#poolTotals.retire(thread.pools, this.#gauges);
      this.#all.delete(thread);
      if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    });
    this.#all.add(thread);
    this.#lastGrowth = Date.now();
    for (const [kind, declaration] of this.#prepared.values()) thread.prepare(kind, declaration);
    return thread;
  }

  #tick(): void {
    const now = Date.now();
    const { deadline } = this.#options;
    const timeoutMs = 1000 * this.#limits[deadline];
    for (const [thread, task] of this.#running) {
      task.waiting = thread.hasOnlyWaited();
      // Stopping a thread that is still starting would leave a busy machine with none that ever gets ready.
      const ranMs = now - Math.max(task.since, thread.readySince);
      if (ranMs > timeoutMs) thread.stop(timedOut(task.job, deadline, this.#limits));
    }
    while (this.#line.length > 0 && now - this.#line[0].since > timeoutMs) {
      this.#line.shift()?.finish(busy(pastLimit(deadline, this.#limits, "the wait for a thread").message));
    }
    this.#dropAbandoned();
    this.#dispatch();
    if (this.#idle.length > 1 && now - this.#idle[0].lastUsed > IDLE_MS) this.#idle[0].stop(closing());
    if (this.#running.size === 0) this.#ticker.unref();
  }
}

function placeOf({ location }: Step): string {
  return `${location.uri}:${location.line}:${location.column}`;
}

function closing(): ImagoError {
  return new ImagoError("IMAGO_THREAD_LOST", "the render thread was closed.");
}

function busy(message: string): Outcome {
  return failed(new ImagoError("IMAGO_BUSY", message));
}

/** Each step's component and source. */
export function stepsOf({ stages, last }: Plan): string[] {
  return [...stages, last].map(({ declaration, src }) => `${declaration.name} ${src}`.trim());
}

function timedOut({ plan }: Job, deadline: Deadline, limits: Limits): ImagoError {
  return pastLimit(deadline, limits, `the pipeline (${stepsOf(plan).join(" → ")})`, {
    location: (plan.stages[0] ?? plan.last).location,
    advice: "Look for an endless template or query.",
  });
}
