import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { makeFolder } from "../../../base/durable.js";
import { ImagoError, messageOf } from "../../../base/errors.js";
import { openDatabase } from "../../../components/sql/sqlite/open.js";

const FORMAT = 1;
const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 20;

const SCHEMA = `
  -- A job waits while it has no token. One that was removed while it ran stays until its run has stopped.
  CREATE TABLE jobs (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    publication TEXT NOT NULL,
    token TEXT,
    expires INTEGER,
    removed INTEGER NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0,
    progress REAL NOT NULL DEFAULT 0,
    log TEXT NOT NULL DEFAULT '[]'
  );
  CREATE UNIQUE INDEX jobs_by_id ON jobs (id, token IS NULL);
  CREATE INDEX jobs_running ON jobs (expires) WHERE token IS NOT NULL;

  -- How each id last ended, and its last good output. The row ids give the order of ending.
  CREATE TABLE results (
    ended INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    publication TEXT NOT NULL,
    status TEXT NOT NULL,
    progress REAL NOT NULL,
    log TEXT NOT NULL,
    token TEXT,
    files TEXT NOT NULL
  );
  PRAGMA user_version = ${FORMAT};
`;

/** How each kind of transaction starts. A `note` outlives the process, but only a `write` waits for the disk. */
const STARTS = {
  read: "BEGIN DEFERRED",
  note: "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
  write: "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
};

/** The queue's file, opened on first use. Its thread never waits for a lock: a transaction is tried again later. */
export class QueueDatabase {
  readonly #file: string;
  readonly #statements = new Map<string, Sqlite.Statement>();
  #connection: Sqlite.Database | undefined;
  #closed = false;

  constructor(file: string) {
    this.#file = file;
  }

  /** `work` may be run more than once. */
  async transaction<T>(kind: keyof typeof STARTS, work: () => T): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        return this.#attempt(kind, work);
      } catch (error) {
        if (!isLocked(error)) throw this.#failure(error);
        if (performance.now() > deadline) {
          throw new ImagoError("IMAGO_BUSY", `another process keeps ${this.#file} locked. Try again later.`);
        }
      }
      await sleep(pause);
    }
  }

  run(sql: string, ...values: unknown[]): number {
    return this.#prepared(sql).run(...values).changes;
  }

  row<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  close(): void {
    this.#closed = true;
    this.#connection?.close();
  }

  #attempt<T>(kind: keyof typeof STARTS, work: () => T): T {
    if (this.#closed) throw new ImagoError("IMAGO_BUSY", "the queue is shutting down. Try again later.");
    this.#connected().exec(STARTS[kind]);
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#connection?.inTransaction) this.run("ROLLBACK");
    }
  }

  #connected(): Sqlite.Database {
    return (this.#connection ??= connect(this.#file));
  }

  #prepared(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#connected().prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #failure(error: unknown): ImagoError {
    if (error instanceof ImagoError) return error;
    const remedy = "Check the file and its disk, or choose another folder with --state.";
    return new ImagoError("IMAGO_STORE", `the queue in ${this.#file} cannot be used: ${messageOf(error)}. ${remedy}`);
  }
}

function isLocked(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
}

function connect(file: string): Sqlite.Database {
  makeFolder(dirname(file));
  const connection = openDatabase(file, { timeout: 0 });
  try {
    const isNew = formatOf(connection) === 0;
    connection.pragma("journal_mode = WAL");
    if (isNew) connection.transaction(() => formatOf(connection) === 0 && connection.exec(SCHEMA)).immediate();
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function formatOf(connection: Sqlite.Database): number {
  const format = connection.pragma("user_version", { simple: true }) as number;
  if (format <= FORMAT) return format;
  throw new ImagoError(
    "IMAGO_STORE",
    `${connection.name} has format ${format}, and this version of Imago reads format ${FORMAT}. ` +
      "Upgrade Imago, or choose another folder with --state.",
  );
}
