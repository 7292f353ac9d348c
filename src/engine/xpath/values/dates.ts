import { fail } from "../error.js";
import { type AtomicType, xs } from "./atomic-types.js";
import {
  type CalendarDate,
  dateOfDayNumber,
  dayNumber,
  daysInMonth,
  SECONDS_PER_DAY,
  SECONDS_PER_HOUR,
  SECONDS_PER_MINUTE,
} from "./calendar.js";
import { Exact, ZERO } from "./decimal.js";
import { TypedValue } from "./items.js";

export interface DateTimeFields extends CalendarDate {
  readonly hour: number;
  readonly minute: number;
  readonly second: Exact;
}

/** How each type is written, before its timezone: Year, Month, Day and the Clock's time. */
const LAYOUTS = new Map<AtomicType, string>([
  [xs.dateTime, "Y-M-DTC"],
  [xs.dateTimeStamp, "Y-M-DTC"],
  [xs.date, "Y-M-D"],
  [xs.time, "C"],
  [xs.gYearMonth, "Y-M"],
  [xs.gYear, "Y"],
  [xs.gMonthDay, "--M-D"],
  [xs.gDay, "---D"],
  [xs.gMonth, "--M"],
]);
const LAYOUT_FIELD = /[YMDC]/g;

/** Stands in for the fields that a type lacks. A leap year and a long month leave room for any day (F&O 10.4). */
const REFERENCE: DateTimeFields = { year: 1972, month: 1, day: 1, hour: 0, minute: 0, second: ZERO };
const MAX_YEAR = 2 ** 31 - 1;
export const MAX_TIMEZONE = 14 * 60;

/** An xs:dateTime, xs:date or xs:time, or a part of a date such as xs:gYear. */
export class DateTimeValue extends TypedValue implements DateTimeFields {
  readonly type: AtomicType;
  readonly year: number;
  readonly month: number;
  readonly day: number;
  readonly hour: number;
  readonly minute: number;
  readonly second: Exact;
  /** Minutes ahead of UTC. */
  readonly timezone: number | undefined;
  readonly #layout: string;
  #localSeconds: Exact | undefined;

  /** Keeps only the fields that the type has. */
  constructor(type: AtomicType, fields: DateTimeFields, timezone: number | undefined) {
    super();
    const layout = LAYOUTS.get(type) ?? "";
    const clock = layout.includes("C") ? fields : REFERENCE;
    this.type = type;
    this.year = (layout.includes("Y") ? fields : REFERENCE).year;
    this.month = (layout.includes("M") ? fields : REFERENCE).month;
    this.day = (layout.includes("D") ? fields : REFERENCE).day;
    this.hour = clock.hour;
    this.minute = clock.minute;
    this.second = clock.second;
    this.timezone = timezone;
    this.#layout = layout;
    if (Math.abs(this.year) > MAX_YEAR) fail("FODT0001", `the year of an xs:${type.name} cannot exceed ${MAX_YEAR}`);
  }

  /** The type by which it is compared, and which a calculation gives. */
  get primitiveType(): AtomicType {
    return this.type === xs.dateTimeStamp ? xs.dateTime : this.type;
  }

  /** Seconds since 1970 began in this value's own timezone. */
  get localSeconds(): Exact {
    this.#localSeconds ??= Exact.mul(dayNumber(this), SECONDS_PER_DAY)
      .plus(this.hour * SECONDS_PER_HOUR + this.minute * SECONDS_PER_MINUTE)
      .plus(this.second);
    return this.#localSeconds;
  }

  /** Seconds since 1970 began in UTC. A value without a timezone is in the implicit one. */
  get instant(): Exact {
    return this.localSeconds.minus((this.timezone ?? implicitTimezone(Date.now())) * SECONDS_PER_MINUTE);
  }

  override toString(): string {
    return this.#layout.replace(LAYOUT_FIELD, (field) => this.#format(field)) + formatTimezone(this.timezone);
  }

