import type { Socket } from "node:net";
import { promisify } from "node:util";
import mysql, { type ConnectionOptions, type FieldPacket, type QueryError as DriverError } from "mysql2";
import { ImagoError, messageOf } from "../../../base/errors.js";
import { currentLimits } from "../../../base/limits.js";
import type { DataSourceSettings } from "../../../config/settings.js";
import { type Cell, type Connection, QueryError, type Result, resultTooLarge, type Statement } from "../connection.js";
import { mysqlDialect } from "./dialect.js";
import { type Target, targetOf } from "./url.js";
import { toCell } from "./values.js";

/** With what the driver's types leave out. */
type Client = mysql.Connection & { readonly stream: Socket; readonly serverStatus: number };

interface Session {
  readonly client: Client;
  readonly target: Target;
  /** The role that it had at its first login. */
  role?: string;
}

const IN_TRANSACTION = 1;
const CONNECTION_KILLED = 1927;
/** The errors that are about the server and may name its files. */
const SERVER_FAULTS = new Set([
  1, 2, 3, 6, 7, 13, 29, 126, 144, 145, 1004, 1005, 1006, 1010, 1016, 1017, 1018, 1021, 1023, 1024, 1025, 1026, 1030,
  1033, 1034, 1037, 1041, 1114, 1194, 1195,
]);

/** Any other statement may change how the server reads the next one. */
const KEEPS_READING = /^\s*(?:select|insert|update|delete|replace|with|commit|rollback)\b/i;
const AS_UTF8 = "character_set_client = utf8mb4, character_set_results = utf8mb4";

const READ_SESSION = "SELECT @@SESSION.sql_mode /*M!100005 , current_role() */ /*!80000 , current_role() */ LIMIT 1";
/** So that the page fails at its deadline, and is not served with a failed query just before. */
const GRACE_S = 2;

/** The server runs on when its client has gone, so it is given the deadline. Each kind reads only its own comment. */
function timeLimit(): string {
  const seconds = currentLimits().timeout + GRACE_S;
  return `/*M!100101 max_statement_time = ${seconds}, */ /*!50708 max_execution_time = ${Math.ceil(seconds * 1000)}, */`;
}

/** A connection to MySQL or MariaDB. */
export class MysqlConnection implements Connection {
  static readonly readUrl = targetOf;

  dialect = mysqlDialect("");
  readonly #source: DataSourceSettings;
  #session: Session | undefined;
  #failure: QueryError | undefined;
  /** Whether the session has been given its settings since the last reset. */
  #isUsed = false;
  #knowsDialect = false;
  /** Fails the statement that is running. */
  #abort: ((error: unknown) => void) | undefined;

  constructor(source: DataSourceSettings) {
    this.#source = source;
  }

  get lost(): boolean {
    return this.#failure !== undefined;
  }

  get inTransaction(): boolean {
    return this.#isUsed && ((this.#session?.client.serverStatus ?? 0) & IN_TRANSACTION) !== 0;
  }

  async learnDialect(): Promise<void> {
    await this.#ready();
  }

  async execute({ sql, outputs = [] }: Statement): Promise<Result> {
    const session = await this.#ready();
    this.#knowsDialect = KEEPS_READING.test(sql);
    try {
      if (outputs.length === 0) return await this.#run(session, sql);
      await this.#run(session, `SET ${outputs.map(({ variable, input }) => `${variable} = ${input}`).join(", ")}`);
      await this.#run(session, sql);
      return await this.#run(session, `SELECT ${outputs.map(({ variable }) => variable).join(", ")}`);
    } catch (thrown) {
      if (thrown instanceof ImagoError || thrown instanceof QueryError) throw thrown;
      const { errno = 0, sqlState, fatal, message } = thrown as DriverError;
      if (fatal || !sqlState || errno === CONNECTION_KILLED) throw this.#lose("was closed", thrown);
      if (!SERVER_FAULTS.has(errno)) throw new QueryError(message);
      throw new QueryError(`The database server failed (${errno}). The log says more.`, message);
    }
  }

