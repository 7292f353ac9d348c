import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import type { SiteSettings } from "../../../config/settings.js";
import { ImagoError, messageOf } from "../../../base/errors.js";
import type { RecordTransform } from "../../../features/records/update.js";
import { connect } from "./connection.js";
import type { Requester, Tasks } from "./tasks.js";

const ENTRY = new URL("./thread-entry.js", import.meta.url);
const IDLE_MS = 60_000;

type RemoteTasks = BirpcReturn<Tasks, Requester>;

/** The main thread's part in one task. */
export interface Partner {
  readonly read?: () => Promise<Uint8Array | undefined>;
  readonly write?: (piece: Uint8Array) => Promise<void>;
  readonly transform?: RecordTransform;
}

/** Works on the store where that cannot stall pages. Its tasks take turns, and it runs only while it is in use. */
export class StoreThread {
  readonly #settings: SiteSettings;
  readonly #partners = new Map<number, Partner>();
  readonly #work = new Set<Promise<unknown>>();
  #running: { worker: Worker; tasks: RemoteTasks } | undefined;
  #idle: NodeJS.Timeout | undefined;
  #lastTicket = 0;

  constructor(settings: SiteSettings) {
    this.#settings = settings;
  }

  async run<Result>(
    task: (tasks: RemoteTasks, ticket: number) => Promise<Result>,
    partner: Partner = {},
  ): Promise<Result> {
    clearTimeout(this.#idle);
    this.#running ??= this.#start();
    const ticket = ++this.#lastTicket;
    const result = task(this.#running.tasks, ticket);
    this.#partners.set(ticket, partner);
    this.#work.add(result);
    try {
      return await result;
    } finally {
      this.#partners.delete(ticket);
      this.#work.delete(result);
      if (this.#work.size === 0) this.#idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
    }
  }

  /** Waits for the tasks, as terminating a thread inside native code can abort the process. */
  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await Promise.allSettled(this.#work);
    await Promise.allSettled([running?.tasks.close()]);
    await running?.worker.terminate();
  }

  #start(): { worker: Worker; tasks: RemoteTasks } {
    // The flags of the program that embeds us may not suit a thread.
    const worker = new Worker(ENTRY, { workerData: this.#settings, execArgv: [] });
    const tasks = connect<Tasks, Requester>(worker, {
      read: async (ticket) => this.#partner(ticket, "read")(),
      write: async (ticket, piece) => this.#partner(ticket, "write")(piece),
      transform: async (ticket, record) => this.#partner(ticket, "transform")(record),
    });
    const lose = (cause: string): void => {
      if (this.#running?.worker === worker) this.#running = undefined;
      tasks.$close(new ImagoError("IMAGO_THREAD_LOST", `the thread that works on the records ${cause}.`));
    };
    worker.on("error", (error) => lose(`crashed: ${messageOf(error)}`));
    worker.on("exit", () => lose("ended"));
    return { worker, tasks };
  }

  #partner<Name extends keyof Partner>(ticket: number, name: Name): NonNullable<Partner[Name]> {
    const part = this.#partners.get(ticket)?.[name];
    if (!part) throw new ImagoError("IMAGO_INTERNAL", `a task asked to ${name} after it had ended.`);
    return part;
  }
}
