// To SQLite, "text" in double quotes is a string if no column has that name. Many databases rely on this in their
// views and triggers, but better-sqlite3 is built without it and cannot switch it on. So where SQLite complains, the
// strings get single quotes: in the statement, and in this connection's picture of the schema. The file is not changed.
import type Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { messageOf } from "../../../base/errors.js";
import { sqliteDialect } from "./dialect.js";
import type { Prepared, Value } from "./values.js";

const COMPLAINT = /no such column: "([^]*)" - should this be a string literal/;
const READS = /^(?:select|values|with(?!.* (?:insert|update|delete|replace into) )) /;

/** The result of each search, by the schema and the statement. A connection that has written is not kept. */
const found = new LRUCache<string, readonly string[]>({ max: 200 });

interface Definition {
  readonly type: "view" | "trigger";
  readonly name: string;
  readonly sql: string;
}

/** A token in double quotes, as it is written and as a string. */
interface Place {
  readonly within: string[];
  readonly index: number;
  readonly name: string;
  readonly string: string;
}

export function isAboutDoubleQuotes(error: unknown): boolean {
  return COMPLAINT.test(messageOf(error));
}

/** Prepares a statement that SQLite has refused for its double quotes, or for those of the schema. */
export class DoubleQuotes {
  readonly #database: Sqlite.Database;
  /** The temporary views that stand in for the file's. */
  readonly #standIns: string[] = [];
  #hasLoaded = false;

  constructor(database: Sqlite.Database) {
    this.#database = database;
  }

  /** Gives the statement to `use`. It is good for that call only. */
  withStatement<Result>(sql: string, use: (statement: Prepared) => Result): Result {
    const schema = this.#database
      .prepare<[], Definition>("SELECT type, name, sql FROM main.sqlite_schema WHERE sql IS NOT NULL")
      .all();
    const words = sqliteDialect.tokenize(sql).flatMap(({ kind, text }) => (kind === "blank" ? [] : text));
    const onlyReads = READS.test(words.join(" ").toLowerCase());
    const definitions = schema.filter(({ type }) => type === "view" || (type === "trigger" && !onlyReads));
    const prepare = ([statement, ...texts]: readonly string[]): Prepared => {
      const changed = definitions.map((definition, index) => ({ ...definition, sql: texts[index] }));
      if (onlyReads) this.#standIn(changed);
      else this.#load(changed, definitions);
      return this.#database.prepare<Value[], Value[]>(statement);
    };
    try {
      const key = JSON.stringify([sql, schema]);
      const texts = found.get(key) ?? withSingleQuotes([sql, ...definitions.map((each) => each.sql)], prepare);
      found.set(key, texts);
      return use(prepare(texts));
    } finally {
      this.#standIn([]);
    }
  }

  /** Needs no right to write. All views get one, since a view of the file would not see the others' stand-ins. */
  #standIn(views: readonly Definition[]): void {
    for (const name of this.#standIns.splice(0)) {
      this.#database.exec(`DROP VIEW IF EXISTS temp."${name.replaceAll('"', '""')}"`);
    }
    for (const { name, sql } of views) {
      // SQLite stores each with these very words, and without a schema's name.
      this.#database.prepare(sql.replace(/^CREATE VIEW/i, "CREATE TEMP VIEW")).run();
      this.#standIns.push(name);
    }
  }

  /** Nothing can stand in for a trigger. But a connection keeps the schema that it has read, even once that is undone. */
  #load(changed: readonly Definition[], originals: readonly Definition[]): void {
    if (changed.every(({ sql }, index) => sql === originals[index].sql) && !this.#hasLoaded) return;
    this.#hasLoaded = true;
    const database = this.#database;
    const { inTransaction } = database;
    const write = (definitions: readonly Definition[]): void => {
      const update = database.prepare("UPDATE main.sqlite_schema SET sql = :sql WHERE type = :type AND name = :name");
      for (const definition of definitions) update.run(definition);
    };
    if (!inTransaction) database.exec("BEGIN IMMEDIATE");
    try {
      database.unsafeMode(true).exec("PRAGMA writable_schema = on");
      write(changed);
      database.exec("PRAGMA writable_schema = reset; SELECT 1 FROM main.sqlite_schema; PRAGMA writable_schema = on");
      // If this fails, so does the statement, and nothing of its transaction is committed.
      if (inTransaction) write(originals);
    } finally {
      database.exec("PRAGMA writable_schema = off").unsafeMode(false);
      if (!inTransaction && database.inTransaction) database.exec("ROLLBACK");
    }
  }
}

/** The texts, with single quotes in just those places where `attempt` needs them. */
function withSingleQuotes(texts: readonly string[], attempt: (texts: string[]) => unknown): string[] {
  const tokens = texts.map((text) => sqliteDialect.tokenize(text).map((token) => token.text));
  const current = (): string[] => tokens.map((each) => each.join(""));
  const complaint = (): Error | undefined => {
    try {
      attempt(current());
      return undefined;
    } catch (thrown) {
      if (isAboutDoubleQuotes(thrown)) return thrown as Error;
      throw thrown;
    }
  };

  /** A complaint names no place, and its word may be a column elsewhere. But it repeats the case of the letters. */
  const isMeant = ({ within, index, name }: Place, { message }: Error): boolean => {
    within[index] = name.replace(/[a-z]/i, (letter) => String.fromCharCode(letter.charCodeAt(0) ^ 0x20));
    const isRepeated = complaint()?.message !== message;
    within[index] = name;
    return isRepeated;
  };

  const guessed: Place[] = [];
  for (let error = complaint(); error; error = complaint()) {
    const text = COMPLAINT.exec(error.message)?.[1] ?? "";
    const [name, string] = [`"${text.replaceAll('"', '""')}"`, sqliteDialect.encodeString(text)];
    const places = tokens.flatMap((within) =>
      within.flatMap((token, index) => (token === name ? { within, index, name, string } : [])),
    );
    if (places.length === 0) throw error;
    const meant = places.length > 1 && /[a-z]/i.test(name) ? places.find((each) => isMeant(each, error)) : undefined;
    for (const { within, index } of meant ? [meant] : places) within[index] = string;
    if (!meant && places.length > 1) guessed.push(...places);
  }
  for (const { within, index, name, string } of guessed) {
    within[index] = name;
    if (complaint()) within[index] = string;
  }
  return current();
}
