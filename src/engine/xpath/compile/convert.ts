import { TEXT } from "../../xml/tree.js";
import * as check from "../runtime/checks.js";
import {
  atomizeItem,
  effectiveBoolean,
  integerOf,
  itemBoolean,
  numberOf,
  numberOf1,
  stringValueOf,
  stringValueOf1,
} from "../runtime/items.js";
import { arrayOf, itemAt, join } from "../runtime/sequences.js";
import type { ItemType, Occurrence, SequenceType } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { EMPTY, untyped } from "../values/items.js";
import { atomic, type Code, holds, ITEM, isArray, NODE, NOTHING, one } from "./code.js";
import type { Environment } from "./environment.js";
import type { Js } from "./unit.js";

// Conversions between the shapes and types of compiled code. Each uses what is known to do as little as it can.

function isIdentifier(js: Js): boolean {
  return /^[\w$]+$/.test(js);
}

/** Evaluates `js` once, for a `body` that uses it several times. */
export function withValue(js: Js, { unit }: Environment, body: (value: Js) => Js): Js {
  if (isIdentifier(js)) return body(js);
  const value = unit.name("v");
  return `((${value}) => ${body(value)})(${js})`;
}

/** Applies `each` to every item, keeping the shape. */
export function mapItems(code: Code, env: Environment, item: ItemType, each: (value: Js) => Js): Code {
  const { js, occurs } = code;
  if (occurs === "one") return one(each(js), item);
  if (!isArray(code))
    return { item, occurs, js: withValue(js, env, (value) => `(${value} === undefined ? undefined : ${each(value)})`) };
  const value = env.unit.name("v");
  return { item, occurs, js: `${js}.map((${value}) => ${each(value)})` };
}

export function isRawText(code: Code): boolean {
  return code.raw === true && !holds(code, xs.integer);
}

export function isRawNumber(code: Code): boolean {
  return holds(code, xs.double) || (code.raw === true && holds(code, xs.integer));
}

/** The value as a proper item. */
export function boxed(code: Code, env: Environment): Code {
  if (!code.raw) return code;
  if (holds(code, xs.string)) return { js: code.js, item: code.item, occurs: code.occurs };
  return mapItems(code, env, code.item, (value) => env.unit.call(holds(code, xs.integer) ? integerOf : untyped, value));
}

export function asArray(code: Code, env: Environment): Js {
  if (isArray(code)) return code.js;
  if (code.js === NOTHING.js) return env.unit.constant(EMPTY);
  const { js } = boxed(code, env);
  return code.occurs === "one" ? `[${js}]` : env.unit.call(arrayOf, js);
}

/** The value in the shape of an occurrence that is known to cover it. */
export function widened(code: Code, occurs: Occurrence, env: Environment): Js {
  return isArray({ occurs }) ? asArray(code, env) : boxed(code, env).js;
}

export function firstOf(code: Code, env: Environment): Code {
  if (!isArray(code)) return code;
  const occurs = code.occurs === "some" ? "one" : "optional";
  return code.first?.() ?? { js: env.unit.call(itemAt, code.js, "1"), item: code.item, occurs };
}

/** Whether the items are nodes whose typed value is untyped: not comments or the like, whose value is a string. */
function holdsUntypedNodes({ item }: SequenceType): boolean {
  return item.kind === "node" && item.test.nodeKind !== undefined && item.test.nodeKind <= TEXT;
}

export function atomize(code: Code, env: Environment): Code {
  if (code.item.kind === "atomic" || code.js === NOTHING.js) return code;
  if (code.atomized) return code.atomized();
  const item = atomic(holdsUntypedNodes(code) ? xs.untypedAtomic : xs.anyAtomicType);
  if (isArray(code) || !holdsUntypedNodes(code))
    return mapItems(code, env, item, (value) => env.unit.call(atomizeItem, value));
  return { js: stringValueOfNode(code), item, occurs: code.occurs, raw: true };
}

function stringValueOfNode({ js, occurs }: Code): Js {
  return occurs === "one" ? `${js}.stringValue` : `(${js}?.stringValue)`;
}

/** For one node or text value at most: its string, or undefined. */
export function asOptionalText(code: Code, env: Environment): Js {
  if (isRawText(code)) return code.js;
  if (code.item.kind === "node") return code.atomized?.().js ?? stringValueOfNode(code);
  return mapItems(code, env, ITEM, (value) => env.unit.call(stringValueOf, value)).js;
}

export function asExistence(code: Code): Js {
  if (code.exists) return code.exists();
  if (isArray(code) && !code.first) return `(${code.js}.length > 0)`;
  const single = code.first?.() ?? code;
  return `(${single.js} !== undefined)`;
}

/** The effective boolean value. */
export function asBoolean(code: Code, env: Environment): Js {
  if (code.item.kind === "node") return asExistence(code);
  if (isArray(code)) return env.unit.call(effectiveBoolean, code.js);
  if (holds(code, xs.boolean) && code.occurs === "one") return code.js;
  return code.raw || holds(code, xs.boolean) || holds(code, xs.double)
    ? `(!!${code.js})`
    : env.unit.call(itemBoolean, code.js);
}

function stringFunction({ statics }: Environment): typeof stringValueOf {
  return statics.dialect.oldNumbers ? stringValueOf1 : stringValueOf;
}

/** The string value of the first item, or "". */
export function asString(code: Code, env: Environment): Js {
  const first = firstOf(code, env);
  if (first.item.kind === "node" || isRawText(first)) {
    return first.occurs === "one" ? asOptionalText(first, env) : `(${asOptionalText(first, env)} ?? "")`;
  }
  if (first.raw && first.occurs === "one") return `String(${first.js})`;
  return env.unit.call(stringFunction(env), boxed(first, env).js);
}

/** The first item as a number, or NaN. */
export function asNumber(code: Code, env: Environment): Js {
  const first = firstOf(code, env);
  if (isRawNumber(first)) return first.occurs === "one" ? first.js : `(${first.js} ?? NaN)`;
  const value = first.item.kind === "node" ? asOptionalText(first, env) : first.js;
  return env.unit.call(env.statics.dialect.oldNumbers ? numberOf1 : numberOf, value);
}

/** The string values of all items, with a separator between them. */
export function asJoined(code: Code, separator: Js, env: Environment): Js {
  const { unit } = env;
  return isArray(code) ? unit.call(join, code.js, separator, unit.constant(stringFunction(env))) : asString(code, env);
}

export function requirement(env: Environment, errorCode: string, what: string): Js {
  return env.unit.constant({ errorCode, what } satisfies check.Requirement);
}

export function contextItem(env: Environment): Code {
  const item = env.focus?.item;
  if (item?.occurs === "one") return item;
  const absent = env.unit.call(check.noFocus);
  return item ? { ...one(`(${item.js} ?? ${absent})`, item.item), raw: item.raw } : one(absent, ITEM);
}

export function contextNode(env: Environment, errorCode = "XPTY0020"): Code {
  return asNodes(contextItem(env), env, errorCode, "the context item");
}

/** The same items, checked to be nodes. */
export function asNodes(code: Code, env: Environment, errorCode: string, what: string): Code {
  if (code.item.kind === "node") return code;
  const place = requirement(env, errorCode, what);
  if (isArray(code)) return { js: env.unit.call(check.nodes, code.js, place), item: NODE, occurs: code.occurs };
  return mapItems(boxed(code, env), env, NODE, (value) => env.unit.call(check.node, value, place));
}
