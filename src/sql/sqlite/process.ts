import { type ChildProcess, fork } from "node:child_process";
import type { Context } from "../../pipeline/context.js";
import { QueryError } from "../connection.js";
import type { ExecuteMessage, Reply } from "./messages.js";

interface Waiter {
  resolve(reply: Reply): void;
  reject(error: QueryError): void;
}

/** This thread's end of child.ts. */
export class SqliteProcess {
  static #current: SqliteProcess | undefined;

  /** The process that all of this thread's connections share, started anew if it has ended. */
  static running(context: Pick<Context, "adoptProcess">): SqliteProcess {
    if (SqliteProcess.#current?.ended !== false) SqliteProcess.#current = new SqliteProcess(context);
    return SqliteProcess.#current;
  }

  readonly #child: ChildProcess;
  readonly #waiting: Waiter[] = [];
  #failure: QueryError | undefined;

  private constructor(context: Pick<Context, "adoptProcess">) {
    const child = fork(new URL("./child.js", import.meta.url), {
      execArgv: [],
      stdio: ["pipe", "ignore", "inherit", "ipc"],
    });
    this.#child = child;
    if (child.pid !== undefined) child.once("exit", context.adoptProcess(child.pid));
    child.on("message", (reply: Reply) => this.#waiting.shift()?.resolve(reply));
    child.on("exit", (code, signal) => this.#end(signal ?? `exit code ${code}`));
    child.on("error", (error) => this.#end(error.message));
  }

  get ended(): boolean {
    return this.#failure !== undefined;
  }

  execute(message: ExecuteMessage): Promise<Reply> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#child.send(message);
    });
  }

  close(connection: number): void {
    if (!this.ended) this.#child.send({ close: connection });
  }

  #end(cause: string): void {
    this.#failure ??= new QueryError("The process that runs SQLite ended. The next request starts another.", cause);
    this.#child.stdin?.destroy();
    for (const waiter of this.#waiting.splice(0)) waiter.reject(this.#failure);
  }
}
