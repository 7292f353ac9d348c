import { type ChildProcess, fork } from "node:child_process";
import type { SiteSettings } from "../../config/settings.js";
import type { Log } from "../../base/log.js";
import type { RecordChange } from "./events.js";

const RESTART_MS = 5000;

export interface WatchSetup {
  readonly site: SiteSettings;
  readonly tellsChanges: boolean;
}

export type FromWatch =
  | { readonly type: "ready" }
  | { readonly type: "changes"; readonly changes: readonly RecordChange[] }
  | { readonly type: "log"; readonly level: keyof Log; readonly message: string };

/** The server's end of watch-process.ts. */
export class Watch {
  readonly #setup: WatchSetup;
  readonly #log: Log;
  readonly #onChange: (change: RecordChange) => void;
  /** Settles once every later change will be told, or the first look has failed. */
  readonly ready: Promise<void>;
  #child: ChildProcess | undefined;
  #restart: NodeJS.Timeout | undefined;

  constructor(setup: WatchSetup, log: Log, onChange: (change: RecordChange) => void) {
    this.#setup = setup;
    this.#log = log;
    this.#onChange = onChange;
    this.ready = new Promise((resolve) => this.#start(resolve));
  }

  /** A batch that is under way is rolled back, and done again at the next start. */
  async close(): Promise<void> {
    clearTimeout(this.#restart);
    const child = this.#child;
    this.#child = undefined;
    if (!child) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).once("error", resolve).kill("SIGKILL"));
  }

  #start(onReady?: () => void): void {
    const child = fork(new URL("./watch-process.js", import.meta.url), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#child = child;
    child.on("message", (message: FromWatch) => {
      if (message.type === "log") return this.#log[message.level](message.message);
      if (message.type === "changes") return message.changes.forEach(this.#onChange);
      if (this.#child !== child) return;
      // Like the render threads, it does not keep a program running.
      child.unref();
      child.channel?.unref();
      onReady?.();
    });
    const ended = (cause: string): void => {
      onReady?.();
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#log.error(`the process that follows record changes ended (${cause}). Another starts shortly.`);
      this.#restart = setTimeout(() => this.#start(), RESTART_MS).unref();
    };
    child.on("exit", (code, signal) => ended(signal ?? `exit code ${code}`));
    child.on("error", (error) => ended(error.message));
    child.send(this.#setup);
  }
}
