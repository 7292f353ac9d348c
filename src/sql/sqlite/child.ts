// The process in which one render thread's SQLite queries run, because only a process can be stopped in mid-query.
import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Worker } from "node:worker_threads";
import type Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { ImagoError, messageOf } from "../../errors.js";
import { KEPT_STATEMENTS } from "../connection.js";
import type { ExecuteMessage, Message, Outcome, Reply } from "./messages.js";
import { openDatabase } from "./open.js";
import { type Prepared, readRows, toValue, type Value } from "./values.js";

const BUSY_TIMEOUT_MS = 20_000;

interface OpenDatabase {
  readonly database: Sqlite.Database;
  readonly statements: LRUCache<string, Prepared>;
  readonly inode: number | undefined;
}

const connections = new Map<number, OpenDatabase>();

function inodeOf(file: string | undefined): number | undefined {
  return file === undefined ? undefined : statSync(file, { throwIfNoEntry: false })?.ino;
}

function open({ connection, file }: ExecuteMessage): OpenDatabase {
  const kept = connections.get(connection);
  // A database that was replaced by another file would go on showing its old rows.
  if (kept && (kept.database.inTransaction || kept.inode === inodeOf(file))) return kept;
  close(connection);
  if (file) mkdirSync(dirname(file), { recursive: true });
  const database = openDatabase(file, { timeout: BUSY_TIMEOUT_MS }).defaultSafeIntegers();
  const opened: OpenDatabase = { database, statements: new LRUCache({ max: KEPT_STATEMENTS }), inode: inodeOf(file) };
  connections.set(connection, opened);
  return opened;
}

function close(connection: number): void {
  connections.get(connection)?.database.close();
  connections.delete(connection);
}

function execute(message: ExecuteMessage): Outcome {
  const { database, statements } = open(message);
  let statement = statements.get(message.sql);
  if (statement === undefined) {
    statement = database.prepare<Value[], Value[]>(message.sql);
    if (statement.reader) statement.raw();
    statements.set(message.sql, statement);
  }
  const values = message.parameters.map(toValue);
  if (!statement.reader) return { result: { changes: statement.run(...values).changes } };
  const result = readRows(statement, values, message.limits);
  return typeof result === "string" ? { tooLarge: result } : { result };
}

function answer(message: ExecuteMessage): Reply {
  let outcome: Outcome;
  try {
    outcome = execute(message);
  } catch (thrown) {
    outcome = thrown instanceof ImagoError ? { fault: thrown.toData() } : { error: messageOf(thrown) };
  }
  return { ...outcome, inTransaction: connections.get(message.connection)?.database.inTransaction ?? false };
}

new Worker(new URL("./watchdog.js", import.meta.url));

// These reach the server's whole process group, and the server first finishes its requests.
process.on("SIGINT", () => {}).on("SIGTERM", () => {});

process.on("message", (message: Message) => {
  if ("close" in message) close(message.close);
  else process.send?.(answer(message));
});
