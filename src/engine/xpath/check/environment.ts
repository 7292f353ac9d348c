import type { QName } from "../../xml/names.js";
import type { StaticContext } from "../context.js";
import type { Expr, SequenceType } from "../syntax/tree.js";
import { use } from "../typed/build.js";
import type { Binder, Term } from "../typed/tree.js";

export interface Focus {
  /** One item. If it is "optional", the focus may be absent when the code runs, which is then an error to use. */
  readonly item: Term;
  readonly position: Term;
  readonly size: Term;
}

/** A function with a certain number of arguments. */
export interface Callee {
  readonly parameters: readonly SequenceType[];
  readonly result: SequenceType;
  /** It is an extension that we lack, and fails only if it is called. */
  readonly isMissing?: boolean;
  /** Converts the arguments too. `env` is that of the call. */
  call(args: readonly Term[], env: Environment): Term;
}

/** All that checking an expression depends on. A nested scope is a copy with some members replaced. */
export interface Environment {
  readonly statics: StaticContext;
  /** Undefined where there is certainly none. */
  readonly focus: Focus | undefined;
  /** The code runs when a function item is called, which does not pass on all of the dynamic context. */
  readonly functionItem?: "reference" | "inline";
  /** Undefined for a name that is not in scope. */
  readonly variable: (name: QName) => Term | undefined;
  /** The functions that are not built into the compiler, as a rule from a Library. */
  readonly callee: (name: QName, arity: number) => Callee | undefined;
  /** Gives the Compiler for an expression that is known only when the code runs. */
  readonly compiler: Term;
}

/** Checks an operand. It is passed down so that the parts of this pass need not import each other in a circle. */
export type Check = (expr: Expr, env: Environment) => Term;

export function focusOf({ item, position, size }: Binder): Focus {
  return { item: use(item), position: use(position), size: use(size) };
}

export function withVariable(env: Environment, { fingerprint }: QName, value: Term): Environment {
  return { ...env, variable: (name) => (name.fingerprint === fingerprint ? value : env.variable(name)) };
}
