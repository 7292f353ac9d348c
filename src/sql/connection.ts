import { ImagoError } from "../errors.js";
import type { Context } from "../pipeline/context.js";
import type { Dialect } from "./dialect.js";

export const MAX_ROWS = 1_000_000;
export const MAX_CHARACTERS = 128 * 2 ** 20;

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

export function resultTooLarge(): ImagoError {
  return new ImagoError(
    "IMAGO_LIMIT",
    `the query gives more than ${MAX_ROWS} rows (MAX_ROWS) or ${MAX_CHARACTERS} characters (MAX_CHARACTERS). ` +
      "Narrow it with WHERE or LIMIT.",
  );
}
