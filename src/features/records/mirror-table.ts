import { hash } from "node:crypto";
import { LONGEST_NAME_BYTES } from "./settings.js";
import { ImagoError } from "../../base/errors.js";
import type { Cell, Connection } from "../../components/sql/connection.js";
import { sqliteDialect } from "../../components/sql/sqlite/dialect.js";

const STATES = "imago_mirrors";
/** The column that tells which copy has written a row. */
const COPY = "imago_copy";
/** Starts the name of the primary key. The mark goes with the table, so one that later takes its name lacks it. */
const MARK = "imago_mirror_";
/** PostgreSQL gives every table these columns. */
const SYSTEM_COLUMNS = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];
/** SQLite takes 32,766 in a statement, and PostgreSQL twice that. */
const MOST_PARAMETERS = 30_000;

/** `begin` shuts out other mirrors. `find` gives a row if a table exists, with the text in which to look for the mark. */
const SQLITE = {
  begin: ["BEGIN IMMEDIATE"],
  find: "SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE",
};
const POSTGRES = {
  begin: [
    "BEGIN ISOLATION LEVEL READ COMMITTED",
    // A server that is cut off must not keep the lock.
    "SET LOCAL idle_in_transaction_session_timeout = '1min'",
    `SELECT pg_advisory_xact_lock(hashtext('${STATES}'))`,
  ],
  find: `SELECT conname FROM pg_class LEFT JOIN pg_constraint ON conrelid = pg_class.oid AND contype = 'p'
         WHERE pg_class.oid = to_regclass(quote_ident($1))`,
};

/** How far a table has followed its collection. */
export interface Progress {
  /** Undefined while there is no collection. */
  readonly generation?: string;
  /** The last change that the table holds, once the copy is whole. */
  readonly sequence: number;
  /** Counts the times that the whole collection was copied. */
  readonly copy: number;
  /** The position at which that copy goes on. Undefined once it is whole. */
  readonly copyFrom?: number;
}

export interface MirrorRow {
  readonly id: string;
  /** By field. */
  readonly values: ReadonlyMap<string, Cell>;
}

/** What one transaction does to the table. */
export interface MirrorBatch {
  readonly rows: readonly MirrorRow[];
  readonly progress: Progress;
  /** Whether the rows of earlier copies are now to go. */
  readonly endsCopy: boolean;
}

interface State {
  readonly owner: string;
  readonly progress: Progress;
  /** Each field with its column. */
  readonly columns: [string, string][];
}

/** A mirror's table, for the length of one transaction. */
export class MirrorTable {
  readonly #connection: Connection;
  readonly #name: string;
  readonly #owner: string;
  readonly #key: string;
  #exists = false;
  #columns = new Map<string, string>();

  /** Only the `owner` that has made a table may write to it. */
  constructor(connection: Connection, name: string, owner: string) {
    this.#connection = connection;
    this.#name = name;
    this.#owner = owner;
    this.#key = MARK + hash("sha256", name).slice(0, 16);
  }

  /** Gives undefined if there is no table yet. */
  async begin(): Promise<Progress | undefined> {
    const { begin, find } = this.#connection.dialect === sqliteDialect ? SQLITE : POSTGRES;
    for (const sql of begin) await this.#run(sql);
    await this.#run(`CREATE TABLE IF NOT EXISTS ${STATES} (mirror_table TEXT PRIMARY KEY, state TEXT NOT NULL)`);
    const [definition] = await this.#run(find, [this.#name]);
    if (definition === undefined) return undefined;
    const select = `SELECT state FROM ${STATES} WHERE mirror_table = ${this.#list(1)}`;
    const [state] = definition?.includes(this.#key) ? await this.#run(select, [this.#name]) : [];
    if (!state) throw this.#refusal("exists and is not known as a mirror's");
    const { owner, progress, columns }: State = JSON.parse(state);
    if (owner !== this.#owner)
      throw this.#refusal("mirrors another collection, or one of another state folder or schema");
    this.#exists = true;
    this.#columns = new Map(columns);
    return progress;
  }

  async write({ rows, progress, endsCopy }: MirrorBatch): Promise<void> {
    const table = quoted(this.#name);
    const copy = String(progress.copy);
    if (!this.#exists) {
      const columns = `id TEXT NOT NULL, ${COPY} INTEGER NOT NULL`;
      await this.#run(`CREATE TABLE ${table} (${columns}, CONSTRAINT ${this.#key} PRIMARY KEY (id))`);
    }
    for (const { values } of rows) {
      for (const field of values.keys()) if (!this.#columns.has(field)) await this.#addColumn(field);
    }
    await this.#upsert(rows, copy);
    if (endsCopy) await this.#run(`DELETE FROM ${table} WHERE ${COPY} <> ${this.#list(1)}`, [copy]);
    const state: State = { owner: this.#owner, progress, columns: [...this.#columns] };
    await this.#run(
      `INSERT INTO ${STATES} VALUES ${this.#list(2)} ON CONFLICT (mirror_table) DO UPDATE SET state = excluded.state`,
      [this.#name, JSON.stringify(state)],
    );
  }

  async commit(): Promise<void> {
    await this.#run("COMMIT");
  }

  async #upsert(rows: readonly MirrorRow[], copy: string): Promise<void> {
    const fields = [...this.#columns.keys()];
    const names = ["id", COPY, ...this.#columns.values()].map(quoted);
    const updates = names.slice(1).map((name) => `${name} = excluded.${name}`);
    const step = Math.floor(MOST_PARAMETERS / names.length);
    for (let start = 0; start < rows.length; start += step) {
      const some = rows.slice(start, start + step);
      const lists = some.map((_, index) => this.#list(names.length, index * names.length));
      await this.#run(
        `INSERT INTO ${quoted(this.#name)} (${names.join(", ")}) VALUES ${lists.join(", ")}
         ON CONFLICT (id) DO UPDATE SET ${updates.join(", ")}`,
        some.flatMap(({ id, values }) => [id, copy, ...fields.map((field) => values.get(field) ?? null)]),
      );
    }
  }

  async #addColumn(field: string): Promise<void> {
    const column = columnFor(field, this.#columns.values());
    await this.#run(`ALTER TABLE ${quoted(this.#name)} ADD COLUMN ${quoted(column)} TEXT`);
    this.#columns.set(field, column);
  }

  #refusal(cause: string): ImagoError {
    const remedy = "Name another table in cocoon.xconf, or drop this one.";
    return new ImagoError("IMAGO_CONFIGURATION", `the table "${this.#name}" ${cause}, so it is left alone. ${remedy}`);
  }

  /** A list of placeholders in brackets, which follows `before` others. */
  #list(length: number, before = 0): string {
    const { dialect } = this.#connection;
    return `(${Array.from({ length }, (_, index) => dialect.placeholder(before + index + 1, null)).join(", ")})`;
  }

  async #run(sql: string, parameters: readonly Cell[] = []): Promise<readonly Cell[]> {
    const result = await this.#connection.execute({ sql, parameters });
    return "cells" in result ? result.cells : [];
  }
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The field's own name, unless that is too long or is taken. SQLite ignores the case of names. */
function columnFor(field: string, columns: Iterable<string>): string {
  const taken = new Set(["id", COPY, ...SYSTEM_COLUMNS, ...columns].map((name) => name.toLowerCase()));
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? "" : `_${number}`;
    const { read } = new TextEncoder().encodeInto(field, new Uint8Array(LONGEST_NAME_BYTES - suffix.length));
    const name = field.slice(0, read) + suffix;
    if (!taken.has(name.toLowerCase())) return name;
  }
}
