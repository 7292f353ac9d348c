import { collationIn } from "../collation.js";
import type { StaticContext } from "../context.js";
import { fail, XPathError } from "../error.js";
import { calculate } from "../values/arithmetic.js";
import { type AtomicType, derivesFrom, xs } from "../values/atomic-types.js";
import { cast, describeValue } from "../values/cast.js";
import { orderOf } from "../values/compare.js";
import { type Atomic, isUntyped, typeOf } from "../values/items.js";
import { isNumeric } from "../values/numbers.js";
import { define, type FunctionDefinition } from "./definition.js";
import { isNotANumber } from "./sequences.js";

// F&O 15.4: aggregate functions.

function typed(value: Atomic): Atomic {
  return isUntyped(value) ? cast(value, xs.double) : value;
}

/** Values can be added up if they are all of one of these kinds. */
function addendKind(value: Atomic): AtomicType {
  if (isNumeric(value)) return xs.numeric;
  const type = typeOf(value);
  if (type === xs.dayTimeDuration || type === xs.yearMonthDuration) return type;
  return fail("FORG0006", `only numbers and durations can be added up, not ${describeValue(value)}.`);
}

function add(total: Atomic, value: Atomic): Atomic {
  if (typeof total === "number" && typeof value === "number") return total + value;
  if (addendKind(total) !== addendKind(value)) {
    fail("FORG0006", `an xs:${typeOf(total).name} and an xs:${typeOf(value).name} cannot be added up.`);
  }
  return calculate("+", total, value);
}

function totalOf(values: readonly Atomic[]): Atomic | undefined {
  if (values.length === 0) return undefined;
  let total = typed(values[0]);
  addendKind(total);
  for (let index = 1; index < values.length; index++) total = add(total, typed(values[index]));
  return total;
}

function sum(values: readonly Atomic[]): Atomic {
  return totalOf(values) ?? 0n;
}

function sumOr(values: readonly Atomic[], zero?: Atomic): Atomic | undefined {
  return totalOf(values) ?? zero;
}

function avg(values: readonly Atomic[]): Atomic | undefined {
  const total = totalOf(values);
  return total === undefined ? undefined : calculate("div", total, BigInt(values.length));
}

/** The result of min and max has the type to which all the values can be promoted. */
function promoted(result: Atomic, values: readonly Atomic[]): Atomic {
  const includes = (type: AtomicType) => values.some((value) => derivesFrom(typeOf(value), type));
  if (typeOf(result) === xs.anyURI) return includes(xs.string) ? cast(result, xs.string) : result;
  const widest = [xs.double, xs.float].find(includes);
  return widest ? cast(result, widest) : result;
}

/** `direction` is 1 for the greatest value and -1 for the least. */
function extreme(name: string, direction: number): FunctionDefinition {
  function find(statics: StaticContext, given: readonly Atomic[], uri?: string): Atomic | undefined {
    const { compare } = collationIn(statics, uri);
    if (given.length === 0) return undefined;
    const values = given.map(typed);
    let best = values[0];
    try {
      for (const value of values) {
        if (orderOf(value, best, compare) * direction > 0) best = value;
      }
    } catch (thrown) {
      throw thrown instanceof XPathError ? new XPathError("FORG0006", `in ${name}(), ${thrown.message}`) : thrown;
    }
    return promoted(values.find(isNotANumber) ?? best, values);
  }
  return define(`${name}(xs:anyAtomicType* [, xs:string]) as xs:anyAtomicType?`, find, { needs: ["static"] });
}

export const aggregateFunctions: readonly FunctionDefinition[] = [
  define("sum(xs:anyAtomicType*) as xs:anyAtomicType", sum),
  define("sum(xs:anyAtomicType*, xs:anyAtomicType?) as xs:anyAtomicType?", sumOr),
  define("avg(xs:anyAtomicType*) as xs:anyAtomicType?", avg),
  extreme("max", 1),
  extreme("min", -1),
];
