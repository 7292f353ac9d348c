import type { DynamicContext } from "../context.js";
import { fail } from "../error.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import { SECONDS_PER_MINUTE } from "../values/calendar.js";
import { DateTimeValue, fromLocalSeconds, implicitTimezone, MAX_TIMEZONE } from "../values/dates.js";
import { DecimalValue, Exact } from "../values/decimal.js";
import { type DurationValue, dayTimeDuration } from "../values/durations.js";
import type { Atomic } from "../values/items.js";
import { define, type FunctionDefinition } from "./definition.js";
import { parseIetfDateFunction } from "./ietf-dates.js";

/** F&O 10.5: `name-from-type`, for each of the types. */
function component<Value>(
  name: string,
  types: readonly AtomicType[],
  result: string,
  extract: (value: Value) => Atomic | undefined,
): FunctionDefinition[] {
  const call = (value: Value | undefined): Atomic | undefined => (value === undefined ? undefined : extract(value));
  return types.map((type) => define(`${name}-from-${type.name}(xs:${type.name}?) as ${result}?`, call));
}

function timezoneAsDuration(timezone: number): DurationValue {
  return dayTimeDuration(new Exact(timezone * SECONDS_PER_MINUTE));
}

function durationAsTimezone(duration: DurationValue): number {
  const minutes = duration.seconds.divToInt(SECONDS_PER_MINUTE).toNumber();
  if (Math.abs(minutes) > MAX_TIMEZONE || !duration.seconds.eq(minutes * SECONDS_PER_MINUTE)) {
    fail("FODT0003", `${duration.toString()} is not a timezone: give whole minutes between -PT14H and PT14H`);
  }
  return minutes;
}

/** F&O 10.7. */
function adjust(value: DateTimeValue, timezone: number | undefined): DateTimeValue {
  if (timezone === undefined || value.timezone === undefined) return new DateTimeValue(value.type, value, timezone);
  return fromLocalSeconds(value.type, value.instant.plus(timezone * SECONDS_PER_MINUTE), timezone);
}

function adjustments({ name }: AtomicType): FunctionDefinition[] {
  return [
    define(
      `adjust-${name}-to-timezone(xs:${name}?) as xs:${name}?`,
      (dynamic: DynamicContext, value: DateTimeValue | undefined) =>
        value && adjust(value, implicitTimezone(dynamic.now())),
      { needs: ["dynamic"] },
    ),
    define(
      `adjust-${name}-to-timezone(xs:${name}?, xs:dayTimeDuration?) as xs:${name}?`,
      (value: DateTimeValue | undefined, timezone: DurationValue | undefined) =>
        value && adjust(value, timezone && durationAsTimezone(timezone)),
    ),
  ];
}

/** F&O 16.3 to 16.5. */
function current(type: AtomicType): FunctionDefinition {
  const call = (dynamic: DynamicContext): DateTimeValue => {
    const now = dynamic.now();
    const timezone = implicitTimezone(now);
    return fromLocalSeconds(type, Exact.mul(now, "0.001").plus(timezone * SECONDS_PER_MINUTE), timezone);
  };
  return define(`current-${type.name}() as xs:${type.name}`, call, { needs: ["dynamic"] });
}

/** F&O 5.2. */
function dateTime(date: DateTimeValue | undefined, time: DateTimeValue | undefined): DateTimeValue | undefined {
  if (!date || !time) return undefined;
  const timezone = date.timezone ?? time.timezone;
  if (time.timezone !== undefined && time.timezone !== timezone) {
    fail("FORG0008", `the date ${date.toString()} and the time ${time.toString()} are in different timezones`);
  }
  const { year, month, day } = date;
  const { hour, minute, second } = time;
  return new DateTimeValue(xs.dateTime, { year, month, day, hour, minute, second }, timezone);
}

const DATES = [xs.dateTime, xs.date];
const TIMES = [xs.dateTime, xs.time];
const MOMENTS = [xs.dateTime, xs.date, xs.time];

export const dateFunctions: readonly FunctionDefinition[] = [
  ...(["years", "months", "days", "hours", "minutes"] as const).flatMap((part) =>
    // `|| 0` because a part of a negative duration may be -0, which no integer is.
    component(part, [xs.duration], "int", (value: DurationValue) => value.parts[part] || 0),
  ),
  ...component("seconds", [xs.duration], "xs:decimal", (value: DurationValue) => new DecimalValue(value.parts.seconds)),
  ...component("year", DATES, "int", (value: DateTimeValue) => value.year),
  ...component("month", DATES, "int", (value: DateTimeValue) => value.month),
  ...component("day", DATES, "int", (value: DateTimeValue) => value.day),
  ...component("hours", TIMES, "int", (value: DateTimeValue) => value.hour),
  ...component("minutes", TIMES, "int", (value: DateTimeValue) => value.minute),
  ...component("seconds", TIMES, "xs:decimal", (value: DateTimeValue) => new DecimalValue(value.second)),
  ...component("timezone", MOMENTS, "xs:dayTimeDuration", ({ timezone }: DateTimeValue) =>
    timezone === undefined ? undefined : timezoneAsDuration(timezone),
  ),
  ...MOMENTS.flatMap(adjustments),
  ...MOMENTS.map(current),
  parseIetfDateFunction,
  define("dateTime(xs:date?, xs:time?) as xs:dateTime?", dateTime),
  define(
    "implicit-timezone() as xs:dayTimeDuration",
    (dynamic: DynamicContext) => timezoneAsDuration(implicitTimezone(dynamic.now())),
    { needs: ["dynamic"] },
  ),
];
