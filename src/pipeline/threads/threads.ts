import { ImagoError } from "../../errors.js";
import type { Job, Outcome } from "../job.js";
import { type JobOwner, RenderThread, type ThreadOptions } from "./thread.js";

/** Gives each job a render thread of its own. */
export class Threads {
  readonly #options: ThreadOptions;
  readonly #all = new Set<RenderThread>();
  readonly #idle: RenderThread[] = [];

  constructor(options: ThreadOptions) {
    this.#options = options;
  }

  async run(job: Job, owner: JobOwner): Promise<Outcome> {
    const thread = this.#idle.pop() ?? this.#start();
    // Idle threads do not keep the process alive; a job must.
    const keepAlive = setInterval(() => {}, 1000);
    const outcome = await thread.run(job, owner);
    clearInterval(keepAlive);
    if (!thread.isStopped) this.#idle.push(thread);
    return outcome;
  }

  async close(): Promise<void> {
    const reason = new ImagoError("IMAGO_THREAD_LOST", "the site was closed.");
    await Promise.all([...this.#all].map((thread) => thread.stop(reason)));
  }

  #start(): RenderThread {
    const thread = new RenderThread(this.#options, () => {
      this.#all.delete(thread);
      if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    });
    this.#all.add(thread);
    return thread;
  }
}
