import type { Parameter } from "./connection.js";
import type { Token } from "./tokens.js";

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
  /** Throws for a statement that a site may not run. `words` are its tokens but for blanks, in lower case. */
  check(words: readonly string[], hasValues: boolean): void;
}
