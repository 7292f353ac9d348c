import { hash } from "node:crypto";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import type { RecordDatabase } from "../settings.js";
import type { ImagoError } from "../../../base/errors.js";
import { checksClients, isBehindPooler, setAll } from "../../../components/sql/postgres/server.js";
import type { Target } from "../../../components/sql/postgres/url.js";
import { failedWith, faultOf, LOST, misconfigured } from "./faults.js";

/** The server is to notice soon that a client's machine has gone, since that frees its locks. */
const KEEP_ALIVE = { tcp_keepalives_idle: "30", tcp_keepalives_interval: "10", tcp_keepalives_count: "3" };
const SETTINGS = Object.entries({ ...KEEP_ALIVE, jit: "off" });
/** Keeps a pooler from taking the session back, however long its user takes. */
const HOLD = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0";
const FAREWELL_MS = 1000;

/** One connection, which runs statements in turn and throws coded errors. Once it is lost, it stays so. */
export class Session {
  /** The name of the data source. */
  readonly source: string;
  /** Whether the store's tables have been seen through this connection. */
  knowsTables = false;
  /** Whether it has waited in its pool, during which the server may have changed or gone. */
  isReused = false;
  readonly #client: pg.PoolClient;
  #schema: string | undefined;
  /** Behind a pooler, the SQL that starts each transaction: what was set for a session would stay with the pooler. */
  #localSettings: string | undefined;
  #isHeld = false;
  #failure: ImagoError | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(client: pg.PoolClient, { source, schema }: RecordDatabase) {
    this.source = source.name;
    this.#client = client;
    this.#schema = schema;
    client.on("error", (error) => (this.#failure ??= faultOf(this.source, error)));
  }

  get schema(): string {
    return this.#schema as string;
  }

  get isLost(): boolean {
    return this.#failure !== undefined;
  }

  /** Comes before any other use. */
  async prepare(target: Target): Promise<void> {
    const isPooled = await this.#inTurn(() => isBehindPooler(this.#client, target));
    const settings = new Map([...SETTINGS, ...target.settings, ["default_transaction_isolation", "read committed"]]);
    // Ends a statement whose client was killed.
    if (await this.#inTurn(() => checksClients(this.#client)))
      settings.set("client_connection_check_interval", "500ms");
    const [{ encoding, schema }] = await this.rows<{ encoding: string; schema: string | null }>(
      `${setAll(settings, isPooled ? "transaction" : "session")};
       SELECT current_setting('server_encoding') AS encoding, current_schema() AS schema`,
    );
    if (isPooled) this.#localSettings = setLocally(settings);
    if (encoding !== "UTF8") {
      const problem = `the database has the encoding ${encoding}. Name one that was created with ENCODING 'UTF8'.`;
      throw misconfigured(this.source, problem);
    }
    this.#schema ??= schema ?? undefined;
    if (!this.#schema) throw misconfigured(this.source, "the user has no current schema. Give <records> a schema.");
  }

  /**
   * Takes an advisory lock until the session ends. A pooler lends a session only while a transaction is open, and
   * closes one that is given up then. So from here on, whatever ends a transaction begins the next.
   */
  async lock(key: string, wait: string): Promise<void> {
    this.#isHeld = this.#localSettings !== undefined;
    const lock = `SET LOCAL lock_timeout = '${wait}'; SELECT pg_advisory_lock(${key})`;
    await this.run(this.#isHeld ? `${HOLD}; ${lock}; ${this.#ending("COMMIT")}` : lock);
  }

  /** Frees the lock at once: a pooler would close its session a little after this one. Never rejects. */
  async unlock(): Promise<void> {
    if (!this.#isHeld) return;
    await this.run(`${this.#ending("ROLLBACK")}; SELECT pg_advisory_unlock_all()`).catch(ignore);
  }

  /** A table's name for SQL, with its schema: the search path could lead to another site's. */
  table(name: string): string {
    return `${pg.escapeIdentifier(this.schema)}.${name}`;
  }

  /** The key of an advisory lock, for SQL. All the schemas of a database share one range of keys. */
  lockKey(...purpose: string[]): string {
    const digest = hash("sha256", JSON.stringify(["imago records", this.schema, ...purpose]), "buffer");
    return String(digest.readBigUInt64BE() >> 1n);
  }

  /** Without values there may be several statements, which take one round trip. The rows are those of the last. */
  async rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    const send = () => {
      const startsTransaction = this.#client.getTransactionStatus() === "I" && !sql.startsWith("ROLLBACK");
      const needsSettings = this.#localSettings && startsTransaction && values.length === 0;
      return this.#client.query(needsSettings ? `${this.#localSettings}; ${sql}` : sql, values);
    };
    const results = [await this.#inTurn(send)].flat();
    return results[results.length - 1].rows;
  }

  async run(sql: string, ...values: unknown[]): Promise<void> {
    await this.rows(sql, ...values);
  }

  /** Runs COPY … FROM STDIN. The server takes in one piece while the next is being made. */
  copy(sql: string, pieces: Iterable<string>): Promise<void> {
    return this.#inTurn(async () => {
      const stream = this.#client.query(copyFrom(sql));
      const failed = new Promise<never>((_, reject) => stream.on("error", reject));
      // Not `pipeline`: a piece that is still buffered when the stream fails would throw where nothing can catch it.
      for (const piece of pieces) await Promise.race([failed, new Promise((done) => stream.write(piece, done))]);
      await Promise.race([failed, new Promise((done) => stream.end(done))]);
    });
  }

  /** `setup` is SQL to run first. */
  async transaction<Result>(work: () => Promise<Result>, setup = ""): Promise<Result> {
    try {
      await this.run(`${this.#isHeld ? this.#ending("COMMIT") : "BEGIN"}; ${setup}`);
      const result = await work();
      await this.run(this.#ending("COMMIT"));
      return result;
    } catch (error) {
      await this.rollBack();
      throw error;
    }
  }

  /** Never rejects: a connection that cannot roll back is ended, which does the same. */
  async rollBack(): Promise<void> {
    await this.run(this.#ending("ROLLBACK")).catch((error: ImagoError) => this.end(error));
  }

  /** Hangs up, which frees its locks. What is under way, and whatever is asked later, fails with `reason`. */
  async end(reason: ImagoError): Promise<void> {
    this.#failure ??= reason;
    const impatience = setTimeout(() => this.#client.connection.stream.destroy(), FAREWELL_MS);
    await this.#client.end();
    clearTimeout(impatience);
  }

  /** Gives it back to its pool, which lets go of one that is lost. */
  release(): void {
    this.isReused = true;
    this.#client.release(this.isLost);
  }

  #ending(how: "COMMIT" | "ROLLBACK"): string {
    return this.#isHeld ? `${how}; ${HOLD}; ${this.#localSettings}` : how;
  }

  #inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const attempt = async (): Promise<Result> => {
      if (this.#failure) throw this.#failure;
      try {
        return await call();
      } catch (thrown) {
        const fault = faultOf(this.source, thrown);
        if (failedWith(fault, LOST)) this.#failure ??= fault;
        throw this.#failure ?? fault;
      }
    };
    const result = this.#last.then(attempt);
    this.#last = result.then(ignore, ignore);
    return result;
  }
}

/** Unlike a call of set_config, these may come before a BEGIN that chooses an isolation level. */
function setLocally(settings: ReadonlyMap<string, string>): string {
  // Every table is named with its schema.
  const needed = [...settings].filter(([name]) => name !== "search_path");
  return needed
    .map(([name, value]) => `SET LOCAL ${name.replace(/^default_(?=transaction)/, "")} = ${pg.escapeLiteral(value)}`)
    .join("; ");
}

function ignore(): void {}
