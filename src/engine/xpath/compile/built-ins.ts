import type { Dialect } from "../../dialect.js";
import type { QName } from "../../xml/names.js";
import { FN_NAMESPACE } from "../context.js";
import { sum1 } from "../runtime/operators.js";
import { rangeLength } from "../runtime/sequences.js";
import { type AtomicType, atomicTypeNamed, XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { castCode } from "./casts.js";
import { withOccurrence } from "./coerce.js";
import { atomic, booleanCode, type Code, doubleCode, intCode, isArray, one, stringCode } from "./code.js";
import { asArray, asBoolean, asExistence, asNumber, asString, atomize, contextItem } from "./convert.js";
import type { Environment } from "./environment.js";
import type { Js } from "./unit.js";

// The functions that are compiled and not called, because their arguments' types decide what they come down to.

interface BuiltIn {
  readonly fewest: number;
  readonly most: number;
  readonly compile: (args: readonly Code[], env: Environment) => Code;
}

const nullary = (compile: (env: Environment) => Code): BuiltIn => ({
  fewest: 0,
  most: 0,
  compile: (_, env) => compile(env),
});

const unary = (compile: (arg: Code, env: Environment) => Code): BuiltIn => ({
  fewest: 1,
  most: 1,
  compile: ([arg], env) => compile(arg, env),
});

/** Takes one item at most, by default the context item. */
const ofItem = (name: string, compile: (arg: Code, env: Environment) => Code): BuiltIn => ({
  fewest: 0,
  most: 1,
  compile: (args, env) => compile(single(args.at(0) ?? contextItem(env), name, env), env),
});

/** In compatibility mode a longer sequence is allowed, and its first item counts. */
function single(code: Code, name: string, env: Environment): Code {
  const strict = !env.statics.dialect.compatible && isArray(code);
  return strict ? withOccurrence(code, "optional", env, "XPTY0004", `an argument of ${name}()`) : code;
}

function focusPart(part: "position" | "size", env: Environment): Code {
  const { focus } = env;
  const js: Js = focus?.[part] ?? "0";
  return intCode(focus?.item.occurs === "one" ? js : `(${contextItem(env).js}, ${js})`);
}

function count(code: Code, { unit }: Environment): Code {
  if (code.bounds) return one(unit.call(rangeLength, ...code.bounds), atomic(xs.integer));
  if (code.count) return intCode(code.count());
  return intCode(isArray(code) ? `${code.js}.length` : `(${asExistence(code)} ? 1 : 0)`);
}

function concat(args: readonly Code[], env: Environment): Code {
  return stringCode(`(${args.map((arg) => asString(single(arg, "concat", env), env)).join(" + ")})`);
}

const BUILT_INS = new Map<string, BuiltIn>([
  ["position", nullary((env) => focusPart("position", env))],
  ["last", nullary((env) => focusPart("size", env))],
  ["true", nullary(() => booleanCode("true"))],
  ["false", nullary(() => booleanCode("false"))],
  ["boolean", unary((arg, env) => booleanCode(asBoolean(arg, env)))],
  ["not", unary((arg, env) => booleanCode(`(!${asBoolean(arg, env)})`))],
  ["exists", unary((arg) => booleanCode(asExistence(arg)))],
  ["empty", unary((arg) => booleanCode(`(!${asExistence(arg)})`))],
  ["count", unary(count)],
  ["data", unary(atomize)],
  ["string", ofItem("string", (arg, env) => stringCode(asString(arg, env)))],
  ["number", ofItem("number", (arg, env) => doubleCode(asNumber(arg, env)))],
  ["concat", { fewest: 2, most: Number.POSITIVE_INFINITY, compile: concat }],
]);

const SUM_1 = unary((arg, env) => doubleCode(env.unit.call(sum1, asArray(arg, env))));

function constructorOf(type: AtomicType | undefined): BuiltIn | undefined {
  if (!type || type === xs.anyAtomicType || type === xs.NOTATION) return undefined;
  return unary((arg, env) => castCode(arg, type, true, env));
}

export function builtInNamed({ uri, local }: QName, arity?: number, dialect?: Dialect): BuiltIn | undefined {
  if (uri !== FN_NAMESPACE && uri !== XS_NAMESPACE) return undefined;
  const ofFunctions = local === "sum" && dialect?.oldNumbers ? SUM_1 : BUILT_INS.get(local);
  const found = uri === FN_NAMESPACE ? ofFunctions : constructorOf(atomicTypeNamed(local));
  return found && (arity === undefined || (arity >= found.fewest && arity <= found.most)) ? found : undefined;
}
