import { hash } from "node:crypto";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import type { RecordDatabase } from "../../config/settings.js";
import type { ImagoError } from "../../errors.js";
import { failedWith, faultOf, LOST, misconfigured } from "./faults.js";

/** The server is to notice soon that a client's machine has gone, since that frees its locks. */
const SETTINGS = `
  SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
  SET default_transaction_isolation = 'read committed'; SET jit = off`;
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
  async prepare(): Promise<void> {
    const [{ encoding, schema }] = await this.rows<{ encoding: string; schema: string | null }>(
      `${SETTINGS}; SELECT current_setting('server_encoding') AS encoding, current_schema() AS schema`,
    );
    if (encoding !== "UTF8") {
      const problem = `the database has the encoding ${encoding}. Name one that was created with ENCODING 'UTF8'.`;
      throw misconfigured(this.source, problem);
    }
    this.#schema ??= schema ?? undefined;
    if (!this.#schema) throw misconfigured(this.source, "the user has no current schema. Give <records> a schema.");
    // Ends a statement whose client was killed. Servers before version 14, and those on Windows, lack the check.
    await this.run("SET client_connection_check_interval = '500ms'").catch((error: unknown) => {
      if (this.isLost) throw error;
    });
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
    const results = [await this.#inTurn(() => this.#client.query(sql, values))].flat();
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
      await this.run(`BEGIN; ${setup}`);
      const result = await work();
      await this.run("COMMIT");
      return result;
    } catch (error) {
      await this.rollBack();
      throw error;
    }
  }

  /** Never rejects: a connection that cannot roll back is ended, which does the same. */
  async rollBack(): Promise<void> {
    await this.run("ROLLBACK").catch((error: ImagoError) => this.end(error));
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

function ignore(): void {}