  #format(field: string): string {
    if (field === "Y") return (this.year < 0 ? "-" : "") + String(Math.abs(this.year)).padStart(4, "0");
    if (field === "M") return twoDigits(this.month);
    if (field === "D") return twoDigits(this.day);
    const second = (this.second.lt(10) ? "0" : "") + this.second.toFixed();
    return `${twoDigits(this.hour)}:${twoDigits(this.minute)}:${second}`;
  }
}

function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}

function formatTimezone(timezone: number | undefined): string {
  if (timezone === undefined) return "";
  if (timezone === 0) return "Z";
  const minutes = Math.abs(timezone);
  return `${timezone < 0 ? "-" : "+"}${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

export function isDateTimeType(type: AtomicType): boolean {
  return LAYOUTS.has(type);
}

/** The machine's timezone at a moment, in minutes ahead of UTC. */
export function implicitTimezone(milliseconds: number): number {
  return -new Date(milliseconds).getTimezoneOffset();
}

/** The inverse of `localSeconds`. */
export function fromLocalSeconds(type: AtomicType, seconds: Exact, timezone: number | undefined): DateTimeValue {
  const remainder = seconds.mod(SECONDS_PER_DAY);
  const withinDay = remainder.lt(0) ? remainder.plus(SECONDS_PER_DAY) : remainder.abs();
  const date = dateOfDayNumber(seconds.minus(withinDay).divToInt(SECONDS_PER_DAY).toNumber());
  const minutes = withinDay.divToInt(SECONDS_PER_MINUTE).toNumber();
  const clock = { hour: Math.floor(minutes / 60), minute: minutes % 60, second: withinDay.mod(SECONDS_PER_MINUTE) };
  return new DateTimeValue(type, { ...date, ...clock }, timezone);
}

// XML Schema part 2, 3.2.7.1.
const FIELD_SYNTAX: Readonly<Record<string, string>> = {
  Y: String.raw`(?<year>-?(?:[1-9]\d{4,}|\d{4}))`,
  M: "(?<month>0[1-9]|1[0-2])",
  D: String.raw`(?<day>0[1-9]|[12]\d|3[01])`,
  C: String.raw`(?:(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d):(?<second>[0-5]\d(?:\.\d+)?)|(?<end>24:00:00(?:\.0+)?))`,
};
const TIMEZONE_SYNTAX = String.raw`(?<timezone>Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))?`;

const SYNTAX = new Map<AtomicType, RegExp>();
for (const [type, layout] of LAYOUTS) {
  const fields = layout.replace(LAYOUT_FIELD, (field) => FIELD_SYNTAX[field]);
  SYNTAX.set(type, new RegExp(`^${fields}${TIMEZONE_SYNTAX}$`));
}

/** Undefined if the text is not of the type. */
export function parseDateTime(text: string, type: AtomicType): DateTimeValue | undefined {
  const written = SYNTAX.get(type)?.exec(text)?.groups;
  if (!written || (type === xs.dateTimeStamp && !written.timezone)) return undefined;
  const fields: DateTimeFields = {
    year: Number(written.year ?? REFERENCE.year) || 0,
    month: Number(written.month ?? REFERENCE.month),
    day: Number(written.day ?? REFERENCE.day),
    hour: Number(written.hour ?? 0),
    minute: Number(written.minute ?? 0),
    second: written.second ? new Exact(written.second) : ZERO,
  };
  const value = new DateTimeValue(type, fields, written.timezone ? parseTimezone(written.timezone) : undefined);
  if (value.day > daysInMonth(value.year, value.month)) return undefined;
  // 24:00:00 is the start of the next day.
  return written.end ? fromLocalSeconds(type, value.localSeconds.plus(SECONDS_PER_DAY), value.timezone) : value;
}

function parseTimezone(text: string): number {
  if (text === "Z") return 0;
  const minutes = Number(text.slice(1, 3)) * 60 + Number(text.slice(4));
  return text.startsWith("-") ? -minutes : minutes;
}
