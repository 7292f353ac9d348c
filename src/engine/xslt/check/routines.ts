import {
  call,
  constant,
  DYNAMIC,
  declare,
  fixedVariable,
  invoke,
  js,
  lambda,
  list,
  returning,
  statements,
  use,
  when,
} from "../../xpath/typed/build.js";
import { type Term, term, type Variable } from "../../xpath/typed/tree.js";
import { BOOLEAN, OPAQUE, type Type } from "../../xpath/typed/types.js";
import { DEEPEST, defer, finish } from "../runtime/tail-calls.js";

// Templates and functions as functions of JavaScript. runtime/tail-calls.ts says how their tail calls use no stack.

export interface Routine {
  readonly reference: Term;
  /** If it does, it may give a call that is still to be made in place of its result. */
  makesTailCalls: boolean;
}

/** The parameter that counts the tail calls which have led here. */
export const DEPTH: Variable = fixedVariable("depth");
export const DEEPER: Term = js(OPAQUE)`${use(DEPTH)} + 1`;
const SHALLOW = constant(0);

/** `name` is ours. */
export function newRoutine(name: string): Routine {
  return { reference: use(fixedVariable(name)), makesTailCalls: false };
}

/** Declares a routine, whose body has been checked. DEPTH is among its parameters. */
export function defineRoutine(
  { reference, makesTailCalls }: Routine,
  parameters: readonly Variable[],
  body: Term,
): Term {
  const again = [list(parameters.map(use)), constant(parameters.indexOf(DEPTH))];
  const isTooDeep = js(BOOLEAN)`(${use(DEPTH)} > ${constant(DEEPEST)})`;
  const whole = makesTailCalls
    ? statements([when(isTooDeep, returning(call(OPAQUE, defer, DYNAMIC, reference, ...again))), body])
    : body;
  return declareFunction(reference, parameters, whole);
}

export function declareFunction(reference: Term, parameters: readonly Variable[], body: Term): Term {
  if (reference.kind !== "variable") throw new Error("Only a variable can be declared.");
  return declare(reference.variable, lambda(parameters, body));
}

/** Calls a routine. `leading` are the arguments before its DEPTH. A caller that marks it as a tail call must return it. */
export function callRoutine(type: Type, callee: Routine, leading: readonly Term[], values: readonly Term[]): Term {
  let isTail = false;
  return term("deferred", type, [...leading, ...values], {
    markAsTail() {
      isTail = true;
    },
    lower(args) {
      const called = invoke(type, callee.reference, ...args.toSpliced(leading.length, 0, isTail ? DEEPER : SHALLOW));
      return isTail || !callee.makesTailCalls ? called : call(type, finish, DYNAMIC, called);
    },
  });
}

/** Gives a routine's result, by a tail call if the value is that of a call. */
export function returningFrom(routine: Routine | undefined, value: Term): Term {
  if (routine && value.kind === "deferred" && value.markAsTail) {
    value.markAsTail();
    routine.makesTailCalls = true;
  }
  return returning(value);
}
