import { DAY, MINUTE, wallDate } from "../../text/calendar.js";
import { instantOf, type PartialDate, readDate, writeDate } from "./date-text.js";

// An argument that cannot be read gives the empty string, or NaN.

interface Duration {
  readonly months: number;
  readonly milliseconds: number;
}

const DURATION = /^(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;

function readDuration(text: string): Duration | undefined {
  const match = DURATION.exec(text.trim());
  if (!match) return undefined;
  const sign = match[1] ? -1 : 1;
  const [years, months, days, hours, minutes, seconds] = match.slice(2).map((field) => sign * Number(field ?? 0));
  return { months: years * 12 + months, milliseconds: days * DAY + (hours * 60 + minutes) * MINUTE + seconds * 1000 };
}

/** Empty if the two parts have opposite signs, which no duration can say. */
export function writeDuration({ months, milliseconds }: Duration): string {
  if (!Number.isFinite(milliseconds) || months * milliseconds < 0) return "";
  const field = (count: number, unit: string): string => (count === 0 ? "" : count + unit);
  const [period, span] = [Math.abs(months), Math.round(Math.abs(milliseconds))];
  const date = field(Math.floor(period / 12), "Y") + field(period % 12, "M") + field(Math.floor(span / DAY), "D");
  const minutes = Math.floor((span % DAY) / MINUTE);
  const time = field(Math.floor(minutes / 60), "H") + field(minutes % 60, "M") + field((span % MINUTE) / 1000, "S");
  if (date + time === "") return "P0D";
  return `${months < 0 || milliseconds < 0 ? "-" : ""}P${date}${time && `T${time}`}`;
}

export function sumDurations(texts: readonly string[]): string {
  let [months, milliseconds] = [0, 0];
  for (const duration of texts.map(readDuration)) {
    if (!duration) return "";
    months += duration.months;
    milliseconds += duration.milliseconds;
  }
  return texts.length === 0 ? "" : writeDuration({ months, milliseconds });
}

function readDateWithYear(text: string): PartialDate | undefined {
  const date = readDate(text);
  return date?.parts.startsWith("y") ? date : undefined;
}

/** XML Schema, appendix E. The result gains the parts that the duration needs. */
export function addToDate(dateText: string, durationText: string): string {
  const [date, duration] = [readDateWithYear(dateText), readDuration(durationText)];
  if (!date || !duration) return "";
  const { months, milliseconds } = duration;
  const [year, month, day] = [date.wall.getUTCFullYear(), date.wall.getUTCMonth() + 1, date.wall.getUTCDate()];
  const timeOfDay = date.wall.getTime() - wallDate(year, month, day).getTime();
  const lastDay = wallDate(year, month + months + 1, 0).getUTCDate();
  const wall = wallDate(year, month + months, Math.min(day, lastDay), timeOfDay + milliseconds);
  const needed = [true, months % 12, milliseconds, milliseconds % DAY].findLastIndex(Boolean) + 1;
  return writeDate({ wall, parts: "ymdt".slice(0, Math.max(needed, date.parts.length)), zone: date.zone });
}

/** The more precise date is first cut to the precision of the other. */
export function dateDifference(startText: string, endText: string): string {
  const dates = [readDateWithYear(startText), readDateWithYear(endText)].filter((date) => date !== undefined);
  if (dates.length < 2) return "";
  const precision = Math.min(...dates.map(({ parts }) => parts.length));
  const [start, end] = dates.map((date) => {
    if (precision === 4) return instantOf(date);
    if (precision === 3) return Math.floor(date.wall.getTime() / DAY) * DAY;
    return date.wall.getUTCFullYear() * 12 + (precision === 2 ? date.wall.getUTCMonth() : 0);
  });
  return writeDuration(
    precision > 2 ? { months: 0, milliseconds: end - start } : { months: end - start, milliseconds: 0 },
  );
}

/** Since 1970, or in a duration that has no months. */
export function secondsIn(text: string): number {
  const date = readDateWithYear(text);
  if (date) return instantOf(date) / 1000;
  const duration = readDuration(text);
  return duration?.months === 0 ? duration.milliseconds / 1000 : Number.NaN;
}
