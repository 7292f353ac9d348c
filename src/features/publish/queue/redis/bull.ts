import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import {
  createRedisBackend,
  type IQueueBackend,
  type IRedisClient,
  type JobJson,
  type MinimalJob,
  type WorkerOptions,
} from "bullmq";
import type { Entry, Job } from "./entry.js";
import type { Argument } from "./link.js";

export const QUEUE_NAME = "publications";
/** BullMQ's token for a job whose lock has expired. */
const NO_LOCK = "0";

/**
 * An id has one BullMQ job, so it cannot run twice at once. What was submitted while it is active travels in its data,
 * and its priority is its place, which it therefore keeps when it is put back. `Queue.add` stops priorities at 2^21 to
 * keep the order of equal ones. No two places are equal, so the backend is called directly, which has no such limit.
 */
export interface JobData {
  readonly job: Job;
  readonly follower?: Job;
}

/** A script with its arguments, of which the first `keys` are keys. */
export interface Step {
  readonly name: string;
  readonly lua: string;
  readonly keys: number;
  readonly args: readonly Argument[];
}

/** BullMQ forbids some ids, such as numbers, and an id must not be the name of one of its keys. */
export function jobIdOf(id: string): string {
  return `id-${Buffer.from(id).toString("base64url")}`;
}

/**
 * The scripts that BullMQ runs for `work`. Each is atomic, but a change of an id takes several, so BullMQ is given a
 * client that notes them down for the store to run as one.
 */
export async function stepsOf(
  prefix: string,
  lockDuration: number,
  work: (bull: IQueueBackend) => Promise<unknown>,
): Promise<Step[]> {
  const client = new Recorder();
  // It has only the part of a client that scripts need, so anything else fails loudly.
  const connection = client as unknown as IRedisClient;
  const options: WorkerOptions = { connection, prefix, lockDuration, skipVersionCheck: true };
  await work(createRedisBackend(QUEUE_NAME, options));
  return client.steps;
}

class Recorder extends EventEmitter {
  readonly steps: Step[] = [];
  readonly #scripts = new Map<string, { lua: string; numberOfKeys: number }>();
  // BullMQ knows a client by these.
  readonly status = "ready";
  readonly isCluster = false;
  readonly options = {};
  readonly connect = unsupported;
  readonly disconnect = unsupported;
  readonly duplicate = unsupported;
  readonly multi = unsupported;
  readonly pipeline = unsupported;
  readonly scanStream = unsupported;

  defineCommand(name: string, script: { lua: string; numberOfKeys: number }): void {
    this.#scripts.set(name, script);
  }

  async runCommand(name: string, args: Argument[]): Promise<void> {
    const { lua, numberOfKeys } = this.#scripts.get(name) ?? unsupported();
    this.steps.push({ name, lua, keys: numberOfKeys, args });
  }
}

function unsupported(): never {
  throw new Error("BullMQ asked for more than a script");
}

/** Takes an id's BullMQ job from one entry to the next. A running job that is another object has its lock extended. */
export async function move(bull: IQueueBackend, id: string, from: Entry, to: Entry, leaseMs: number): Promise<void> {
  const handle = { id, opts: {} } as MinimalJob;
  const old = from.running ?? from.waiting;
  const job = to.running ?? to.waiting;
  const lock = from.token ?? NO_LOCK;
  if (!job) {
    if (from.running) await bull.moveToCompleted(handle, null, true, lock, false);
    else if (old) await bull.remove(id, false);
    return;
  }
  const data = dataOf(job, to);
  if (!old) {
    const added = { name: "publication", data: JSON.stringify(data), timestamp: Date.now() };
    await bull.addJob({ ...added, opts: { priority: job.place } } as JobJson, id);
    return;
  }
  // Most renewals have nothing new, and a log may be long.
  if (!isDeepStrictEqual(data, dataOf(old, from))) await bull.updateData(handle, data);
  if (!from.running && to.token) {
    // Out of turn: a job without a priority comes before all others.
    await bull.changePriority(id, 0);
    await bull.moveToActive(to.token);
    await bull.changePriority(id, job.place);
  } else if (from.running && !to.running) {
    await bull.changePriority(id, job.place);
    await bull.moveJobFromActiveToWait(id, lock);
  } else if (to.running && to.running !== from.running && !job.removed) {
    await bull.extendLock(id, lock, leaseMs);
  }
}

function dataOf(job: Job, { running, waiting }: Entry): JobData {
  return { job, follower: running && waiting };
}
