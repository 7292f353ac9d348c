// The proleptic Gregorian calendar, beyond the 275,760 years that Date reaches. As in XML Schema 1.1, the year
// before 1 is 0.

export const SECONDS_PER_MINUTE = 60;
export const SECONDS_PER_HOUR = 3600;
export const SECONDS_PER_DAY = 86_400;

const MILLISECONDS_PER_DAY = SECONDS_PER_DAY * 1000;
/** The calendar repeats after this long, so Date need only work within one cycle. */
const CYCLE_YEARS = 400;
const CYCLE_DAYS = 146_097;
const EPOCH_YEAR = 1970;

export interface CalendarDate {
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly day: number;
}

/** Days since 1970-01-01. A month or day that is too large runs on into the next. */
export function dayNumber({ year, month, day }: CalendarDate): number {
  const cycles = Math.floor((year - EPOCH_YEAR) / CYCLE_YEARS);
  const withinCycle = Date.UTC(year - cycles * CYCLE_YEARS, month - 1, day);
  return cycles * CYCLE_DAYS + withinCycle / MILLISECONDS_PER_DAY;
}

export function dateOfDayNumber(days: number): CalendarDate {
  const cycles = Math.floor(days / CYCLE_DAYS);
  const date = new Date((days - cycles * CYCLE_DAYS) * MILLISECONDS_PER_DAY);
  const year = date.getUTCFullYear() + cycles * CYCLE_YEARS;
  return { year, month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

export function daysInMonth(year: number, month: number): number {
  return dayNumber({ year, month: month + 1, day: 1 }) - dayNumber({ year, month, day: 1 });
}

/** XML Schema part 2, appendix E: a day that the new month lacks becomes its last. */
export function addMonths(date: CalendarDate, months: number): CalendarDate {
  const total = date.year * 12 + date.month - 1 + months;
  const year = Math.floor(total / 12);
  const month = total - year * 12 + 1;
  return { year, month, day: Math.min(date.day, daysInMonth(year, month)) };
}