  async reset(): Promise<void> {
    if (!this.#session || !this.#isUsed || this.lost) return;
    const { client } = this.#session;
    this.#isUsed = false;
    // Logs in again. The protocol's own reset would keep the database that a query has chosen.
    await promisify(client.changeUser.bind(client))({}).catch((thrown: unknown) => this.#lose("was closed", thrown));
  }

  async close(): Promise<void> {
    const client = this.#session?.client;
    if (client && !this.lost) await new Promise((resolve) => client.end(resolve));
    // Only hanging up stops the rows that are still to come.
    else client?.stream.destroy();
  }

  async #ready(): Promise<Session> {
    if (this.#failure) throw this.#failure;
    try {
      const session = (this.#session ??= await this.#connect(targetOf(this.#source)));
      if (this.#isUsed && this.#knowsDialect) return session;
      const isFresh = !this.#isUsed;
      const settings = isFresh ? `${timeLimit()} NAMES utf8mb4, ${session.target.settings.join(", ")},` : "";
      this.#isUsed = true;
      await this.#run(session, `SET ${settings} ${AS_UTF8}`);
      const facts = await this.#run(session, READ_SESSION);
      const [mode = "", role = ""] = "cells" in facts ? facts.cells.map((cell) => cell ?? "") : [];
      session.role ??= role;
      // MariaDB keeps the role that an earlier request has chosen, even through a new login.
      if (isFresh && role !== session.role) return await this.#replace(session);
      this.dialect = mysqlDialect(mode);
      this.#knowsDialect = true;
      return session;
    } catch (thrown) {
      throw this.#lose("could not be made", thrown);
    }
  }

  #replace({ client }: Session): Promise<Session> {
    client.end();
    this.#session = undefined;
    this.#isUsed = false;
    return this.#ready();
  }

  async #connect(
    target: Target,
    [options, ...others]: readonly ConnectionOptions[] = target.choices,
  ): Promise<Session> {
    const client = mysql.createConnection(options) as Client;
    client.on("error", (error) => client === this.#session?.client && this.#lose("was closed", error));
    try {
      await promisify(client.connect.bind(client))();
      return { client, target };
    } catch (thrown) {
      client.stream.destroy();
      const lacksTls = (thrown as DriverError).code === "HANDSHAKE_NO_SSL_SUPPORT";
      if (lacksTls && others.length > 0) return this.#connect(target, others);
      throw thrown;
    }
  }

  #lose(what: string, cause: unknown): QueryError {
    const message = `The connection to the data source "${this.#source.name}" ${what}. The log says why.`;
    this.#failure ??= new QueryError(message, messageOf(cause));
    this.#abort?.(this.#failure);
    void this.close();
    return this.#failure;
  }

  /** Gives the first result, as JDBC does. A procedure may have more. */
  #run({ client, target }: Session, sql: string): Promise<Result> {
    const limits = currentLimits();
    const cells: Cell[] = [];
    const results: (FieldPacket[] | undefined)[] = [];
    let [rows, characters, changes] = [0, 0, 0];
    let fault: unknown;
    return new Promise((resolve, reject) => {
      this.#abort = reject;
      const query = client.query({ sql, rowsAsArray: true, typeCast: false, timeout: target.socketTimeoutMs });
      query.on("error", reject);
      query.on("fields", (fields: unknown) => results.push(fields as FieldPacket[] | undefined));
      query.on("result", (row: unknown) => {
        const [fields] = results;
        if (results.length > 1 || this.lost) return;
        if (!fields) {
          changes = (row as mysql.ResultSetHeader).affectedRows;
          return;
        }
        try {
          for (const [index, bytes] of (row as (Buffer | null)[]).entries()) {
            const cell = toCell(bytes, fields[index], target.spelling);
            cells.push(cell);
            characters += cell?.length ?? 0;
          }
        } catch (thrown) {
          fault ??= thrown;
        }
        const error = resultTooLarge(++rows, characters, limits);
        if (!error) return;
        reject(error);
        this.#lose("was closed", error);
      });
      query.on("end", () => {
        this.#abort = undefined;
        if (fault) reject(fault);
        else resolve(results[0] ? { columns: results[0].map(({ name }) => name), cells } : { changes });
      });
    });
  }
}
