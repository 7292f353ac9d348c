import { matchesType } from "../runtime/items.js";
import type { ExprOf } from "../syntax/tree.js";
import { bind, call, constant, js } from "../typed/build.js";
import { asArray, atomize, boxed, mapItems } from "../typed/convert.js";
import { retyped, type Term } from "../typed/tree.js";
import { atomic, BOOLEAN, isRawText, OPAQUE } from "../typed/types.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import { cast, castToList, isCastable, isCastableToList } from "../values/cast.js";
import { required, singleValue, withOccurrence } from "./coerce.js";
import type { Check, Environment } from "./environment.js";

/** The arguments that follow the value in `cast` and `isCastable`. */
function target(type: AtomicType, { statics }: Environment): Term[] {
  if (type !== xs.QName) return [constant(type)];
  return [constant(type), constant(statics.namespaces.bind("", statics.defaultElementNamespace))];
}

export function castTo(operand: Term, type: AtomicType, optional: boolean, env: Environment): Term {
  const requirement = required(`the value that is cast to xs:${type.name}`);
  const single = singleValue(operand, requirement);
  const value = optional ? single : withOccurrence(single, "one", requirement);
  if (type === xs.string && isRawText(value)) return retyped(value, { ...value, item: atomic(type) });
  return mapItems(boxed(value), atomic(type), cast, ...target(type, env));
}

/** To the list type whose items are of this type. */
export function castToListOf(operand: Term, type: AtomicType, optional: boolean): Term {
  const requirement = required(`the value that is cast to a list of xs:${type.name}`);
  const value = withOccurrence(singleValue(operand, requirement), optional ? "optional" : "one", requirement);
  return call({ item: atomic(type), occurs: "any" }, castToList, boxed(value), constant(type));
}

export function checkCastable(
  { kind, operand, type, optional }: ExprOf<"castable" | "list-castable">,
  env: Environment,
  check: Check,
): Term {
  return bind(asArray(atomize(check(operand, env))), (values) => {
    const test = call(
      BOOLEAN,
      kind === "castable" ? isCastable : isCastableToList,
      js(OPAQUE)`${values}[0]`,
      ...target(type, env),
    );
    return js(BOOLEAN)`(${values}.length === 0 ? ${constant(optional)} : ${values}.length === 1 && ${test})`;
  });
}

export function checkInstanceOf({ operand, type }: ExprOf<"instance-of">, env: Environment, check: Check): Term {
  return call(BOOLEAN, matchesType, asArray(check(operand, env)), constant(type));
}
