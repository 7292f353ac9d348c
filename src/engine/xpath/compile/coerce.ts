import * as check from "../runtime/checks.js";
import type { Occurrence, SequenceType } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { type Code, holds, isArray, isWithin, mayBeEmpty, NOTHING } from "./code.js";
import { asArray, atomize, boxed, isRawNumber, isRawText, mapItems, requirement } from "./convert.js";
import type { Environment } from "./environment.js";

/**
 * The function conversion rules of XPath 2.0, section 3.1.5. The result is not raw, and has the shape of the type's
 * occurrence. `what` names the value in messages.
 */
export function coerce(code: Code, type: SequenceType, env: Environment, errorCode: string, what: string): Code {
  return boxed(coerceKeepingRaw(code, type, env, errorCode, what), env);
}

export function coerceKeepingRaw(
  code: Code,
  type: SequenceType,
  env: Environment,
  errorCode: string,
  what: string,
): Code {
  // Counting first lets a single node be atomized without an array.
  const counted = isArray(type) ? code : withOccurrence(code, type.occurs, env, errorCode, what);
  const typed = withItemType(counted, type, env, errorCode, what);
  return isArray(type) ? withOccurrence(typed, type.occurs, env, errorCode, what) : typed;
}

/** `treat as`: checks, and converts nothing. */
export function treat(code: Code, type: SequenceType, env: Environment, errorCode: string, what: string): Code {
  return withOccurrence(checked(code, type, env, errorCode, what), type.occurs, env, errorCode, what);
}

function checked(code: Code, { item }: SequenceType, env: Environment, errorCode: string, what: string): Code {
  if (isWithin(code.item, item)) return code;
  const { unit } = env;
  const place = requirement(env, errorCode, what);
  const items = mapItems(boxed(code, env), env, item, (value) =>
    unit.call(check.ofType, value, unit.constant(item), place),
  );
  return { ...items, order: code.order };
}

function withItemType(code: Code, type: SequenceType, env: Environment, errorCode: string, what: string): Code {
  const { item } = type;
  if (code.js === NOTHING.js) return { ...code, item };
  if (item.kind !== "atomic") return checked(code, type, env, errorCode, what);
  const values = atomize(code, env);
  if (isWithin(values.item, item)) return values;
  const { js, occurs } = values;
  if (item.type === xs.string && isRawText(values)) return { js, item, occurs, raw: true };
  if (item.type === xs.double && isRawNumber(values) && holds(values, xs.integer)) return { js, item, occurs };
  const { unit } = env;
  const place = requirement(env, errorCode, what);
  return mapItems(boxed(values, env), env, item, (value) =>
    unit.call(check.converted, value, unit.constant(item.type), place),
  );
}

export function withOccurrence(
  code: Code,
  occurs: Occurrence,
  env: Environment,
  errorCode: string,
  what: string,
): Code {
  if (code.occurs === occurs) return code;
  const { item, order } = code;
  const test = (callee: (...args: never[]) => unknown, js: string): string =>
    env.unit.call(callee, js, requirement(env, errorCode, what));
  if (occurs === "none") return { js: test(check.nothing, asArray(code, env)), item, occurs };
  if (isArray({ occurs })) {
    const js = asArray(code, env);
    return { js: occurs === "some" && mayBeEmpty(code) ? test(check.notEmpty, js) : js, item, occurs, order };
  }
  if (occurs === "optional" && !isArray(code)) return { ...code, occurs };
  const single = isArray(code) ? test(check.atMostOne, code.js) : code.js;
  return {
    js: occurs === "one" && mayBeEmpty(code) ? test(check.present, single) : single,
    item,
    occurs,
    raw: code.raw,
  };
}

/** An operand that is atomized and must then be one value at most. It stays "one" where it is known to be. */
export function singleValue(code: Code, env: Environment, what: string): Code {
  return atomize(isArray(code) ? withOccurrence(code, "optional", env, "XPTY0004", what) : code, env);
}
