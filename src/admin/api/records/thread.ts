import { pastLimit } from "../../../base/limits.js";
import type { Log } from "../../../base/log.js";
import type { SiteSettings } from "../../../config/settings.js";
import { spawnThread } from "../../../threads/spawn.js";
import { type Task, tasksIn } from "../../../threads/task.js";
import { Thread } from "../../../threads/thread.js";

const ENTRY = new URL("./tasks.js", import.meta.url);
const NAME = "the thread that works on the records";
const IDLE_MS = 60_000;

export const storeTask = tasksIn<typeof import("./tasks.js")>(ENTRY);

/** Works on the store where that cannot stall pages. Its tasks take turns, and it runs only while it is in use. */
export class StoreThread {
  readonly #settings: SiteSettings;
  readonly #log: Log;
  readonly #work = new Set<Promise<unknown>>();
  #thread: Thread | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(settings: SiteSettings, log: Log) {
    this.#settings = settings;
    this.#log = log;
  }

  async run<Input, Result, Owner>(task: Task<Input, Result, Owner>, input: Input, owner?: Owner): Promise<Result> {
    clearTimeout(this.#idle);
    if (!this.#thread || this.#thread.isStopped) this.#thread = this.#start();
    const result = this.#thread.run(task, input, owner);
    this.#work.add(result);
    try {
      return await result;
    } finally {
      this.#work.delete(result);
      if (this.#work.size === 0) this.#idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
    }
  }

  /** Waits for the tasks. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await Promise.allSettled(this.#work);
    await Promise.allSettled([thread?.run(storeTask("close"), undefined)]);
    await thread?.stop();
  }

  #start(): Thread {
    const { limits } = this.#settings;
    return new Thread(spawnThread(ENTRY, limits.memory), {
      name: NAME,
      setup: this.#settings,
      log: this.#log,
      outOfMemory: () => pastLimit("memory", limits, `the heap of ${NAME}`),
    });
  }
}
