import type { QName } from "../../xml/names.js";
import { FN_NAMESPACE } from "../context.js";
import { rangeLength } from "../runtime/sequences.js";
import { LIST_TYPES } from "../syntax/types.js";
import { block, call, FALSE, infix, js, NOTHING, not, TRUE } from "../typed/build.js";
import { asBoolean, asExistence, asNumber, asString, atomize, firstOf } from "../typed/convert.js";
import { retyped, type Term, term } from "../typed/tree.js";
import { atomic, INT, isArray, mayHoldArrays, one, optional, STRING } from "../typed/types.js";
import { atomicTypeNamed, XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { castTo, castToListOf } from "./casts.js";
import { contextItem, required, singleValue, withOccurrence } from "./coerce.js";
import type { Callee, Environment } from "./environment.js";
import { checkFunctionLookup } from "./function-lookup.js";
import { parametersFor, parseSignature, type Signature, takes } from "./signature.js";

// The functions that are compiled and not called, because their arguments' types decide what they come down to.

const DEFINITIONS: Readonly<Record<string, Callee["call"]>> = {
  "position() as xs:integer": (_, env) => focusPart("position", env),
  "last() as xs:integer": (_, env) => focusPart("size", env),
  "true() as xs:boolean": () => TRUE,
  "false() as xs:boolean": () => FALSE,
  "boolean(item()*) as xs:boolean": ([items]) => asBoolean(items),
  "not(item()*) as xs:boolean": ([items]) => not(asBoolean(items)),
  "exists(item()*) as xs:boolean": ([items]) => asExistence(items),
  "empty(item()*) as xs:boolean": ([items]) => not(asExistence(items)),
  "head(item()*) as item()?": ([items]) => firstOf(items),
  "function-lookup(xs:QName, xs:integer) as function(*)?": checkFunctionLookup,
  "count(item()*) as xs:integer": ([items]) => count(items),
  "data([item()*]) as xs:anyAtomicType*": (args, env) => atomize(args.at(0) ?? contextItem(env)),
  "string([item()?]) as xs:string": (args, env) =>
    asString(oneItem(args.at(0) ?? contextItem(env), "string", env), env.statics.dialect),
  "number([xs:anyAtomicType?]) as xs:double": (args, env) =>
    asNumber(oneValue(args.at(0) ?? contextItem(env), "number", env), env.statics.dialect),
  "concat(xs:anyAtomicType?, xs:anyAtomicType?...) as xs:string": (args, env) =>
    infix(STRING, "+", ...args.map((arg) => asString(oneValue(arg, "concat", env), env.statics.dialect))),
};

/** In compatibility mode a longer sequence is allowed, and its first item counts. */
function oneItem(items: Term, name: string, { statics }: Environment): Term {
  if (statics.dialect.compatible || !isArray(items)) return items;
  return withOccurrence(items, "optional", required(`an argument of ${name}()`));
}

function oneValue(items: Term, name: string, env: Environment): Term {
  if (env.statics.dialect.compatible || !mayHoldArrays(items)) return oneItem(items, name, env);
  return singleValue(items, required(`an argument of ${name}()`));
}

function focusPart(part: "position" | "size", env: Environment): Term {
  const { focus } = env;
  return focus?.item.occurs === "one" ? focus[part] : retyped(block(contextItem(env), focus?.[part] ?? NOTHING), INT);
}

function count(items: Term): Term {
  if (items.kind === "range") return call(one(atomic(xs.integer)), rangeLength, ...items.operands);
  return isArray(items) ? term("count", INT, [items]) : js(INT)`(${asExistence(items)} ? 1 : 0)`;
}

interface BuiltIn {
  readonly signature: Signature;
  readonly call: Callee["call"];
}

const BUILT_INS = new Map(
  Object.entries(DEFINITIONS).map(([text, lower]): [string, BuiltIn] => [
    text.split("(", 1)[0],
    { signature: parseSignature(text, false), call: lower },
  ]),
);

function constructorOf(local: string): BuiltIn | undefined {
  const listed = LIST_TYPES.get(local);
  const type = listed ?? atomicTypeNamed(local);
  if (!type || type === xs.anyAtomicType || type === xs.NOTATION) return undefined;
  const result = { item: atomic(type), occurs: listed ? "any" : "optional" } as const;
  return {
    signature: { parameters: [optional(atomic(xs.anyAtomicType))], result, fewest: 1, most: 1 },
    call: ([value], env) => (listed ? castToListOf(value, type, true) : castTo(value, type, true, env)),
  };
}

function find({ uri, local }: QName, arity: number | undefined): BuiltIn | undefined {
  if (uri !== FN_NAMESPACE && uri !== XS_NAMESPACE) return undefined;
  const found = uri === FN_NAMESPACE ? BUILT_INS.get(local) : constructorOf(local);
  return found && takes(found.signature, arity) ? found : undefined;
}

/** Whether the compiler itself has this function. */
export function isBuiltIn(name: QName, arity?: number): boolean {
  return find(name, arity) !== undefined;
}

/** The function of this name: the compiler's own, or else the environment's. */
export function calleeNamed(name: QName, arity: number, env: Environment): Callee | undefined {
  const found = find(name, arity);
  if (!found) return env.callee(name, arity);
  return { parameters: parametersFor(found.signature, arity), result: found.signature.result, call: found.call };
}
