import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../base/errors.js";
import { isOutage } from "./outages.js";
import type { Lease, PublicationState } from "./queue.js";
import { Run, type Workplace } from "./run.js";

const POLL_MS = 100;
const GRACE_MS = 3000;
const LEASES_BETWEEN_SWEEPS = 4;

/** The runs of one process: those that it polls for, and those that are wanted at once. */
export class Worker {
  readonly #workplace: Workplace;
  readonly #runs = new Set<Run>();
  #polling: Promise<void> | undefined;
  #sweeping: Promise<void> | undefined;
  #room = 0;
  #closing = false;
  #sweeper: NodeJS.Timeout | undefined;
  #wake: (() => void) | undefined;
  #lastProblem = "";

  constructor(workplace: Workplace) {
    this.#workplace = workplace;
  }

  /** Polls, and takes a job whenever fewer than `jobs` are running. Throws on a fault that will not pass. */
  async start(jobs: number): Promise<void> {
    const { outputs, leaseMs } = this.#workplace;
    await this.#sweep();
    if (jobs > 0) await outputs.prepare();
    if (this.#closing) return;
    this.#room = jobs;
    const sweep = (): void => void this.#sweep().catch((error) => this.#complain(error));
    this.#sweeper ??= setInterval(sweep, leaseMs * LEASES_BETWEEN_SWEEPS);
    if (jobs > 0) this.#polling ??= this.#poll();
  }

  /** Looks at the queue without waiting for the next poll. */
  wake(): void {
    this.#wake?.();
  }

  /** Runs an id's waiting job out of turn, once the id is not running. If another worker is first, waits for that. */
  async runNow(id: string): Promise<PublicationState> {
    const { queue } = this.#workplace;
    for (;;) {
      const lease = this.#closing ? undefined : await queue.take({ id });
      const state = (lease && (await this.#run(lease))) ?? (await queue.get(id));
      if (this.#closing || (state.status !== "queued" && state.status !== "running")) return state;
      await sleep(POLL_MS);
    }
  }

  stop(id: string): void {
    for (const run of this.#runs) if (run.lease.publication.id === id) run.stop();
  }

  /** Lets the runs finish for a short while, and then gives back the rest. */
  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#sweeper);
    this.wake();
    await Promise.allSettled([this.#polling, this.#sweeping]);
    const runs = [...this.#runs];
    for (const run of runs) run.expectShutdown();
    const grace = setTimeout(() => {
      for (const run of runs) run.stop();
    }, GRACE_MS);
    await Promise.all(runs.map((run) => run.ended));
    clearTimeout(grace);
  }

  async #sweep(): Promise<void> {
    const { queue, outputs, outages } = this.#workplace;
    try {
      this.#sweeping = outputs.sweep(() => outages.watch(queue.tokens()));
      await this.#sweeping;
    } catch (error) {
      if (!isOutage(error)) throw error;
    }
  }

  async #poll(): Promise<void> {
    while (!this.#closing) {
      const lease = this.#hasRoom() ? await this.#take() : undefined;
      if (lease) void this.#run(lease);
      else if (!this.#closing) await this.#rest();
    }
  }

  #hasRoom(): boolean {
    return this.#runs.size < this.#room && ![...this.#runs].some((run) => run.lease.suspect);
  }

  async #take(): Promise<Lease | undefined> {
    const { queue, outages } = this.#workplace;
    try {
      const lease = await outages.watch(queue.take({ busy: this.#runs.size > 0 }));
      this.#lastProblem = "";
      return lease;
    } catch (error) {
      if (!isOutage(error)) this.#complain(error);
      return undefined;
    }
  }

  #rest(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL_MS);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async #run(lease: Lease): Promise<PublicationState | undefined> {
    const run = new Run(lease, this.#workplace);
    this.#runs.add(run);
    const state = await run.ended;
    this.#runs.delete(run);
    this.wake();
    return state;
  }

  /** A lasting fault is logged once, not at every poll. */
  #complain(error: unknown): void {
    const problem = messageOf(error);
    if (problem !== this.#lastProblem) this.#workplace.log.error(problem);
    this.#lastProblem = problem;
  }
}
