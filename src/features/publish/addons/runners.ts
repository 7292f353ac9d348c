import { ImagoError } from "../../../base/errors.js";
import type { Reporter } from "../publication.js";
import type { Performed, Runner } from "./runner.js";
import type { Task } from "./task.js";

/** A runner keeps its compiled stylesheets, but a server that has stopped publishing should have its memory back. */
const IDLE_MS = 30_000;

/** Gives each task a runner to itself. */
export class Runners {
  readonly #create: () => Runner;
  readonly #all = new Set<Runner>();
  /** The most recently used last. */
  readonly #idle: { readonly runner: Runner; readonly timer: NodeJS.Timeout }[] = [];
  #closed = false;

  constructor(create: () => Runner) {
    this.#create = create;
  }

  async perform(task: Task, reporter?: Reporter, signal?: AbortSignal): Promise<Performed> {
    if (this.#closed || signal?.aborted) throw stopped();
    const runner = this.#take();
    let ending: Promise<void> | undefined;
    const abort = (): void => {
      ending = this.#end(runner);
    };
    signal?.addEventListener("abort", abort);
    try {
      return await runner.perform(task, reporter);
    } catch (error) {
      throw this.#all.has(runner) ? error : stopped();
    } finally {
      signal?.removeEventListener("abort", abort);
      // The caller may now remove the output folder, so the thread must have ceased to write there.
      await ending;
      if (this.#all.has(runner)) this.#rest(runner);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { timer } of this.#idle.splice(0)) clearTimeout(timer);
    await Promise.all([...this.#all].map((runner) => this.#end(runner)));
  }

  #take(): Runner {
    const idle = this.#idle.pop();
    clearTimeout(idle?.timer);
    const runner = idle?.runner ?? this.#create();
    this.#all.add(runner);
    return runner;
  }

  #rest(runner: Runner): void {
    const timer = setTimeout(() => {
      // All wait equally long, so this one is the oldest.
      this.#idle.shift();
      void this.#end(runner);
    }, IDLE_MS);
    this.#idle.push({ runner, timer: timer.unref() });
  }

  #end(runner: Runner): Promise<void> {
    this.#all.delete(runner);
    return runner.close();
  }
}

function stopped(): ImagoError {
  return new ImagoError("IMAGO_THREAD_LOST", "the add-on was stopped before it had finished.");
}
