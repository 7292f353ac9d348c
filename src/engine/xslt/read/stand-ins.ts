import { qname } from "../../xml/names.js";
import { FN_NAMESPACE, type StaticContext } from "../../xpath/context.js";
import { ERROR_NAMESPACE } from "../../xpath/error.js";
import type { Expr } from "../../xpath/syntax/tree.js";
import type { Mistake } from "../engine.js";
import { parsePattern } from "../patterns/pattern.js";
import type { Expression, Instruction, Match, Placed } from "./instructions.js";

// What takes the place of something with a static error. It is what Saxon 9.1 put there, and it lets a compile go on.

/** Raises the error when it is evaluated. */
export function failingExpression({ code, message }: Mistake, placed: Placed): Expression {
  const call = (local: string, ...args: Expr[]): Expr => ({ kind: "call", name: qname(local, FN_NAMESPACE), args });
  const text = (value: string): Expr => ({ kind: "literal", value });
  const name = call("QName", text(ERROR_NAMESPACE), text(code.replace(/^Q\{.*\}/, "")));
  return { expr: call("error", name, text(message)), ...placed };
}

/** Raises the error when it is reached. */
export function failingInstruction({ code, message, location }: Mistake, statics: StaticContext): Instruction {
  return { kind: "error", location, statics, code, message };
}

export function anyNode(statics: StaticContext): Match {
  return { pattern: parsePattern("/ | node() | @*", statics), statics };
}
