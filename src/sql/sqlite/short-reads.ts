import { statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { currentLimits } from "../../limits.js";
import { uninterrupted } from "../../pipeline/threads/interruption.js";
import { KEPT_STATEMENTS, type Rows, type Statement } from "../connection.js";
import { type Prepared, readRows, toValue, type Value } from "./values.js";

// The trip to the SQLite process costs more than most queries do. So a query that is certain to end soon runs on the
// render thread: it only reads, calls no function, and makes one pass over one table of a small database.

const LARGEST_DATABASE = 64 << 20;
const MOST_ROWS = 10_000;
const MOST_CHARACTERS = 1 << 20;

const PASS = /^(?:SCAN|SEARCH) (?!.*VIRTUAL TABLE)/;
const ADDS_LITTLE = /^USE TEMP B-TREE |^SEARCH .* USING INTEGER PRIMARY KEY \(rowid=\?\)/;

class ShortReader {
  readonly inode: number;
  readonly #database: Sqlite.Database;
  /** By schema version and SQL; false for a statement that must go to the process. */
  readonly #statements = new LRUCache<string, Prepared | false>({ max: KEPT_STATEMENTS });
  readonly #schemaVersion: Sqlite.Statement<[], bigint>;
  /** One transaction, so that the schema cannot change between judging a statement and running it. */
  readonly read: (statement: Statement) => Rows | undefined;

  constructor(file: string, inode: number) {
    this.inode = inode;
    this.#database = new Sqlite(file, { readonly: true, timeout: 0 }).defaultSafeIntegers();
    this.#schemaVersion = this.#database.prepare<[], bigint>("PRAGMA schema_version").pluck();
    this.read = this.#database.transaction((statement: Statement) => this.#read(statement));
  }

  close(): void {
    this.#database.close();
  }

  #read({ sql, parameters }: Statement): Rows | undefined {
    const key = `${this.#schemaVersion.get()} ${sql}`;
    const values = parameters.map(toValue);
    const prepared = this.#statements.get(key) ?? this.#prepareIfShort(sql, values);
    const { "sql-rows": mostRows, "sql-size": mostCharacters } = currentLimits();
    const limits = { "sql-rows": Math.min(MOST_ROWS, mostRows), "sql-size": Math.min(MOST_CHARACTERS, mostCharacters) };
    const read = prepared && readRows(prepared, values, limits);
    const rows = typeof read === "object" ? read : undefined;
    this.#statements.set(key, rows ? prepared : false);
    return rows;
  }

  #prepareIfShort(sql: string, values: Value[]): Prepared | false {
    // EXPLAIN goes by the schema as last loaded. Only running a statement loads it again.
    this.#database.prepare("SELECT 1 FROM sqlite_schema").get();
    const explain = (how: string, column: string): string[] =>
      this.#database
        .prepare<Value[], Record<string, string>>(`${how} ${sql}`)
        .all(...values)
        .map((row) => row[column]);
    const passes = explain("EXPLAIN QUERY PLAN", "detail").filter((step) => !ADDS_LITTLE.test(step));
    if (passes.length > 1 || !passes.every((step) => PASS.test(step))) return false;
    if (explain("EXPLAIN", "opcode").some((opcode) => /Func|Concat/.test(opcode))) return false;
    return this.#database.prepare<Value[], Value[]>(sql).raw();
  }
}

const readers = new Map<string, ShortReader>();

/** The rows of a short query. Undefined for any other, and on any failure: the process then runs it, or says why not. */
export function readIfShort(file: string, statement: Statement): Rows | undefined {
  try {
    const { ino, size } = statSync(file);
    return size > LARGEST_DATABASE ? undefined : uninterrupted(() => readerOf(file, ino).read(statement));
  } catch {
    return undefined;
  }
}

function readerOf(file: string, inode: number): ShortReader {
  const known = readers.get(file);
  // A database that was replaced by another file would go on showing its old rows.
  if (known?.inode === inode) return known;
  known?.close();
  readers.delete(file);
  const reader = new ShortReader(file, inode);
  readers.set(file, reader);
  return reader;
}
