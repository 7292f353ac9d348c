import type { Expr } from "../syntax/tree.js";
import { NODE } from "./code.js";
import type { Environment } from "./environment.js";
import { compileExpression } from "./expression.js";
import { compilePredicate } from "./filters.js";

/** Whether a predicate on nodes may depend on the position or the size, or be a number. */
export function isPositional(predicate: Expr, env: Environment): boolean {
  return compilePredicate(predicate, NODE, env, compileExpression).positional;
}
