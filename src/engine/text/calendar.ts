// A "wall" date here is a Date whose UTC fields show what a calendar and clock on the wall would, in whatever zone.

export const MINUTE = 60_000;
export const DAY = 86_400_000;

/** When weeks begin, and how many days the first week of a year or month must have. */
export interface WeekRule {
  /** 1 is Monday, and 7 Sunday. */
  readonly firstDay: number;
  readonly minimalDays: number;
}

export const ISO_WEEKS: WeekRule = { firstDay: 1, minimalDays: 4 };

/** `month` counts from 1. Fields overflow into larger ones. Unlike Date.UTC, it takes the year 50 as written. */
export function wallDate(year: number, month: number, day: number, milliseconds = 0): Date {
  return new Date(new Date(0).setUTCFullYear(year, month - 1, day) + milliseconds);
}

/** The year before 1 is 0. */
export interface CalendarDay {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

/** A way to name days. */
export interface Calendar {
  readonly wall: typeof wallDate;
  readonly dayOf: (wall: Date) => CalendarDay;
}

/** That of XML Schema and JavaScript, which holds for all time. */
export const GREGORIAN: Calendar = {
  wall: wallDate,
  dayOf: (wall) => ({ year: wall.getUTCFullYear(), month: wall.getUTCMonth() + 1, day: wall.getUTCDate() }),
};

const REFORM = Date.UTC(1582, 9, 15);
/** 1 March of the Julian year 0, in days since 1970. From there each four years have 1461 days. */
const JULIAN_EPOCH = -719_470;

/** Julian until 4 October 1582, which is followed by the Gregorian 15 October. */
export const JAVA_CALENDAR: Calendar = {
  wall(year, month, day, milliseconds = 0) {
    const gregorian = wallDate(year, month, day, milliseconds);
    if (!(gregorian.getTime() < REFORM)) return gregorian;
    const months = year * 12 + month - 3;
    const years = Math.floor(months / 12);
    const days = Math.floor(years * 365.25) + Math.floor((153 * (months - years * 12) + 2) / 5) + day - 1;
    return new Date((JULIAN_EPOCH + days) * DAY + milliseconds);
  },
  dayOf(wall) {
    if (wall.getTime() >= REFORM) return GREGORIAN.dayOf(wall);
    const days = Math.floor(wall.getTime() / DAY) - JULIAN_EPOCH;
    const years = Math.floor((4 * days + 3) / 1461);
    const inYear = days - Math.floor(years * 365.25);
    const months = Math.floor((5 * inYear + 2) / 153);
    const day = inYear - Math.floor((153 * months + 2) / 5) + 1;
    return { year: years + (months < 10 ? 0 : 1), month: ((months + 2) % 12) + 1, day };
  },
};

/** 1 is Monday, and 7 Sunday. */
export function dayOfWeek(wall: Date): number {
  return wall.getUTCDay() || 7;
}

export function dayOfYear(wall: Date, calendar = GREGORIAN): number {
  return Math.floor((wall.getTime() - calendar.wall(calendar.dayOf(wall).year, 1, 1).getTime()) / DAY) + 1;
}

/** The day of this week that decides to which year the whole week belongs: Thursday, by ISO 8601. */
export function decidingDay(wall: Date, rule: WeekRule): Date {
  return new Date(wall.getTime() + daysToDecidingDay(wall, rule) * DAY);
}

export function weekOfYear(wall: Date, rule: WeekRule, calendar = GREGORIAN): number {
  return Math.ceil(dayOfYear(decidingDay(wall, rule), calendar) / 7);
}

/** 0 for the days before the month's first week. */
export function weekOfMonth(wall: Date, rule: WeekRule, calendar = GREGORIAN): number {
  return Math.floor((calendar.dayOf(wall).day + daysToDecidingDay(wall, rule) + 6) / 7);
}

function daysToDecidingDay(wall: Date, { firstDay, minimalDays }: WeekRule): number {
  return 7 - minimalDays - ((dayOfWeek(wall) - firstDay + 7) % 7);
}

/** Minutes east of Greenwich as +01:00, or with another separator. */
export function writeOffset(minutes: number, separator = ":"): string {
  const size = Math.abs(minutes);
  const fields = [Math.floor(size / 60), size % 60].map((field) => String(field).padStart(2, "0"));
  return (minutes < 0 ? "-" : "+") + fields.join(separator);
}

/** The minutes in Z, GMT, +01, -0530 or GMT+1:00. */
export function readOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d?):?(\d\d)?(?::\d\d)?$/.exec(text) ?? [];
  const size = Number(hours) * 60 + Number(minutes);
  return sign === "-" ? 0 - size : size;
}
