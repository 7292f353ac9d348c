import { arrayOfItems, arrayOfMembers, constructMap, lookUp, lookUpAll, lookUpEach } from "../runtime/collections.js";
import { ANY_SEQUENCE, type Expr, type ExprOf, type ItemType } from "../syntax/tree.js";
import { call, list } from "../typed/build.js";
import { asArray, atomize, boxed } from "../typed/convert.js";
import type { Term } from "../typed/tree.js";
import { atomic, ITEM, one, type Type } from "../typed/types.js";
import { xs } from "../values/atomic-types.js";
import { coerce, required } from "./coerce.js";
import type { Check, Environment } from "./environment.js";

// Constructors of maps and arrays, and lookups: XPath 3.1, 3.11.

const MAP: Type = one({ kind: "map", key: xs.anyAtomicType, value: ANY_SEQUENCE });
const ARRAY: Type = one({ kind: "array", member: ANY_SEQUENCE });
const KEY: Type = one(atomic(xs.anyAtomicType));

export function checkMap({ entries }: ExprOf<"map">, env: Environment, check: Check): Term {
  const keys = entries.map(([key]) => coerce(check(key, env), KEY, required("the key of a map")));
  return call(MAP, constructMap, list(keys), list(entries.map(([, value]) => asArray(check(value, env)))));
}

export function checkArray(expr: ExprOf<"square-array" | "curly-array">, env: Environment, check: Check): Term {
  const items = (operand: Expr): Term => asArray(check(operand, env));
  if (expr.kind === "curly-array") return call(ARRAY, arrayOfItems, items(expr.operand));
  return call(ARRAY, arrayOfMembers, list(expr.members.map(items)));
}

export function checkLookup({ base, key }: ExprOf<"lookup">, env: Environment, check: Check): Term {
  const items = asArray(check(base, env));
  const type: Type = { item: itemsWithin(items.item), occurs: "any" };
  if (!key) return call(type, lookUpAll, items);
  const keys = atomize(check(key, env));
  return keys.occurs === "one" ? call(type, lookUp, items, boxed(keys)) : call(type, lookUpEach, items, asArray(keys));
}

function itemsWithin(type: ItemType): ItemType {
  if (type.kind === "map") return type.value.item;
  return type.kind === "array" ? type.member.item : ITEM;
}
