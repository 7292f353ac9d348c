import { qname } from "../../xml/names.js";
import { ATTRIBUTE, NAMESPACE } from "../../xml/tree.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import type { Expr, StepExpr } from "../../xpath/syntax/tree.js";
import { CHILD_KINDS } from "./candidates.js";
import { DESCENDANTS } from "./syntax.js";

const call = (local: string, ...args: Expr[]): Expr => ({ kind: "call", name: qname(local, FN_NAMESPACE), args });
const path = (left: Expr, right: Expr): Expr => ({ kind: "path", left, right });

const HAS_NO_PARENT = call("not", { kind: "step", axis: "parent", test: {}, predicates: [] });
const TOP_KINDS: Partial<Record<StepExpr["axis"], readonly number[]>> = {
  child: CHILD_KINDS,
  attribute: [ATTRIBUTE],
  namespace: [NAMESPACE],
};

/** What a pattern means (XSLT 3.0, 5.5.3): an expression for all that match in the tree of the context node. */
export function selectionOf(pattern: Expr): Expr {
  return isRooted(pattern) ? pattern : path(path(call("root"), DESCENDANTS), withTop(pattern));
}

/** It selects the same from each node of a tree. */
function isRooted(expr: Expr): boolean {
  if (expr.kind === "filter") return isRooted(expr.base);
  if (expr.kind === "path") return isRooted(expr.left);
  return "left" in expr ? isRooted(expr.left) && isRooted(expr.right) : expr.kind !== "step";
}

/** Lets each first step select a node that has no parent as well. */
function withTop(expr: Expr): Expr {
  if (expr.kind === "filter") return { ...expr, base: withTop(expr.base) };
  if (expr.kind === "path") return { ...expr, left: withTop(expr.left) };
  if ("left" in expr) return { ...expr, left: withTop(expr.left), right: withTop(expr.right) };
  if (expr.kind !== "step") return expr;
  const predicates = [HAS_NO_PARENT, ...expr.predicates];
  return (TOP_KINDS[expr.axis] ?? [])
    .filter((kind) => kind === (expr.test.nodeKind ?? kind))
    .map((nodeKind): Expr => ({ kind: "step", axis: "self", test: { ...expr.test, nodeKind }, predicates }))
    .reduce((left, right) => ({ kind: "union", left, right }), expr);
}
