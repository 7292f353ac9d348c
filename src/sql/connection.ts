import type { ImagoError } from "../errors.js";
import { currentLimits, type Limits, pastLimit } from "../limits.js";
import type { Context } from "../pipeline/context.js";
import type { Dialect } from "./dialect.js";

/** How many prepared statements a connection keeps. */
export const KEPT_STATEMENTS = 200;

/** A value as the database spells it, or NULL. */
export type Cell = string | null;

/** Numbers travel as their digits, so that none is lost on the way. */
export type Parameter = Cell | { readonly number: string };

export function isNumber(parameter: Parameter): parameter is Exclude<Parameter, Cell> {
  return typeof parameter === "object" && parameter !== null;
}

export interface Statement {
  /** It leaves a setting or a temporary object on its connection. */
  readonly leavesState?: boolean;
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
  execute(statement: Statement, context: Pick<Context, "adoptProcess">): Promise<Result>;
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

export type ResultLimit = "sql-rows" | "sql-size";
export type ResultLimits = Pick<Limits, ResultLimit>;

/** The limit that a result of this size passes, if any. */
export function limitPassed(rows: number, characters: number, limits: ResultLimits): ResultLimit | undefined {
  if (rows > limits["sql-rows"]) return "sql-rows";
  return characters > limits["sql-size"] ? "sql-size" : undefined;
}

export function resultTooLarge(limit: ResultLimit): ImagoError {
  return pastLimit(limit, currentLimits(), "the query's result", { advice: "Narrow it with WHERE or LIMIT." });
}
