import { ImagoError, messageOf } from "../../errors.js";
import type { Log } from "../../log.js";
import { describeError } from "../../site/report.js";
import type { Compiler, Reporter } from "../publication.js";
import { extendLog } from "./job-log.js";
import type { Outputs } from "./outputs.js";
import type { Lease, PublicationState, Queue, Report } from "./queue.js";

/** Often enough to show progress and to notice a removal soon, and four times in the shortest lease. */
const HEARTBEAT_MS = 250;

export interface Workplace {
  readonly queue: Queue;
  readonly outputs: Outputs;
  readonly compiler: Compiler;
  readonly log: Log;
  readonly leaseMs: number;
}

/** One attempt at a job, from its lease to its end. */
export class Run {
  readonly lease: Lease;
  /** Never rejects. Gives nothing if the job was lost, removed or given back. */
  readonly ended: Promise<PublicationState | undefined>;
  readonly #workplace: Workplace;
  readonly #name: string;
  readonly #stopping = new AbortController();
  #shuttingDown = false;
  #progress = 0;
  #lines: string[] = [];
  #renewal: Promise<void> | undefined;

  constructor(lease: Lease, workplace: Workplace) {
    this.lease = lease;
    this.#workplace = workplace;
    this.#name = `publication ${JSON.stringify(lease.publication.id)}`;
    this.ended = this.#perform().catch((error) => {
      workplace.log.error(`${this.#name} will run again, as its end could not be recorded: ${messageOf(error)}`);
      return undefined;
    });
  }

  /** Stops the work, and gives the job back. */
  stop(): void {
    this.#stopping.abort();
  }

  /** From now on a failure gives the job back: the signal that ends this process may have reached FOP as well. */
  expectShutdown(): void {
    this.#shuttingDown = true;
  }

  async #perform(): Promise<PublicationState | undefined> {
    const { queue, outputs, log } = this.#workplace;
    const files = await this.#whileLeased(() => this.#compile());
    const interrupted = !files && this.#stopping.signal.aborted;
    if (interrupted) await queue.release(this.lease);
    const ending = interrupted ? undefined : await queue.finish(this.lease, { ...this.#report(), outputs: files });
    const unused = ending && files ? ending.replaced : this.lease.token;
    if (unused) await outputs.discard(unused);
    if (!ending) log.info(`${this.#name} was stopped`);
    else if (files) log.info(`${this.#name} is done`);
    return ending?.state;
  }

  /** Gives nothing if the work failed or was stopped. */
  async #compile(): Promise<string[] | undefined> {
    const { compiler, outputs, log } = this.#workplace;
    const { signal } = this.#stopping;
    const reporter: Reporter = {
      progress: (share) => {
        if (Number.isFinite(share)) this.#progress = Math.min(Math.max(share, 0), 1);
      },
      log: (text) => {
        this.#lines = extendLog(this.#lines, text.split(/\r?\n/));
      },
    };
    try {
      const folder = await outputs.stage(this.lease.token);
      signal.throwIfAborted();
      const files = await compiler.compile(this.lease.publication, folder, reporter, signal);
      // Work that was told to stop may have left off early.
      return signal.aborted ? undefined : files;
    } catch (thrown) {
      if (this.#shuttingDown) this.stop();
      if (signal.aborted) return undefined;
      const failure = describeError(ImagoError.from(thrown));
      reporter.log(failure);
      log.warn(`${this.#name} failed: ${failure}`);
      return undefined;
    }
  }

  async #whileLeased<T>(work: () => Promise<T>): Promise<T> {
    // If the queue cannot be reached for a whole lease, another worker may have the job.
    const expiry = setTimeout(() => this.stop(), this.#workplace.leaseMs);
    const heartbeat = setInterval(() => {
      this.#renewal ??= this.#renew(expiry).finally(() => {
        this.#renewal = undefined;
      });
    }, HEARTBEAT_MS);
    try {
      return await work();
    } finally {
      clearInterval(heartbeat);
      await this.#renewal;
      clearTimeout(expiry);
    }
  }

  async #renew(expiry: NodeJS.Timeout): Promise<void> {
    const report = this.#report();
    try {
      if (await this.#workplace.queue.renew(this.lease, report)) expiry.refresh();
      else this.stop();
    } catch (error) {
      this.#lines = extendLog(report.lines, this.#lines);
      this.#workplace.log.warn(`the lease of ${this.#name} could not be renewed: ${messageOf(error)}`);
    }
  }

  #report(): Report {
    return { progress: this.#progress, lines: this.#lines.splice(0) };
  }
}
