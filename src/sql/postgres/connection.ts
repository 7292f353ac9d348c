import pg from "pg";
import type { DataSourceSettings } from "../../config/settings.js";
import { ImagoError, messageOf } from "../../errors.js";
import { currentLimits } from "../../limits.js";
import {
  type Cell,
  type Connection,
  isNumber,
  KEPT_STATEMENTS,
  limitPassed,
  QueryError,
  type Result,
  resultTooLarge,
  type Statement,
} from "../connection.js";
import { postgresDialect } from "./dialect.js";
import { clientConfig } from "./url.js";

const asSent = (text: string): string => text;
/** Stylesheets that were written for JDBC test for these words. */
const asBoolean = (text: string): string => (text === "t" ? "true" : "false");
const TYPES = { getTypeParser: (oid: number) => (oid === pg.types.builtins.BOOL ? asBoolean : asSent) };

/** The classes of error that a statement prepared for an older schema gives, before it has done anything. */
const OUTDATED = /^(?:0A|42)/;
/** The classes of error that are about the server and may name its files. */
const SERVER_FAULT = /^(?:53|58|F0|XX)/;

export class PostgresConnection implements Connection {
  readonly dialect = postgresDialect;
  readonly #source: DataSourceSettings;
  /** The name of each statement that is prepared on the server. */
  readonly #names = new Map<string, string>();
  #namesGiven = 0;
  #client: pg.Client | undefined;
  #failure: QueryError | undefined;

  constructor(source: DataSourceSettings) {
    this.#source = source;
  }

  get inTransaction(): boolean {
    return (this.#client?.getTransactionStatus() ?? "I") !== "I";
  }

  get lost(): boolean {
    return this.#failure !== undefined;
  }

  async execute(statement: Statement): Promise<Result> {
    if (this.#failure) throw this.#failure;
    const client = this.#client ?? (await this.#connect());
    try {
      return await this.#runPrepared(client, statement);
    } catch (thrown) {
      if (thrown instanceof ImagoError) throw thrown;
      if (!(thrown instanceof pg.DatabaseError) || thrown.severity === "FATAL") throw this.#lose("was closed", thrown);
      if (!SERVER_FAULT.test(thrown.code ?? "")) throw new QueryError(thrown.message);
      throw new QueryError(`The database server failed (${thrown.code}). The log says more.`, thrown.message);
    }
  }

  async close(): Promise<void> {
    await this.#client?.end();
  }

  async #connect(): Promise<pg.Client> {
    try {
      const client = new pg.Client({ ...clientConfig(this.#source), types: TYPES });
      this.#client = client;
      client.on("error", (error) => this.#lose("was closed", error));
      await client.connect();
      // The dialect reads strings in the standard way, so the server must.
      await client.query("SET standard_conforming_strings = on");
      // Ends a query whose thread is gone. Servers before version 14, and those on Windows, lack the check.
      await client
        .query("SET client_connection_check_interval = '1s'")
        .catch(() => client.query("SET statement_timeout = '10min'"));
      return client;
    } catch (thrown) {
      throw this.#lose("could not be made", thrown);
    }
  }

  #lose(what: string, cause: unknown): QueryError {
    const message = `The connection to the data source "${this.#source.name}" ${what}. The log says why.`;
    this.#failure ??= new QueryError(message, messageOf(cause));
    return this.#failure;
  }

  async #runPrepared(client: pg.Client, statement: Statement): Promise<Result> {
    // An outdated statement would abort a transaction, so there each is prepared afresh.
    if (this.inTransaction) return this.#run(client, statement);
    const known = this.#names.get(statement.sql);
    const name = known ?? (this.#namesGiven < KEPT_STATEMENTS ? `imago_${++this.#namesGiven}` : undefined);
    if (name !== undefined) this.#names.set(statement.sql, name);
    try {
      return await this.#run(client, statement, name);
    } catch (thrown) {
      if (known === undefined || !(thrown instanceof pg.DatabaseError) || !OUTDATED.test(thrown.code ?? ""))
        throw thrown;
      this.#names.delete(statement.sql);
      return this.#run(client, statement);
    }
  }

  #run(client: pg.Client, { sql, parameters }: Statement, name?: string): Promise<Result> {
    const values = parameters.map((each) => (isNumber(each) ? each.number : each));
    // The extended protocol takes one statement only, whatever the text holds.
    const config = { text: sql, values, name, rowMode: "array", queryMode: "extended" };
    const query = new pg.Query<Cell[]>(config);
    const cells: Cell[] = [];
    let rows = 0;
    let characters = 0;
    return new Promise((resolve, reject) => {
      query.on("row", (row) => {
        if (this.lost) return;
        for (const cell of row) {
          cells.push(cell);
          characters += cell?.length ?? 0;
        }
        const passed = limitPassed(++rows, characters, currentLimits());
        if (!passed) return;
        const error = resultTooLarge(passed);
        this.#lose("was closed", error);
        reject(error);
        // Only hanging up stops the rows that are still to come.
        this.close().catch(reject);
      });
      query.on("error", reject);
      query.on("end", ({ fields, rowCount }) => {
        resolve(fields.length > 0 ? { columns: fields.map((field) => field.name), cells } : { changes: rowCount ?? 0 });
      });
      client.query(query);
    });
  }
}
