import { existsSync } from "node:fs";
import { join } from "node:path";
import { ImagoError } from "../errors.js";
import type { Log } from "../log.js";
import type { Compiler, Publication } from "./publication.js";
import { type OutputFile, Outputs } from "./queue/outputs.js";
import type { PublicationState, Queue } from "./queue/queue.js";
import { SqliteQueue } from "./queue/sqlite-queue.js";
import { Worker } from "./queue/worker.js";
import { DEFAULT_LEASE } from "./settings.js";

export type { PublicationState };

const QUEUE_FILE = "publications/queue.sqlite";
const OUTPUTS_FOLDER = "publications/outputs";
/** Counts whole characters. Half of a surrogate pair is none, and could not be stored. */
const ID = /^\P{Cs}{1,200}$/u;

/** A site's publications: their queue, their outputs, and the runs of this process. */
export class Publications {
  readonly #queue: Queue;
  readonly #outputs: Outputs;
  readonly #worker: Worker;

  /** Nothing is read or made until the first use. `lease` is in seconds. */
  static open(stateFolder: string, compiler: Compiler, log: Log, lease: number = DEFAULT_LEASE): Publications {
    const leaseMs = lease * 1000;
    const queue = new SqliteQueue(join(stateFolder, QUEUE_FILE), { leaseMs });
    const outputs = new Outputs(join(stateFolder, OUTPUTS_FOLDER), queue, log);
    return new Publications(queue, outputs, new Worker({ queue, outputs, compiler, log, leaseMs }));
  }

  static exists(stateFolder: string): boolean {
    return existsSync(join(stateFolder, QUEUE_FILE));
  }

  private constructor(queue: Queue, outputs: Outputs, worker: Worker) {
    this.#queue = queue;
    this.#outputs = outputs;
    this.#worker = worker;
  }

  async submit(publication: Publication): Promise<PublicationState> {
    const state = await this.#accept(publication);
    this.#worker.wake();
    return state;
  }

  /** The immediate mode: goes ahead of the queue, but waits for a run of the same id. Gives how it ended. */
  async runNow(publication: Publication): Promise<PublicationState> {
    await this.#accept(publication);
    return this.#worker.runNow(publication.id);
  }

  /** An id that is both running and waiting is listed twice. */
  list(): Promise<PublicationState[]> {
    return this.#queue.list();
  }

  get(id: string): Promise<PublicationState> {
    return this.#queue.get(id);
  }

  /** Stops the id if it is running, and removes it with its output. False if it was not there. */
  async remove(id: string): Promise<boolean> {
    const output = await this.#queue.output(id);
    if (!(await this.#queue.remove(id))) return false;
    this.#worker.stop(id);
    if (output) await this.#outputs.discard(output.token);
    return true;
  }

  /** A file of the id's last good output. The caller reads or destroys the stream. */
  output(id: string, path: string): Promise<OutputFile | undefined> {
    return this.#outputs.open(id, path);
  }

  /** Runs queued publications in this process, `jobs` at a time. */
  startWorker(jobs: number): Promise<void> {
    return this.#worker.start(jobs);
  }

  /** Finishes or gives back this process's jobs. The compiler stays open. */
  async close(): Promise<void> {
    await this.#worker.close();
    await this.#queue.close();
  }

  #accept(publication: Publication): Promise<PublicationState> {
    if (ID.test(publication.id)) return this.#queue.submit(publication);
    throw new ImagoError("IMAGO_BAD_PUBLICATION", "an id must be text of 1 to 200 characters.");
  }
}
