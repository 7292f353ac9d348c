import { basename } from "node:path";
import type { DataSourceSettings } from "../../config/settings.js";
import type { Context } from "../../pipeline/context.js";
import { type Connection, QueryError, type Result, resultTooLarge, type Statement } from "../connection.js";
import { sqliteDialect } from "./dialect.js";
import { SqliteProcess } from "./process.js";

let connectionsMade = 0;

export class SqliteConnection implements Connection {
  readonly dialect = sqliteDialect;
  inTransaction = false;
  readonly #number = ++connectionsMade;
  readonly #file: string | undefined;
  #process: SqliteProcess | undefined;

  constructor(source: DataSourceSettings) {
    this.#file = source.file;
  }

  get lost(): boolean {
    return this.#process?.ended ?? false;
  }

  async execute({ sql, parameters }: Statement, context: Pick<Context, "adoptProcess">): Promise<Result> {
    const file = this.#file;
    this.#process ??= SqliteProcess.running(context);
    const reply = await this.#process.execute({ connection: this.#number, file, sql, parameters });
    this.inTransaction = reply.inTransaction;
    if ("result" in reply) return reply.result;
    if ("tooLarge" in reply) throw resultTooLarge();
    throw new QueryError(file === undefined ? reply.error : reply.error.replaceAll(file, () => basename(file)));
  }

  async close(): Promise<void> {
    this.#process?.close(this.#number);
  }
}
