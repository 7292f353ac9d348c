import { matchesType } from "../runtime/items.js";
import type { ExprOf } from "../syntax/tree.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import { cast, isCastable } from "../values/cast.js";
import { singleValue, withOccurrence } from "./coerce.js";
import { atomic, booleanCode, type Code } from "./code.js";
import { asArray, atomize, boxed, isRawText, mapItems, withValue } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { literal } from "./unit.js";

/** The arguments that follow the value in `cast` and `isCastable`. */
function target(type: AtomicType, { unit, statics }: Environment): string[] {
  const namespaces = statics.namespaces.bind("", statics.defaultElementNamespace);
  return type === xs.QName ? [unit.constant(type), unit.constant(namespaces)] : [unit.constant(type)];
}

export function castCode(operand: Code, type: AtomicType, optional: boolean, env: Environment): Code {
  const what = `the value that is cast to xs:${type.name}`;
  const single = singleValue(operand, env, what);
  const value = optional ? single : withOccurrence(single, "one", env, "XPTY0004", what);
  if (type === xs.string && isRawText(value))
    return { js: value.js, item: atomic(type), occurs: value.occurs, raw: true };
  return mapItems(boxed(value, env), env, atomic(type), (each) => env.unit.call(cast, each, ...target(type, env)));
}

export function compileCastable(
  { operand, type, optional }: ExprOf<"castable">,
  env: Environment,
  compile: Compile,
): Code {
  const js = withValue(asArray(atomize(compile(operand, env), env), env), env, (values) => {
    const test = env.unit.call(isCastable, `${values}[0]`, ...target(type, env));
    return `(${values}.length === 0 ? ${literal(optional)} : ${values}.length === 1 && ${test})`;
  });
  return booleanCode(js);
}

export function compileInstanceOf({ operand, type }: ExprOf<"instance-of">, env: Environment, compile: Compile): Code {
  return booleanCode(env.unit.call(matchesType, asArray(compile(operand, env), env), env.unit.constant(type)));
}
