import type { Decimal } from "decimal.js";
import { DecimalValue, Exact, expandDouble, truncateToInteger, ZERO } from "../values/decimal.js";
import { FloatValue, type Numeric, toExact } from "../values/numbers.js";
import { define, type FunctionDefinition } from "./definition.js";

/** One function, for each of the ways in which numbers are held. */
interface Operation {
  double(value: number): number;
  integer(value: bigint): bigint;
  decimal(value: Exact): Exact;
}

/** The result has the argument's type, or xs:integer for a type derived from that (F&O 6.4). */
function apply(operation: Operation, numeric: Numeric | undefined): Numeric | undefined {
  if (typeof numeric === "number") return operation.double(numeric);
  if (numeric === undefined) return undefined;
  if (numeric instanceof DecimalValue) return new DecimalValue(operation.decimal(numeric.value));
  if (numeric instanceof FloatValue) return new FloatValue(operation.double(numeric.value));
  return operation.integer(typeof numeric === "bigint" ? numeric : numeric.value);
}

function unary(name: string, operation: Operation): FunctionDefinition {
  return define(`${name}(numeric?) as numeric?`, (numeric: Numeric | undefined) => apply(operation, numeric));
}

function rounding(places: number, mode: Decimal.Rounding): Operation {
  const decimal = (value: Exact): Exact => {
    // These two also keep a huge precision from becoming a huge power of ten.
    if (places >= value.decimalPlaces()) return value;
    if (-places > value.e + 1) return ZERO;
    return value.toNearest(`1e${-places}`, mode);
  };
  return {
    decimal,
    integer: (value) => (places >= 0 ? value : truncateToInteger(decimal(toExact(value)))),
    double(value) {
      if (value === 0 || !Number.isFinite(value)) return value;
      // The sign goes on last, so that a small negative number becomes negative zero.
      return Math.sign(value) * decimal(expandDouble(value)).abs().toNumber();
    },
  };
}

const alreadyWhole = (value: bigint): bigint => value;

export const numberFunctions: readonly FunctionDefinition[] = [
  unary("abs", {
    double: Math.abs,
    integer: (value) => (value < 0n ? -value : value),
    decimal: (value) => value.abs(),
  }),
  unary("ceiling", { double: Math.ceil, integer: alreadyWhole, decimal: (value) => value.ceil() }),
  unary("floor", { double: Math.floor, integer: alreadyWhole, decimal: (value) => value.floor() }),
  unary("round", {
    double: Math.round,
    integer: alreadyWhole,
    decimal: (value) => value.toDecimalPlaces(0, Exact.ROUND_HALF_CEIL),
  }),
  define("round(numeric?, int) as numeric?", (numeric: Numeric | undefined, places: number) =>
    apply(rounding(places, Exact.ROUND_HALF_CEIL), numeric),
  ),
  define("round-half-to-even(numeric? [, int]) as numeric?", (numeric: Numeric | undefined, places: number = 0) =>
    apply(rounding(places, Exact.ROUND_HALF_EVEN), numeric),
  ),
];
