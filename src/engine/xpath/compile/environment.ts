import type { QName } from "../../xml/names.js";
import type { StaticContext } from "../context.js";
import type { Expr, ExprOf } from "../syntax/tree.js";
import type { Code } from "./code.js";
import type { Js, Unit } from "./unit.js";

export interface Focus {
  /** One item. If it is "optional", the focus may be absent when the code runs, which is then an error to use. */
  readonly item: Code;
  /** JavaScript numbers. */
  readonly position: Js;
  readonly size: Js;
}

/** All that compiling an expression depends on. A nested scope is a copy with some members replaced. */
export interface Environment {
  readonly unit: Unit;
  readonly statics: StaticContext;
  /** Gives the DynamicContext. */
  readonly dynamic: Js;
  /** Undefined where there is certainly none. */
  readonly focus: Focus | undefined;
  /** Undefined for a name that is not in scope. */
  readonly variable: (name: QName) => Code | undefined;
  /**
   * Compiles a call of a function that is not built into the compiler, as a rule with a Library. It is given the
   * environment at the call. Undefined for an unknown function.
   */
  readonly call: (call: ExprOf<"call">, environment: Environment) => Code | undefined;
}

/** Compiles an operand. It is passed down so that the parts of the compiler need not import each other in a circle. */
export type Compile = (expr: Expr, environment: Environment) => Code;
