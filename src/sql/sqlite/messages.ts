import type { ErrorData } from "../../errors.js";
import type { Result, ResultLimit, ResultLimits, Statement } from "../connection.js";

/** Runs a statement on a numbered connection, opening it first if need be. Each gets one reply, in order. */
export interface ExecuteMessage extends Statement {
  readonly connection: number;
  /** Without it, the database is in memory. */
  readonly file: string | undefined;
  readonly limits: ResultLimits;
}

export type Message = ExecuteMessage | { readonly close: number };

export type Outcome =
  | { readonly result: Result }
  | { readonly error: string }
  | { readonly fault: ErrorData }
  | { readonly tooLarge: ResultLimit };

export type Reply = Outcome & { readonly inTransaction: boolean };
