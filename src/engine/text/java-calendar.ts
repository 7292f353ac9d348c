import {
  DAY,
  dayOfWeek,
  dayOfYear,
  JAVA_CALENDAR,
  MINUTE,
  type WeekRule,
  weekOfMonth,
  weekOfYear,
} from "./calendar.js";
import { offsetAt, summerShift, timeAt, type Zone } from "./java-zones.js";

/** In the order of their numbers. */
export const CALENDAR_FIELDS = [
  ...(["ERA", "YEAR", "MONTH", "WEEK_OF_YEAR", "WEEK_OF_MONTH", "DATE", "DAY_OF_YEAR", "DAY_OF_WEEK"] as const),
  ...(["DAY_OF_WEEK_IN_MONTH", "AM_PM", "HOUR", "HOUR_OF_DAY", "MINUTE", "SECOND", "MILLISECOND"] as const),
  ...(["ZONE_OFFSET", "DST_OFFSET"] as const),
];
export type CalendarField = (typeof CALENDAR_FIELDS)[number];

/** The fields from which the others follow. */
const BASIC_FIELDS = ["ERA", "YEAR", "MONTH", "DATE", "HOUR_OF_DAY", "MINUTE", "SECOND", "MILLISECOND"] as const;
type BasicFields = Record<(typeof BASIC_FIELDS)[number], number>;

const HOUR = 60 * MINUTE;
const WEEK = 7 * DAY;

/** The length of each field that has a fixed one. */
const UNITS: Partial<Record<CalendarField, number>> = {
  WEEK_OF_YEAR: WEEK,
  WEEK_OF_MONTH: WEEK,
  DAY_OF_WEEK_IN_MONTH: WEEK,
  DATE: DAY,
  DAY_OF_YEAR: DAY,
  DAY_OF_WEEK: DAY,
  AM_PM: 12 * HOUR,
  HOUR,
  HOUR_OF_DAY: HOUR,
  MINUTE,
  SECOND: 1000,
  MILLISECOND: 1,
};

const FIXED_MAXIMA: Partial<Record<CalendarField, number>> = {
  ERA: 1,
  YEAR: 292_278_994,
  MONTH: 11,
  DAY_OF_WEEK: 7,
  AM_PM: 1,
  HOUR: 11,
  HOUR_OF_DAY: 23,
  MINUTE: 59,
  SECOND: 59,
  MILLISECOND: 999,
};

/** java.util.GregorianCalendar, which is lenient. Months count from 0, and weekdays from 1 for Sunday. */
export class JavaCalendar {
  zone: Zone;
  weeks: WeekRule;
  /** Fields that were set are kept as they are until one is read, so 31 January can become 5 February in two steps. */
  #moment: number | BasicFields;

  constructor(time: number, zone: Zone, weeks: WeekRule) {
    this.#moment = time;
    this.zone = zone;
    this.weeks = weeks;
  }

