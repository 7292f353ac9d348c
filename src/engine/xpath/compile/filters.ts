import { FN_NAMESPACE } from "../context.js";
import { narrowedByValue } from "../runtime/indexes.js";
import { filterItems, filterOnce, itemAt, keepsPosition, lastItem } from "../runtime/sequences.js";
import type { Expr, ExprOf, ItemType } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { type Code, holds, isArray } from "./code.js";
import { asArray, asBoolean, asNumber, boxed, firstOf, isRawNumber } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { InnerFocus } from "./focus.js";
import { findJoin, signatureOf } from "./joins.js";
import { type Js, literal } from "./unit.js";

export interface Predicate {
  readonly focus: InnerFocus;
  readonly value: Code;
  /** Whether the outcome may depend on where the item stands. */
  readonly positional: boolean;
  /** The one position that it keeps, where that is plain to see. */
  readonly keeps: number | "last" | undefined;
  /** The last position that it can keep, where that is plain to see. */
  readonly reach: number | undefined;
}

function mayBeNumber(code: Code): boolean {
  const { item } = code;
  return (
    item.kind === "item" || (item.kind === "atomic" && (item.type === xs.anyAtomicType || holds(code, xs.numeric)))
  );
}

function isCallOf(expr: Expr, local: string): boolean {
  return expr.kind === "call" && expr.args.length === 0 && expr.name.local === local && expr.name.uri === FN_NAMESPACE;
}

/** For `position() = x`, x; otherwise the predicate itself. */
function placeOf(expr: Expr): Expr {
  return "operator" in expr && expr.operator === "eq" && isCallOf(expr.left, "position") ? expr.right : expr;
}

/** Recognises `[2]`, `[last()]`, `[position() = 2]` and `[position() = last()]`. */
function keptPosition(expr: Expr): Predicate["keeps"] {
  const place = placeOf(expr);
  if (isCallOf(place, "last")) return "last";
  return positiveInteger(place);
}

function positiveInteger(expr: Expr): number | undefined {
  return expr.kind === "literal" && typeof expr.value === "bigint" && expr.value > 0 ? Number(expr.value) : undefined;
}

/** Recognises `[2]` and `[position() < 3]`. */
function reachOf(expr: Expr): number | undefined {
  const isBound = "operator" in expr && ["lt", "le"].includes(expr.operator) && isCallOf(expr.left, "position");
  return positiveInteger(isBound ? expr.right : placeOf(expr));
}

export function compilePredicate(written: Expr, item: ItemType, env: Environment, compile: Compile): Predicate {
  // `[position() = $n]` is `[$n]`, which needs no scan, if that is one number.
  const place = placeOf(written);
  const variable = place.kind === "variable" ? env.variable(place.name) : undefined;
  const expr = variable?.occurs === "one" && holds(variable, xs.numeric) ? place : written;
  const focus = new InnerFocus(item, env);
  const value = compile(expr, { ...env, focus });
  return {
    focus,
    value,
    positional: focus.usesPosition || mayBeNumber(value),
    keeps: keptPosition(expr),
    reach: reachOf(expr),
  };
}

/** The test of one item, for `focus.lambda`. */
export function predicateTest({ focus, value }: Predicate, env: Environment): Js {
  if (!mayBeNumber(value)) return asBoolean(value, env);
  if (isRawNumber(value) && !isArray(value)) return `(${value.js} === ${focus.position})`;
  return env.unit.call(keepsPosition, asArray(value, env), focus.position);
}

export function compileFilter(expr: ExprOf<"filter">, env: Environment, compile: Compile): Code {
  const base = compile(expr.base, env);
  const predicate = compilePredicate(expr.predicate, base.item, env, compile);
  // Only a variable's sequence lasts, and so is worth an index.
  const mayJoin = expr.base.kind === "variable" && isArray(base) && !predicate.positional;
  const join = mayJoin && findJoin([expr.predicate], base.item, env, compile);
  if (!join) return applyPredicate(base, predicate, env);
  const js = env.unit.call(narrowedByValue, base.js, literal(signatureOf(env, join.key)), join.keys, join.values);
  return applyPredicate({ js, item: base.item, occurs: "any", order: base.order }, predicate, env);
}

export function applyPredicate(base: Code, predicate: Predicate, env: Environment): Code {
  const { unit } = env;
  const { item, order } = base;
  const { focus, value, keeps } = predicate;
  const single = (js: Js): Code => ({ js, item, occurs: "optional" });
  if (keeps === 1) return firstOf(base, env);
  if (!isArray(base)) {
    const test = predicateTest(predicate, env);
    return single(focus.around(boxed(base, env), `(${test} ? ${focus.item.js} : undefined)`, "undefined"));
  }
  if (keeps !== undefined)
    return single(keeps === "last" ? unit.call(lastItem, base.js) : unit.call(itemAt, base.js, literal(keeps)));
  if (!focus.usesItem && !focus.usesPosition) {
    if (holds(value, xs.numeric) && !isArray(value)) return single(unit.call(itemAt, base.js, asNumber(value, env)));
    return { js: unit.call(filterOnce, base.js, `() => ${asArray(value, env)}`), item, occurs: "any", order };
  }
  const test = predicateTest(predicate, env);
  const keep = focus.lambda(test);
  const first = focus.usesPosition ? undefined : (): Code => single(`${base.js}.find(${keep})`);
  return { js: unit.call(filterItems, base.js, keep), item, occurs: "any", order, first };
}
