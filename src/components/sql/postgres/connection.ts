import pg from "pg";
import type { DataSourceSettings } from "../../../config/settings.js";
import { ImagoError, messageOf } from "../../../base/errors.js";
import { currentLimits } from "../../../base/limits.js";
import {
  type Cell,
  type Connection,
  isNumber,
  QueryError,
  type Result,
  resultTooLarge,
  type Statement,
} from "../connection.js";
import { postgresDialect } from "./dialect.js";
import { checksClients, isBehindPooler, setAll } from "./server.js";
import { StatementQuery } from "./statement-query.js";
import { refusesChoice } from "./tls.js";
import { targetOf } from "./url.js";

const asSent = (text: string): string => text;
/** Stylesheets that were written for JDBC test for these words. */
const asBoolean = (text: string): string => (text === "t" ? "true" : "false");
const TYPES = { getTypeParser: (oid: number) => (oid === pg.types.builtins.BOOL ? asBoolean : asSent) };

/** The classes of error that are about the server and may name its files. */
const SERVER_FAULT = /^(?:53|58|F0|XX)/;

const KEEPS_TRANSACTION = /^\s*(?:select|insert|update|delete|with)\b/i;

/** What JDBC's driver sets, whatever the database's own settings are. */
const AS_JDBC = Object.entries({ client_encoding: "UTF8", datestyle: "ISO", extra_float_digits: "3" });

/** DISCARD ALL, which cannot share its round trip with other statements, but for the plans, which hold no state. */
const DISCARD = `CLOSE ALL; SET SESSION AUTHORIZATION DEFAULT; RESET ALL; DEALLOCATE ALL; UNLISTEN *;
  DISCARD TEMP; DISCARD SEQUENCES; SELECT pg_advisory_unlock_all()`;

/**
 * No statement is prepared under a name, which behind a pooler could stand for another client's. A pooler also takes
 * its session back whenever no transaction is open, with all that is in it. So an empty transaction holds the session
 * from one statement to the next, until the reset.
 */
export class PostgresConnection implements Connection {
  static readonly readUrl = targetOf;

  readonly dialect = postgresDialect;
  inTransaction = false;
  readonly #source: DataSourceSettings;
  #client: pg.Client | undefined;
  #failure: QueryError | undefined;
  /** The SQL that gives a session its settings. */
  #setUp = "";
  #isPooled = false;
  /** Whether a statement has run since the last reset. */
  #isUsed = false;

  constructor(source: DataSourceSettings) {
    this.#source = source;
  }

  get lost(): boolean {
    return this.#failure !== undefined;
  }

