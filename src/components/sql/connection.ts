import type { ImagoError } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";
import type { Dialect } from "./dialect.js";

/** A value as the database spells it, or NULL. */
export type Cell = string | null;

/** Numbers travel as their digits, so that none is lost on the way. */
export type Parameter = Cell | { readonly number: string };

export function isNumber(parameter: Parameter): parameter is Exclude<Parameter, Cell> {
  return typeof parameter === "object" && parameter !== null;
}

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly Parameter[];
}

export interface Rows {
  readonly columns: readonly string[];
  /** The rows, end to end. */
  readonly cells: readonly Cell[];
}

export type Result = Rows | { readonly changes: number };

/** A connection opens with its first statement, and runs one statement at a time. */
export interface Connection {
  readonly dialect: Dialect;
  readonly inTransaction: boolean;
  /** A lost connection never reopens: the rest of a transaction must not run outside it. */
  readonly lost: boolean;
  /** `isLast` promises that only `reset` follows, outside any transaction, so the two can share a round trip. */
  execute(statement: Statement, isLast?: boolean): Promise<Result>;
  /** Rolls back, and undoes all else that statements have left in the session. Afterwards it is as new, or lost. */
  reset(): Promise<void>;
  close(): Promise<void>;
}

/** Fails one query and not the request. The message goes into the page; `detail` goes only to the log. */
export class QueryError extends Error {
  readonly detail: string | undefined;

  constructor(message: string, detail?: string) {
    super(message);
    this.detail = detail;
  }
}

/** The error for a result of this size, if it passes a limit. */
export function resultTooLarge(rows: number, characters: number, limits: Limits): ImagoError | undefined {
  if (rows <= limits["sql-rows"] && characters <= limits["sql-size"]) return undefined;
  const limit = rows > limits["sql-rows"] ? "sql-rows" : "sql-size";
  return pastLimit(limit, limits, "the query's result", { advice: "Narrow it with WHERE or LIMIT." });
}
