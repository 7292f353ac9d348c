import { FN_NAMESPACE } from "../context.js";
import { filterOnce, keepsPosition } from "../runtime/sequences.js";
import type { Expr, ExprOf, ItemType } from "../syntax/tree.js";
import { call, constant, infix, lambda, newBinder, use } from "../typed/build.js";
import { asArray, asBoolean, asNumber, firstOf } from "../typed/convert.js";
import { filtered, ignoresFocus } from "../typed/sequences.js";
import { type Binder, type Term, term } from "../typed/tree.js";
import { BOOLEAN, holds, INT, isArray, isRawNumber, optional } from "../typed/types.js";
import { usesPosition } from "../typed/uses.js";
import { xs } from "../values/atomic-types.js";
import { type Check, type Environment, focusOf } from "./environment.js";

export interface Predicate {
  readonly binder: Binder;
  readonly value: Term;
  /** Whether it keeps the binder's item. */
  readonly test: Term;
  /** Whether the outcome may depend on where the item stands. */
  readonly positional: boolean;
  /** The one position that it keeps, where that is plain to see. */
  readonly keeps: number | "last" | undefined;
}

function mayBeNumber(value: Term): boolean {
  const { item } = value;
  return (
    item.kind === "item" || (item.kind === "atomic" && (item.type === xs.anyAtomicType || holds(value, xs.numeric)))
  );
}

function isCallOf(expr: Expr, local: string): boolean {
  return expr.kind === "call" && expr.args.length === 0 && expr.name.local === local && expr.name.uri === FN_NAMESPACE;
}

/** For `position() = x`, x; otherwise the predicate itself. */
function placeOf(expr: Expr): Expr {
  return "operator" in expr && expr.operator === "eq" && isCallOf(expr.left, "position") ? expr.right : expr;
}

/** Recognises `2` and `last()`. */
function keptPosition(place: Expr): Predicate["keeps"] {
  if (isCallOf(place, "last")) return "last";
  return place.kind === "literal" && typeof place.value === "bigint" && place.value > 0
    ? Number(place.value)
    : undefined;
}

export function checkPredicate(written: Expr, item: ItemType, env: Environment, check: Check): Predicate {
  // `[position() = $n]` is `[$n]`, which needs no scan, if that is one number.
  const place = placeOf(written);
  const variable = place.kind === "variable" ? env.variable(place.name) : undefined;
  const binder = newBinder(item);
  const isNumber = variable?.occurs === "one" && holds(variable, xs.numeric);
  const value = isNumber ? variable : check(written, { ...env, focus: focusOf(binder) });
  const positional = mayBeNumber(value) || usesPosition(value, binder);
  return { binder, value, test: testOf(value, binder), positional, keeps: keptPosition(place) };
}

function testOf(value: Term, { position }: Binder): Term {
  if (!mayBeNumber(value)) return asBoolean(value);
  if (isRawNumber(value) && !isArray(value)) return infix(BOOLEAN, "===", value, use(position));
  return call(BOOLEAN, keepsPosition, asArray(value), use(position));
}

export function checkFilter({ base, predicate }: ExprOf<"filter">, env: Environment, check: Check): Term {
  const items = check(base, env);
  return applyPredicate(items, checkPredicate(predicate, items.item, env, check), base.kind === "variable");
}

/** `lasts` says that the items are a variable's. */
export function applyPredicate(base: Term, { binder, value, test, keeps }: Predicate, lasts = false): Term {
  const { item, order } = base;
  if (keeps === 1) return firstOf(base);
  if (!isArray(base)) return filtered(base, binder, test);
  if (keeps === "last") return term("last", optional(item), [base]);
  if (keeps !== undefined) return term("at", optional(item), [base, constant(keeps, INT)]);
  if (!ignoresFocus(value, binder)) return filtered(base, binder, test, lasts);
  if (holds(value, xs.numeric) && !isArray(value)) {
    return term("at", optional(item), [base, asNumber(value, { oldNumbers: false })]);
  }
  return call({ item, occurs: "any", order }, filterOnce, base, lambda([], asArray(value)));
}