  get time(): number {
    if (typeof this.#moment === "number") return this.#moment;
    const { ERA, YEAR, MONTH, DATE, HOUR_OF_DAY, MINUTE: minute, SECOND, MILLISECOND } = this.#moment;
    const clock = HOUR_OF_DAY * HOUR + minute * MINUTE + SECOND * 1000 + MILLISECOND;
    const wall = JAVA_CALENDAR.wall(ERA === 0 ? 1 - YEAR : YEAR, MONTH + 1, DATE, clock);
    return (this.#moment = timeAt(wall.getTime(), this.zone));
  }

  set time(time: number) {
    this.#moment = time;
  }

  get #wall(): Date {
    return new Date(this.time + offsetAt(this.time, this.zone) * MINUTE);
  }

  get(field: CalendarField): number {
    if (field === "DST_OFFSET") return summerShift(this.time, this.zone) * MINUTE;
    if (field === "ZONE_OFFSET") return offsetAt(this.time, this.zone) * MINUTE - this.get("DST_OFFSET");
    return fieldsOf(this.#wall, this.weeks)[field];
  }

  set(field: CalendarField, value: number): void {
    if (BASIC_FIELDS.some((basic) => basic === field)) {
      const fields = typeof this.#moment === "number" ? fieldsOf(this.#wall, this.weeks) : this.#moment;
      this.#moment = { ...fields, [field]: value };
      return;
    }
    // A weekday is sought within the same week, wherever that begins.
    const place = (number: number) => (field === "DAY_OF_WEEK" ? (number + 13 - this.weeks.firstDay) % 7 : number);
    this.#moveWall((place(value) - place(this.get(field))) * (UNITS[field] ?? 0));
  }

  /** Sets the year, the month and so on, as far as there are values. */
  setDate(values: readonly number[]): void {
    for (const [index, value] of values.entries()) this.set(BASIC_FIELDS[index + 1], value);
  }

  clear(): void {
    this.#moment = fieldsOf(new Date(0), this.weeks);
  }

  add(field: CalendarField, amount: number): void {
    const unit = UNITS[field];
    if (unit === undefined) this.#setKeepingMonth(field, this.get(field) + amount * this.#direction(field));
    else if (unit > HOUR) this.#moveWall(amount * unit);
    else this.time += amount * unit;
  }

  /** Adds without changing a larger field. */
  roll(field: CalendarField, amount: number): void {
    const least = this.minimum(field);
    const count = this.maximum(field) - least + 1;
    const value = least + ((((this.get(field) - least + amount) % count) + count) % count);
    if (UNITS[field] === undefined) this.#setKeepingMonth(field, value);
    else this.set(field, value);
  }

  minimum(field: CalendarField): number {
    if (field === "WEEK_OF_MONTH") return fieldsOf(this.#dayInMonth(0, 1), this.weeks)[field];
    return field === "YEAR" || (UNITS[field] ?? 0) >= DAY ? 1 : 0;
  }

  /** The most that the field can be in this month or year. */
  maximum(field: CalendarField): number {
    const fixed = FIXED_MAXIMA[field];
    if (fixed !== undefined || field === "ZONE_OFFSET" || field === "DST_OFFSET") return fixed ?? this.get(field);
    if (field === "DAY_OF_WEEK_IN_MONTH")
      return this.get(field) + Math.floor((this.maximum("DATE") - this.get("DATE")) / 7);
    const monthsAhead = field.endsWith("YEAR") ? 12 - this.get("MONTH") : 1;
    // The last days of a year may be in the first week of the next.
    return Math.max(...[0, -7].map((day) => fieldsOf(this.#dayInMonth(monthsAhead, day), this.weeks)[field]));
  }

  #direction(field: CalendarField): number {
    return field === "YEAR" && this.get("ERA") === 0 ? -1 : 1;
  }

  #dayInMonth(monthsAhead: number, day: number): Date {
    const { year, month } = JAVA_CALENDAR.dayOf(this.#wall);
    return JAVA_CALENDAR.wall(year, month + monthsAhead, day);
  }

  /** A month after 31 January is the last day of February. */
  #setKeepingMonth(field: CalendarField, value: number): void {
    const day = this.get("DATE");
    this.set("DATE", 1);
    this.set(field, value);
    this.set("DATE", Math.min(day, this.maximum("DATE")));
  }

  #moveWall(milliseconds: number): void {
    this.time = timeAt(this.#wall.getTime() + milliseconds, this.zone);
  }
}

function fieldsOf(wall: Date, weeks: WeekRule) {
  const { year, month, day } = JAVA_CALENDAR.dayOf(wall);
  const hour = wall.getUTCHours();
  return {
    ERA: year > 0 ? 1 : 0,
    YEAR: year > 0 ? year : 1 - year,
    MONTH: month - 1,
    WEEK_OF_YEAR: weekOfYear(wall, weeks, JAVA_CALENDAR),
    WEEK_OF_MONTH: weekOfMonth(wall, weeks, JAVA_CALENDAR),
    DATE: day,
    DAY_OF_YEAR: dayOfYear(wall, JAVA_CALENDAR),
    DAY_OF_WEEK: (dayOfWeek(wall) % 7) + 1,
    DAY_OF_WEEK_IN_MONTH: Math.ceil(day / 7),
    AM_PM: hour < 12 ? 0 : 1,
    HOUR: hour % 12,
    HOUR_OF_DAY: hour,
    MINUTE: wall.getUTCMinutes(),
    SECOND: wall.getUTCSeconds(),
    MILLISECOND: wall.getUTCMilliseconds(),
  };
}
