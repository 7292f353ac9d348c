import { DateTimeValue } from "./dates.js";
import { DecimalValue, type Exact, expandDouble, truncateToInteger } from "./decimal.js";
import { DurationValue } from "./durations.js";
import { type Atomic, TextValue } from "./items.js";
import { FloatValue, IntegerValue } from "./numbers.js";
import { QNameValue } from "./qnames.js";

export type KeyIdentity = string | number | bigint | boolean;

/** No text of XML holds this character, so no string is taken for a value of another type. */
const TYPED = "\0";

/** One and the same to a JavaScript Map for just those values that are op:same-key (F&O 3.1, 17.1.1). */
export function identityOf(key: Atomic): KeyIdentity {
  if (typeof key !== "object") return typeof key === "bigint" ? integerIdentity(key) : key;
  if (key instanceof TextValue) return key.text;
  if (key instanceof IntegerValue) return integerIdentity(key.value);
  if (key instanceof FloatValue) return key.value;
  if (key instanceof DecimalValue) return decimalIdentity(key.value);
  if (key instanceof QNameValue) return `${TYPED}{${key.name.uri}}${key.name.local}`;
  if (key instanceof DurationValue) return `${TYPED}duration ${key.months} ${key.seconds.toFixed()}`;
  if (!(key instanceof DateTimeValue)) return `${TYPED}${key.type.name} ${key.toString()}`;
  const { name } = key.primitiveType;
  return `${TYPED}${name} ${key.timezone === undefined ? key.localSeconds.toFixed() : `${key.instant.toFixed()}Z`}`;
}

function integerIdentity(integer: bigint): KeyIdentity {
  const double = Number(integer);
  return Number.isSafeInteger(double) || (Number.isFinite(double) && BigInt(double) === integer) ? double : integer;
}

function decimalIdentity(decimal: Exact): KeyIdentity {
  if (decimal.isInteger()) return integerIdentity(truncateToInteger(decimal));
  const double = decimal.toNumber();
  return Number.isFinite(double) && expandDouble(double).eq(decimal) ? double : `${TYPED}${decimal.toFixed()}`;
}
