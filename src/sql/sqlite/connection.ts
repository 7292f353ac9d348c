import { basename } from "node:path";
import type { DataSourceSettings } from "../../config/settings.js";
import { currentLimits } from "../../limits.js";
import { ImagoError } from "../../errors.js";
import type { Context } from "../../pipeline/context.js";
import { type Connection, QueryError, type Result, resultTooLarge, type Statement } from "../connection.js";
import { sqliteDialect } from "./dialect.js";
import { SqliteProcess } from "./process.js";
import { readIfShort } from "./short-reads.js";

let connectionsMade = 0;

export class SqliteConnection implements Connection {
  readonly dialect = sqliteDialect;
  inTransaction = false;
  readonly #number = ++connectionsMade;
  readonly #file: string | undefined;
  #holdsState = false;
  #process: SqliteProcess | undefined;

  constructor(source: DataSourceSettings) {
    this.#file = source.file;
  }

  get lost(): boolean {
    return this.#process?.ended ?? false;
  }

  async execute(statement: Statement, context: Pick<Context, "adoptProcess">): Promise<Result> {
    const { sql, parameters } = statement;
    const file = this.#file;
    this.#holdsState ||= statement.leavesState === true;
    // Only this connection sees its open transaction, its settings and its temporary tables.
    if (file !== undefined && !this.inTransaction && !this.#holdsState && /^\s*select\s/i.test(sql)) {
      const rows = readIfShort(file, statement);
      if (rows) return rows;
    }
    this.#process ??= SqliteProcess.running(context);
    const reply = await this.#process.execute({
      connection: this.#number,
      file,
      sql,
      parameters,
      limits: currentLimits(),
    });
    this.inTransaction = reply.inTransaction;
    if ("result" in reply) return reply.result;
    if ("fault" in reply) throw ImagoError.fromData(reply.fault);
    if ("tooLarge" in reply) throw resultTooLarge(reply.tooLarge);
    throw new QueryError(file === undefined ? reply.error : reply.error.replaceAll(file, () => basename(file)));
  }

  async close(): Promise<void> {
    this.#process?.close(this.#number);
  }
}
