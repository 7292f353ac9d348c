import { Decimal } from "decimal.js";
import { type AtomicType, xs } from "./atomic-types.js";
import { TypedValue } from "./items.js";

/** Decimals that are never rounded. Divide them with `divide`: their own `div` would work out a billion digits. */
export const Exact = Decimal.clone({ precision: 1e9, modulo: Decimal.ROUND_DOWN });
export type Exact = Decimal;

export const ZERO = new Exact(0);

/** The fractional digits of a quotient, beyond those that the operands account for. Saxon keeps as many. */
const QUOTIENT_DIGITS = 18;
const QUOTIENT_SCALE = 10n ** BigInt(QUOTIENT_DIGITS);

/** An xs:decimal that is not an xs:integer, though its value may be whole. */
export class DecimalValue extends TypedValue {
  readonly type: AtomicType = xs.decimal;
  readonly value: Exact;

  constructor(value: Exact) {
    super();
    // xs:decimal has no negative zero.
    this.value = value.isZero() ? ZERO : value;
  }

  override toString(): string {
    return this.value.toFixed();
  }
}

/** The divisor is not zero. A quotient that lies halfway is rounded towards zero. */
export function divide(dividend: Exact, divisor: Exact): Exact {
  const places = QUOTIENT_DIGITS + Math.max(0, dividend.decimalPlaces() - divisor.decimalPlaces());
  const scaled = dividend.times(`1e${places}`);
  const truncated = scaled.divToInt(divisor);
  const twiceRemainder = scaled.minus(truncated.times(divisor)).times(2);
  const rounded = twiceRemainder.abs().gt(divisor.abs()) ? truncated.plus(dividend.s * divisor.s) : truncated;
  return rounded.times(`1e-${places}`);
}

/** As `divide`, in a fraction of its time. */
export function divideIntegers(dividend: bigint, divisor: bigint): Exact {
  if (dividend % divisor === 0n) return new Exact(dividend / divisor);
  const scaled = dividend * QUOTIENT_SCALE;
  const truncated = scaled / divisor;
  const twiceRemainder = (scaled % divisor) * 2n;
  const away = dividend < 0n === divisor < 0n ? 1n : -1n;
  return new Exact(`${twiceRemainder ** 2n > divisor ** 2n ? truncated + away : truncated}e-${QUOTIENT_DIGITS}`);
}

/** The very value of a finite double, where `new Exact(0.1)` takes the shortest digits that identify it. */
export function expandDouble(double: number): Exact {
  let whole = double;
  let doublings = 0n;
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  return new Exact(`${BigInt(whole) * 5n ** doublings}e-${doublings}`);
}

export function truncateToInteger(decimal: Exact): bigint {
  return BigInt(decimal.toFixed(0, Exact.ROUND_DOWN));
}
