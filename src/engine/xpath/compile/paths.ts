import { DOCUMENT } from "../../xml/tree.js";
import { documentOf, pathResult } from "../runtime/checks.js";
import { inDocumentOrder } from "../runtime/nodes.js";
import { countFromEach, firstResult, mapToItems, mapToSequences, sift, union } from "../runtime/sequences.js";
import type { Axis, Expr, ExprOf, StepExpr } from "../syntax/tree.js";
import { EMPTY } from "../values/items.js";
import { type Code, commonItemType, isArray, mayBeEmpty, nodeOf, occurrenceOf, one } from "./code.js";
import { asArray, asExistence, asNodes, boxed, contextNode, firstOf } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { InnerFocus } from "./focus.js";
import { hasNoEffect } from "./joins.js";
import { Step } from "./steps.js";
import { literal } from "./unit.js";

export function compileRoot(env: Environment): Code {
  return one(env.unit.call(documentOf, contextNode(env).js), nodeOf({ nodeKind: DOCUMENT }));
}

export function compileStep(expr: StepExpr, env: Environment, compile: Compile): Code {
  return new Step(expr, env, compile).from(contextNode(env).js, expr.axis);
}

/** For `A//`, A. */
function beforeDoubleSlash(expr: Expr): Expr | undefined {
  if (expr.kind !== "path" || expr.right.kind !== "step") return undefined;
  const { axis, test, predicates } = expr.right;
  const takesAll = Object.values(test).every((part) => part === undefined) && predicates.length === 0;
  return axis === "descendant-or-self" && takesAll ? expr.left : undefined;
}

/** For `A//b[@id = $v][1]`, the only parents that matter: `A/descendant::b[@id = $v]/..`. */
function parentsOfJoined(above: Expr, { test }: StepExpr, { join, conditions }: Step): Expr | undefined {
  if (!join || !conditions.every(hasNoEffect)) return undefined;
  const found: Expr = {
    kind: "path",
    left: above,
    right: { kind: "step", axis: "descendant", test, predicates: conditions },
  };
  return { kind: "path", left: found, right: { kind: "step", axis: "parent", test: {}, predicates: [] } };
}

export function compilePath({ left, right }: ExprOf<"path">, env: Environment, compile: Compile): Code {
  const origins = (expr: Expr): Code => asNodes(compile(expr, env), env, "XPTY0019", 'the left side of "/"');
  if (right.kind !== "step") {
    const from = origins(left);
    const focus = new InnerFocus(from.item, env);
    return ordered(fromEach(from, focus, compile(right, { ...env, focus }), undefined, env), env);
  }
  const step = new Step(right, env, compile);
  // `A//b` is `A/descendant::b`, unless a predicate counts among the children of each parent.
  const above = right.axis === "child" ? beforeDoubleSlash(left) : undefined;
  const shortened = step.isPositional ? undefined : above;
  const axis = shortened ? "descendant" : right.axis;
  const from = origins(shortened ?? (above && parentsOfJoined(above, right, step)) ?? left);
  if (from.occurs === "one") return step.from(from.js, axis);
  const focus = new InnerFocus(from.item, env);
  return ordered(fromEach(from, focus, step.from(focus.item.js, axis), orderAfter(from, axis), env), env);
}

/** The order that results when a step is taken from each of several nodes in turn. */
function orderAfter({ order }: Code, axis: Axis): Code["order"] {
  if (axis === "self") return order;
  if (axis === "attribute") return order && "peers";
  if (order !== "peers") return undefined;
  return axis === "child" ? "peers" : axis === "descendant" || axis === "descendant-or-self" ? "document" : undefined;
}

/** Evaluates `each` with every one of `origins` as the focus. `order` is the result's, if there are several origins. */
function fromEach(origins: Code, focus: InnerFocus, each: Code, order: Code["order"], env: Environment): Code {
  if (!isArray(origins)) return fromOne(origins, focus, each, env);
  const { unit } = env;
  const { item } = each;
  const js = isArray(each)
    ? unit.call(mapToSequences, origins.js, focus.lambda(each.js))
    : unit.call(mapToItems, origins.js, focus.lambda(boxed(each, env).js));
  const search = (wanted: string): string => {
    const lambda = focus.lambda(wanted);
    return origins.search && !focus.usesPosition ? origins.search(lambda) : unit.call(firstResult, origins.js, lambda);
  };
  const { count } = each;
  return {
    js,
    item,
    occurs: "any",
    order,
    count: count && (() => unit.call(countFromEach, origins.js, focus.lambda(count()), focus.lambda(each.js))),
    first: order && (() => ({ js: search(firstOf(each, env).js), item, occurs: "optional" })),
    exists: item.kind === "node" ? () => `(${search(asExistence(each))} !== undefined)` : undefined,
  };
}

function fromOne(origin: Code, focus: InnerFocus, each: Code, env: Environment): Code {
  const { item, raw, order, first, atomized, count } = each;
  return {
    js: focus.around(origin, each.js, isArray(each) ? env.unit.constant(EMPTY) : "undefined"),
    item,
    occurs: occurrenceOf(mayBeEmpty(origin) || mayBeEmpty(each), isArray(each)),
    raw,
    order,
    first: first && (() => fromOne(origin, focus, first(), env)),
    atomized: atomized && (() => fromOne(origin, focus, atomized(), env)),
    exists: each.exists && (() => focus.around(origin, asExistence(each), "false")),
    count: count && (() => focus.around(origin, count(), "0")),
  };
}

/** Sorts the result of a path, unless its order is known. */
function ordered(code: Code, { unit }: Environment): Code {
  const { js, item, occurs, order, exists, count } = code;
  if (order || !isArray(code) || item.kind === "atomic") return code;
  if (item.kind === "item") return { js: unit.call(pathResult, js), item, occurs };
  return { js: unit.call(inDocumentOrder, js), item, occurs, order: "document", exists, count };
}

export function compileSetOperation(
  expr: ExprOf<"union" | "intersect" | "except">,
  env: Environment,
  compile: Compile,
): Code {
  const { kind } = expr;
  const [left, right] = [expr.left, expr.right].map((each) =>
    asNodes(compile(each, env), env, "XPTY0004", `an operand of "${kind}"`),
  );
  const operands = [asArray(left, env), asArray(right, env)];
  if (kind !== "union") {
    const js = env.unit.call(sift, ...operands, literal(kind === "intersect"));
    return { js, item: left.item, occurs: "any", order: "document" };
  }
  return {
    js: env.unit.call(union, ...operands),
    item: commonItemType(left, right),
    occurs: "any",
    order: "document",
    exists: () => `(${asExistence(left)} || ${asExistence(right)})`,
  };
}
