/**
 * A function of a library.
 *
 * The signature is written `substring(xs:string?, xs:double [, xs:double]) as xs:string`. Arguments after `[` may be
 * left out, and `...` after the last repeats it. The compiler converts each argument to its declared type, and passes
 * it, as the result is returned, in the shape that its occurrence gives: the item itself; for `?` the item or
 * undefined; for `*` and `+` an array, which must not be changed.
 *
 * An argument declared as xs:string arrives as a string, xs:double as a number, xs:boolean as a boolean and xs:integer
 * as a bigint, even where the caller's value is of a derived type. Two further types exist here only: `numeric`, and
 * `int`, an xs:integer that is passed or returned as a JavaScript number (not in arrays).
 */
export interface FunctionDefinition {
  readonly signature: string;
  /** Its types are checked against the signature by tests, not by the compiler. */
  readonly call: (...args: never[]) => unknown;
  /**
   * Passed before the arguments, in this order: the DynamicContext, the StaticContext, the context item (an error if
   * there is none).
   */
  readonly needs?: readonly ("dynamic" | "static" | "item")[];
  /** What stands for the last argument when it is left out: `.` or `string(.)`. */
  readonly implied?: "item" | "string";
  /** The result is nodes in document order, each once. */
  readonly ordered?: true;
  /** It needs the dynamic context, but has no effect, and gives the same throughout a predicate. */
  readonly steady?: true;
}

/** Functions that share a namespace. A name may come more than once, with different numbers of arguments. */
export interface FunctionSet {
  readonly namespace: string;
  readonly functions: readonly FunctionDefinition[];
}

export function define(
  signature: string,
  call: FunctionDefinition["call"],
  options: Omit<FunctionDefinition, "signature" | "call"> = {},
): FunctionDefinition {
  return { signature, call, ...options };
}
