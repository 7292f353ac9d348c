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

/** 1 is Monday, and 7 Sunday. */
export function dayOfWeek(wall: Date): number {
  return wall.getUTCDay() || 7;
}

export function dayOfYear(wall: Date): number {
  return Math.floor((wall.getTime() - wallDate(wall.getUTCFullYear(), 1, 1).getTime()) / DAY) + 1;
}

/** The day of this week that decides to which year the whole week belongs: Thursday, by ISO 8601. */
export function decidingDay(wall: Date, rule: WeekRule): Date {
  return new Date(wall.getTime() + daysToDecidingDay(wall, rule) * DAY);
}

export function weekOfYear(wall: Date, rule: WeekRule): number {
  return Math.ceil(dayOfYear(decidingDay(wall, rule)) / 7);
}

/** 0 for the days before the month's first week. */
export function weekOfMonth(wall: Date, rule: WeekRule): number {
  return Math.floor((wall.getUTCDate() + daysToDecidingDay(wall, rule) + 6) / 7);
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
