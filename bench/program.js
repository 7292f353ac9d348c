import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const IMAGO = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

const START_LIMIT_MS = 60_000;
const KEPT_LOG_CHARACTERS = 2000;
/** Linux's USER_HZ is 100. */
const TICK_MS = 10;

/** A process that is measured. */
export class Program {
  #child;
  #closed;
  #outputs;
  log = "";

  constructor(command, commandArguments, signal) {
    this.#child = spawn(command, commandArguments, { signal, killSignal: "SIGKILL" });
    this.#closed = new Promise((resolve) => this.#child.once("close", resolve));
    this.#outputs = [this.#child.stdout, this.#child.stderr].map((input) => createInterface({ input }));
    this.onLine((line) => {
      this.log = `${this.log}${line}\n`.slice(-KEPT_LOG_CHARACTERS);
    });
  }

  get pid() {
    return this.#child.pid;
  }

  get hasEnded() {
    return (this.#child.exitCode ?? this.#child.signalCode) !== null;
  }

  onLine(listener) {
    for (const output of this.#outputs) output.on("line", listener);
  }

  /** Gives the match in the line that says that it is ready. */
  started(pattern) {
    return new Promise((resolve, reject) => {
      this.onLine((line) => pattern.test(line) && resolve(pattern.exec(line)));
      this.#child.on("error", reject);
      this.#child.once("close", () => reject(new Error("The process ended before it was ready.")));
      setTimeout(() => reject(new Error("The process did not get ready.")), START_LIMIT_MS).unref();
    });
  }

  /** Its resident bytes, now and at their peak. Only Linux tells them. */
  memory() {
    if (process.platform !== "linux") return {};
    const status = readFileSync(`/proc/${this.#child.pid}/status`, "utf8");
    const bytes = (field) => 1024 * Number(new RegExp(`${field}:\\s+(\\d+) kB`).exec(status)[1]);
    return { resident: bytes("VmRSS"), peak: bytes("VmHWM") };
  }

  /** The CPU time of all its threads so far, or NaN if this is not Linux. */
  cpuMilliseconds() {
    if (process.platform !== "linux") return Number.NaN;
    const fields = readFileSync(`/proc/${this.#child.pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    return TICK_MS * (Number(fields[11]) + Number(fields[12]));
  }

  async stop() {
    this.#child.kill("SIGKILL");
    await this.#closed;
  }
}
