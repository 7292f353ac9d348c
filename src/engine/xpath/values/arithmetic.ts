import { fail } from "../error.js";
import type { Arithmetic } from "./operators.js";
import { xs } from "./atomic-types.js";
import { cast, describeValue } from "./cast.js";
import { calculateWithDates } from "./date-arithmetic.js";
import { DecimalValue, divide, divideIntegers, type Exact, truncateToInteger } from "./decimal.js";
import { type Atomic, isUntyped } from "./items.js";
import { FloatValue, isNumeric, type Numeric, toDouble, toExact, toFloat, withoutSubtype } from "./numbers.js";

/** XPath 2.0, 3.4. An untyped value counts as a double. */
export function calculate(operator: Arithmetic, a: Atomic, b: Atomic): Atomic {
  if (typeof a === "number" && typeof b === "number") return calculateDoubles(operator, a, b);
  if (typeof a === "bigint" && typeof b === "bigint") return calculateIntegers(operator, a, b);
  const left = operand(a);
  const right = operand(b);
  if (isNumeric(left) && isNumeric(right)) return calculatePromoted(operator, left, right);
  return (
    calculateWithDates(operator, left, right) ??
    fail("XPTY0004", `"${operator}" cannot be applied to ${describeValue(a)} and ${describeValue(b)}`)
  );
}

export function negate(value: Atomic): Numeric {
  const number = operand(value);
  if (typeof number === "number" || typeof number === "bigint") return -number;
  if (number instanceof DecimalValue) return new DecimalValue(number.value.neg());
  if (number instanceof FloatValue) return new FloatValue(-number.value);
  return fail("XPTY0004", `a minus sign needs a number, not ${describeValue(value)}`);
}

function operand(value: Atomic): Atomic {
  if (typeof value !== "object") return value;
  if (isUntyped(value)) return cast(value, xs.double);
  return isNumeric(value) ? withoutSubtype(value) : value;
}

/** XPath 2.0, B.1. */
function calculatePromoted(operator: Arithmetic, a: Numeric, b: Numeric): Numeric {
  if (typeof a === "number" || typeof b === "number") return calculateDoubles(operator, toDouble(a), toDouble(b));
  if (typeof a === "bigint" && typeof b === "bigint") return calculateIntegers(operator, a, b);
  if (a instanceof FloatValue || b instanceof FloatValue) return calculateFloats(operator, toFloat(a), toFloat(b));
  return calculateDecimals(operator, toExact(a), toExact(b));
}

function calculateDoubles(operator: Arithmetic, a: number, b: number): number | bigint {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "div":
      return a / b;
    case "idiv":
      return wholeQuotient(a / b, b);
    case "mod":
      return a % b;
  }
}

function calculateFloats(operator: Arithmetic, a: number, b: number): Numeric {
  if (operator === "idiv") return wholeQuotient(Math.fround(a / b), b);
  return new FloatValue(Number(calculateDoubles(operator, a, b)));
}

/** F&O 6.2.5. */
function wholeQuotient(quotient: number, divisor: number): bigint {
  if (divisor === 0) divisionByZero("idiv");
  if (!Number.isFinite(quotient)) fail("FOAR0002", `"idiv" has no integer result: the quotient is ${quotient}`);
  return BigInt(Math.trunc(quotient));
}

function calculateIntegers(operator: Arithmetic, a: bigint, b: bigint): Numeric {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "div":
      return b === 0n ? divisionByZero(operator) : new DecimalValue(divideIntegers(a, b));
    case "idiv":
      return b === 0n ? divisionByZero(operator) : a / b;
    case "mod":
      return b === 0n ? divisionByZero(operator) : a % b;
  }
}

function calculateDecimals(operator: Arithmetic, a: Exact, b: Exact): Numeric {
  if (operator === "+") return new DecimalValue(a.plus(b));
  if (operator === "-") return new DecimalValue(a.minus(b));
  if (operator === "*") return new DecimalValue(a.times(b));
  if (b.isZero()) divisionByZero(operator);
  if (operator === "idiv") return truncateToInteger(a.divToInt(b));
  return new DecimalValue(operator === "div" ? divide(a, b) : a.mod(b));
}

function divisionByZero(operator: Arithmetic): never {
  return fail("FOAR0001", `division by zero in "${operator}"`);
}
