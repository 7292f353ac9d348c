import { type Expr, operandsOf } from "../syntax/tree.js";
import { declare, lazily, newVariable, use } from "../typed/build.js";
import type { Term } from "../typed/tree.js";

/** These may give another answer by the time that a variable is used. */
const CHANGEABLE = /^(?:current-(?:group|merge|output)|regex-group$|evaluate$)/;

export function containsExpr(expr: Expr, isWanted: (part: Expr) => boolean): boolean {
  return isWanted(expr) || operandsOf(expr).some((operand) => containsExpr(operand, isWanted));
}

/** Saxon evaluates a variable where it is used, so stylesheets bind doc($file) before they test for the file. */
export function isWorthDelaying(expr: Expr): boolean {
  const isChangeable = containsExpr(expr, (part) => part.kind === "call" && CHANGEABLE.test(part.name.local));
  return !isChangeable && containsExpr(expr, ({ kind }) => kind.endsWith("call") || kind === "cast");
}

/** The declarations of a variable with this value, and the term that refers to it. */
export function variableFor(value: Term, isLazy: boolean): [declarations: Term[], reference: Term] {
  if (value.kind === "constant") return [[], value];
  if (isLazy) return lazily(value);
  const variable = newVariable("variable", value);
  return [[declare(variable, value)], use(variable)];
}
