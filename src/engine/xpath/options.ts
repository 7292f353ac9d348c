import { fail } from "./error.js";
import { atomizeSequence } from "./values/arrays.js";
import { type AtomicType, derivesFrom, xs } from "./values/atomic-types.js";
import { cast, describeValue, stringOf } from "./values/cast.js";
import { type Atomic, isUntyped, typeOf } from "./values/items.js";
import type { MapItem } from "./values/maps.js";

// The option parameter conventions (F&O 3.1, 1.5).

/** Converted as arguments are. Undefined if the option is not given. */
export function optionValues(options: MapItem | undefined, name: string, type: AtomicType): Atomic[] | undefined {
  const items = options?.get(name);
  return (
    items &&
    atomizeSequence(items).map((value) => {
      if (derivesFrom(typeOf(value), type)) return value;
      if (isUntyped(value) || (type === xs.string && typeOf(value) === xs.anyURI)) return cast(value, type);
      return fail("XPTY0004", `the option "${name}" must be an xs:${type.name}, but is ${describeValue(value)}.`);
    })
  );
}

export function single<Value>(name: string, values: readonly Value[]): Value {
  if (values.length !== 1) fail("XPTY0004", `the option "${name}" must be one value, but is ${values.length}.`);
  return values[0];
}

export function booleanOption(options: MapItem | undefined, name: string): boolean | undefined {
  const values = optionValues(options, name, xs.boolean);
  return values && single(name, values) === true;
}

export function stringOption(options: MapItem | undefined, name: string): string | undefined {
  const values = optionValues(options, name, xs.string);
  return values && stringOf(single(name, values));
}