  async execute(statement: Statement, isLast = false): Promise<Result> {
    if (this.#failure) throw this.#failure;
    const client = await this.#ready();
    try {
      return await this.#exchange(client, statement, isLast);
    } catch (thrown) {
      if (thrown instanceof ImagoError) throw thrown;
      if (!(thrown instanceof pg.DatabaseError) || thrown.severity === "FATAL") throw this.#lose("was closed", thrown);
      if (!SERVER_FAULT.test(thrown.code ?? "")) throw new QueryError(thrown.message);
      throw new QueryError(`The database server failed (${thrown.code}). The log says more.`, thrown.message);
    }
  }

  async reset(): Promise<void> {
    if (!this.#client || !this.#isUsed || this.lost) return;
    await this.#discard(this.#client, this.inTransaction || this.#isPooled);
    this.inTransaction = false;
  }

  async close(): Promise<void> {
    // Only hanging up stops the rows that are still to come.
    if (this.lost) this.#client?.connection.stream.destroy();
    else await this.#client?.end();
  }

  async #ready(): Promise<pg.Client> {
    try {
      const client = this.#client ?? (await this.#connect());
      if (this.#isPooled && !this.#isUsed) await client.query(`BEGIN; ${this.#setUp}`);
      this.#isUsed = true;
      return client;
    } catch (thrown) {
      throw this.#lose("could not be made", thrown);
    }
  }

  async #connect(): Promise<pg.Client> {
    const target = targetOf(this.#source);
    const client = await this.#logIn(target.choices);
    this.#isPooled = await isBehindPooler(client, target);
    const settings = new Map([
      ...AS_JDBC,
      // Ends a query whose thread is gone.
      (await checksClients(client)) ? ["client_connection_check_interval", "1s"] : ["statement_timeout", "10min"],
      ...target.settings,
      // The dialect reads strings in the standard way, so the server must.
      ["standard_conforming_strings", "on"],
    ]);
    this.#setUp = setAll(settings, "session");
    if (!this.#isPooled) await client.query(this.#setUp);
    return client;
  }

  async #logIn([config, ...others]: readonly pg.ClientConfig[]): Promise<pg.Client> {
    const client = new pg.Client({ ...config, types: TYPES, pipeline: true });
    client.on("error", (error) => client === this.#client && this.#lose("was closed", error));
    try {
      await client.connect();
    } catch (thrown) {
      client.connection.stream.destroy();
      if (others.length > 0 && refusesChoice(thrown)) return this.#logIn(others);
      throw thrown;
    }
    this.#client = client;
    return client;
  }

  #lose(what: string, cause: unknown): QueryError {
    const message = `The connection to the data source "${this.#source.name}" ${what}. The log says why.`;
    this.#failure ??= new QueryError(message, messageOf(cause));
    void this.close();
    return this.#failure;
  }

  /** Never rejects: a connection that cannot be reset is lost. */
  async #discard(client: pg.Client, rollsBack: boolean): Promise<void> {
    this.#isUsed = false;
    // A pooler takes the encoding that a session is left with for the one that its client wants.
    const setUp = this.#isPooled ? "SET client_encoding = 'UTF8'" : this.#setUp;
    // A seed outlasts even DISCARD ALL.
    const sql = `${rollsBack ? "ROLLBACK;" : ""} ${DISCARD}, setseed(${Math.random()}); ${setUp}`;
    await client.query(sql).catch((thrown: unknown) => this.#lose("was closed", thrown));
  }

  /** Sends the statement and what must follow it in one write, so that a pooler has no moment in between. */
  async #exchange(client: pg.Client, statement: Statement, isLast: boolean): Promise<Result> {
    const { connection } = client;
    const settled = new Promise<void>((resolve) => {
      const settle = (ready?: { status: string }): void => {
        connection.off("readyForQuery", settle).off("end", settle);
        if (ready) this.inTransaction = ready.status !== "I";
        resolve();
      };
      connection.on("readyForQuery", settle).on("end", settle);
    });
    const isHeld = this.#isPooled && !this.inTransaction;
    connection.stream.cork();
    const result = this.#run(client, statement, isHeld);
    // If the site's own transaction turns out to be open, BEGIN does nothing.
    const needsHold = this.#isPooled && !(this.inTransaction && KEEPS_TRANSACTION.test(statement.sql));
    const sequel = isLast ? this.#discard(client, false) : needsHold && client.query("BEGIN");
    connection.stream.uncork();
    await Promise.allSettled([result, settled, sequel]);
    return result;
  }

  #run(client: pg.Client, { sql, parameters }: Statement, commitsFirst: boolean): Promise<Result> {
    const values = parameters.map((each) => (isNumber(each) ? each.number : each));
    const limits = currentLimits();
    const cells: Cell[] = [];
    let rows = 0;
    let characters = 0;
    return new Promise((resolve, reject) => {
      const query = new StatementQuery(sql, values, commitsFirst, (error, result) => {
        if (error) return reject(error);
        const columns = result.fields.map((field) => field.name);
        resolve(columns.length > 0 ? { columns, cells } : { changes: result.rowCount ?? 0 });
      });
      query.on("row", (row) => {
        if (this.lost) return;
        for (const cell of row) {
          cells.push(cell);
          characters += cell?.length ?? 0;
        }
        const error = resultTooLarge(++rows, characters, limits);
        if (!error) return;
        reject(error);
        this.#lose("was closed", error);
      });
      client.query(query);
    });
  }
}
