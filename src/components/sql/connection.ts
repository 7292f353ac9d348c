import type { ImagoError } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";
import type { Token } from "./tokens.js";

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
  /** The variables in which a procedure leaves its outputs, each with the literal that it starts as. */
  readonly outputs?: readonly { readonly variable: string; readonly input: string }[];
}

export interface Rows {
  readonly columns: readonly string[];
  /** The rows, end to end. */
  readonly cells: readonly Cell[];
}

export type Result = Rows | { readonly changes: number };

/** Where a value stands. The words are in lower case. */
export interface Place {
  /** The statement's first word. */
  readonly statement: string;
  readonly previous: string;
  readonly next: string;
  /** The word before the innermost open bracket. */
  readonly bracketOwner: string;
  /** Whether the statement has GROUP BY or DISTINCT, for which an expression must be known again where it is repeated. */
  readonly repeatsExpressions: boolean;
}

/** What JDBC's escapes become in a database's SQL. */
export interface Escapes {
  /** The statement for `{call routine}`, or for `{? = call routine}`. */
  call(routine: string, returnsValue: boolean): string;
  /** Whether `{d '…'}` is DATE '…', or only the string. */
  readonly typesDates: boolean;
  /** JDBC's types that CAST knows by another name. */
  readonly types: Readonly<Record<string, string>>;
  /**
   * JDBC's functions that differ, by name and then number of arguments or unit of time. Each `#` takes the next
   * argument: values and question marks are counted in the order of the text, so none may move or repeat.
   */
  readonly functions: Readonly<Record<string, string>>;
}

/** What must be known of a database's SQL to keep a value a value. */
export interface Dialect {
  tokenize(text: string): Token[];
  /** The text that a string token stands for. */
  decodeString(token: string): string;
  encodeString(text: string): string;
  /** Whether the database takes no parameter here, and reads a literal as a value. */
  needsLiteral(place: Place, parameter: Parameter): boolean;
  /** Whether a placeholder names its position, and so can stand in several places. */
  readonly numbersPlaceholders: boolean;
  /** `position` counts from 1. */
  placeholder(position: number, parameter: Parameter): string;
  /** Where a procedure's outputs are not its result: the variable for the "?" of this number. */
  outputVariable?(number: number): string;
  readonly escapes: Escapes;
  /** Throws for a statement that a site may not run. `words` are its tokens but for blanks, in lower case. */
  check(words: readonly string[], hasValues: boolean): void;
}

/** A connection opens with its first statement, and runs one statement at a time. */
export interface Connection {
  readonly dialect: Dialect;
  readonly inTransaction: boolean;
  /** A lost connection never reopens: the rest of a transaction must not run outside it. */
  readonly lost: boolean;
  /** Brings `dialect` up to date, where it depends on the session's settings. */
  learnDialect?(): Promise<void>;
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
