import { fail } from "../error.js";
import type { Arithmetic } from "./operators.js";
import { xs } from "./atomic-types.js";
import { addMonths } from "./calendar.js";
import { DateTimeValue, fromLocalSeconds } from "./dates.js";
import { DecimalValue, divide, Exact, ZERO } from "./decimal.js";
import { DurationValue, dayTimeDuration, yearMonthDuration } from "./durations.js";
import type { Atomic } from "./items.js";
import { isNumeric, type Numeric, toExact } from "./numbers.js";

/** A duration that is multiplied or divided is kept to the nanosecond, unless it was finer already. */
const SCALED_PLACES = 9;

/** F&O 10.6 and 10.8. Undefined if the operator is not defined for these types. */
export function calculateWithDates(operator: Arithmetic, a: Atomic, b: Atomic): Atomic | undefined {
  if (isMeasure(a)) {
    if (isMeasure(b)) return a.type === b.type ? combine(operator, a, b) : undefined;
    if (isNumeric(b) && (operator === "*" || operator === "div")) return scale(operator, a, b);
    return isMoment(b) && operator === "+" ? shift(b, a, 1) : undefined;
  }
  if (isMoment(a)) {
    if (isMeasure(b) && (operator === "+" || operator === "-")) return shift(a, b, operator === "+" ? 1 : -1);
    if (isMoment(b) && operator === "-" && a.primitiveType === b.primitiveType)
      return dayTimeDuration(a.instant.minus(b.instant));
  }
  return isNumeric(a) && isMeasure(b) && operator === "*" ? scale(operator, b, a) : undefined;
}

/** A duration of one unit, months or seconds. A plain xs:duration has no arithmetic. */
function isMeasure(value: Atomic): value is DurationValue {
  return value instanceof DurationValue && value.type !== xs.duration;
}

/** Nor have the parts of dates, such as xs:gYear. */
function isMoment(value: Atomic): value is DateTimeValue {
  if (!(value instanceof DateTimeValue)) return false;
  return value.primitiveType === xs.dateTime || value.type === xs.date || value.type === xs.time;
}

function amountOf(duration: DurationValue): Exact {
  return duration.type === xs.yearMonthDuration ? new Exact(duration.months) : duration.seconds;
}

/** A duration of the same type, with this many of its unit. */
function withAmount(duration: DurationValue, amount: Exact): DurationValue {
  if (duration.type === xs.dayTimeDuration) return dayTimeDuration(amount);
  return yearMonthDuration(amount.toDecimalPlaces(0, Exact.ROUND_HALF_CEIL).toNumber());
}

function combine(operator: Arithmetic, a: DurationValue, b: DurationValue): Atomic | undefined {
  if (operator === "+") return withAmount(a, amountOf(a).plus(amountOf(b)));
  if (operator === "-") return withAmount(a, amountOf(a).minus(amountOf(b)));
  if (operator !== "div") return undefined;
  if (amountOf(b).isZero()) fail("FOAR0001", "division by a duration of zero");
  return new DecimalValue(divide(amountOf(a), amountOf(b)));
}

function scale(operator: "*" | "div", duration: DurationValue, number: Numeric): DurationValue {
  const factor = toExact(number);
  if (factor.isNaN()) fail("FOCA0005", "a duration cannot be multiplied or divided by NaN");
  if (operator === "*" ? !factor.isFinite() : factor.isZero()) {
    fail("FODT0002", "a duration cannot be multiplied by infinity or divided by zero");
  }
  if (!factor.isFinite()) return withAmount(duration, ZERO);
  const amount = amountOf(duration);
  const scaled = operator === "*" ? amount.times(factor) : divide(amount, factor);
  return withAmount(duration, scaled.toDecimalPlaces(Math.max(SCALED_PLACES, amount.decimalPlaces())));
}

function shift(moment: DateTimeValue, duration: DurationValue, direction: 1 | -1): DateTimeValue | undefined {
  const { primitiveType: type, hour, minute, second, timezone } = moment;
  if (duration.type === xs.dayTimeDuration) {
    return fromLocalSeconds(type, moment.localSeconds.plus(duration.seconds.times(direction)), timezone);
  }
  if (type === xs.time) return undefined;
  return new DateTimeValue(type, { ...addMonths(moment, duration.months * direction), hour, minute, second }, timezone);
}
