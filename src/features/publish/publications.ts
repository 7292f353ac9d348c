import { join } from "node:path";
import type { RedisSettings } from "../redis/settings.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { FolderOutputs } from "./outputs/folder-outputs.js";
import type { OutputFile, Outputs } from "./outputs/outputs.js";
import { hasQueue, QUEUE_FILE } from "./places.js";
import type { Compiler, Publication } from "./publication.js";
import { Outages } from "./queue/outages.js";
import type { Output, PublicationState, Queue } from "./queue/queue.js";
import type { Workplace } from "./queue/run.js";
import { SqliteQueue } from "./queue/sqlite-queue.js";
import { Worker } from "./queue/worker.js";
import { DEFAULT_LEASE } from "./settings.js";

export type { PublicationState };

const OUTPUTS_FOLDER = "publications/outputs";
const STAGING_FOLDER = "publications/staging";
/** Counts whole characters. Half of a surrogate pair is none, and could not be stored. */
const ID = /^\P{Cs}{1,200}$/u;

/** A site's publications: their queue, their outputs, and the runs of this process. */
export class Publications {
  readonly #queue: Queue;
  readonly #outputs: Outputs;
  readonly #outages: Outages;
  readonly #worker: Worker;

  /** Nothing is read or made until the first use. `lease` is in seconds. */
  static open(stateFolder: string, compiler: Compiler, log: Log, lease: number = DEFAULT_LEASE): Publications {
    const leaseMs = lease * 1000;
    const queue = new SqliteQueue(join(stateFolder, QUEUE_FILE), { leaseMs });
    const outputs = new FolderOutputs(join(stateFolder, OUTPUTS_FOLDER), log);
    return new Publications({ queue, outputs, compiler, log, leaseMs, outages: new Outages(log) });
  }

  /** The publications that all processes on a Redis share. It need not be up. */
  static async onRedis(
    redis: RedisSettings,
    stateFolder: string,
    compiler: Compiler,
    log: Log,
    lease: number = DEFAULT_LEASE,
  ): Promise<Publications> {
    const [{ RedisQueue }, { RedisOutputs }] = await Promise.all([
      import("./queue/redis/redis-queue.js"),
      import("./outputs/redis-outputs.js"),
      warnOfLocalJobs(stateFolder, log),
    ]);
    const leaseMs = lease * 1000;
    // A sweep knows only the tokens of its own queue.
    const staging = new FolderOutputs(join(stateFolder, `${STAGING_FOLDER}-${redis.prefix}`), log);
    const queue = new RedisQueue(redis, { leaseMs });
    const outages = new Outages(log, async () => {
      // If this fails, the next contact asks again.
      for (const problem of await queue.problems().catch(() => [])) log.warn(problem);
    });
    return new Publications({ queue, outputs: new RedisOutputs(redis, staging), compiler, log, leaseMs, outages });
  }

  private constructor(workplace: Workplace) {
    this.#queue = workplace.queue;
    this.#outputs = workplace.outputs;
    this.#outages = workplace.outages;
    this.#worker = new Worker(workplace);
  }

  async submit(publication: Publication): Promise<PublicationState> {
    const state = await this.#accept(publication);
    this.#worker.wake();
    return state;
  }

  /** The immediate mode: goes ahead of the queue, but waits for a run of the same id. Gives how it ended. */
  async runNow(publication: Publication): Promise<PublicationState> {
    await this.#accept(publication);
    return this.#outages.watch(this.#worker.runNow(publication.id));
  }

  /** An id that is both running and waiting is listed twice. */
  list(): Promise<PublicationState[]> {
    return this.#outages.watch(this.#queue.list());
  }

  get(id: string): Promise<PublicationState> {
    return this.#outages.watch(this.#queue.get(id));
  }

  /** Stops the id if it is running, and removes it with its output. False if it was not there. */
  async remove(id: string): Promise<boolean> {
    const output = await this.#outputOf(id);
    if (!(await this.#outages.watch(this.#queue.remove(id)))) return false;
    this.#worker.stop(id);
    if (output) await this.#outputs.discard(output.token);
    return true;
  }

  /** A file of the id's last good output. The caller reads or destroys the stream. */
  async output(id: string, path: string): Promise<OutputFile | undefined> {
    const output = await this.#outputOf(id);
    // Only a path that the run listed is opened.
    if (!output?.files.includes(path)) return undefined;
    const file = await this.#outputs.open(output.token, path);
    if (file) return file;
    const replacedMeanwhile = (await this.#outputOf(id))?.token !== output.token;
    return replacedMeanwhile ? this.output(id, path) : undefined;
  }

  /** Runs queued publications in this process, `jobs` at a time. */
  startWorker(jobs: number): Promise<void> {
    return this.#worker.start(jobs);
  }

  /** Finishes or gives back this process's jobs. The compiler stays open. */
  async close(): Promise<void> {
    await this.#worker.close();
    await Promise.all([this.#queue.close(), this.#outputs.close()]);
  }

  #outputOf(id: string): Promise<Output | undefined> {
    return this.#outages.watch(this.#queue.output(id));
  }

  #accept(publication: Publication): Promise<PublicationState> {
    if (ID.test(publication.id)) return this.#outages.watch(this.#queue.submit(publication));
    throw new ImagoError("IMAGO_BAD_PUBLICATION", "an id must be text of 1 to 200 characters.");
  }
}

/** Jobs that were accepted without --redis would otherwise wait unseen. */
async function warnOfLocalJobs(stateFolder: string, log: Log): Promise<void> {
  if (!hasQueue(stateFolder)) return;
  const file = join(stateFolder, QUEUE_FILE);
  const local = new SqliteQueue(file, { leaseMs: DEFAULT_LEASE * 1000 });
  try {
    const { length } = (await local.list()).filter(({ status }) => status === "queued" || status === "running");
    if (length === 0) return;
    log.warn(
      `${file} holds ${length} unfinished ${length === 1 ? "publication" : "publications"}, and with --redis that ` +
        "queue is not run. Submit again, or run imago worker without --redis.",
    );
  } catch (error) {
    log.warn(`publications from before --redis may be waiting: ${messageOf(error)}`);
  } finally {
    await local.close();
  }
}
