import { type Calendar, GREGORIAN, MINUTE, readOffset, writeOffset } from "../../text/calendar.js";

/** A date or time, or part of one, as EXSLT's functions take it. */
export interface PartialDate {
  /** What is not given is as on 1 January of a leap year, at midnight. */
  readonly wall: Date;
  /** Which of year, month, day and time are given: some run of the letters "ymdt". */
  readonly parts: string;
  /** Z, an offset such as +01:00, or nothing. */
  readonly zone: string;
}

const YEAR = String.raw`(?<y>-?\d{4,})`;
const MONTH = String.raw`(?<m>\d\d?)`;
const DAY = String.raw`(?<d>\d\d?)`;
const TIME = String.raw`(?<t>\d\d?):(?<minute>[0-5]\d):(?<second>[0-5]\d(?:\.\d+)?)`;
const ZONE = String.raw`(?<zone>Z|[+-]\d\d:\d\d)?`;

// Like Xalan, these allow one-digit fields, and ignore text after a whole date, such as an SQL timestamp's time.
const FORMS = [
  `${YEAR}-${MONTH}-${DAY}T${TIME}${ZONE}`,
  `${YEAR}${ZONE}`,
  `${YEAR}-${MONTH}${ZONE}`,
  String.raw`${YEAR}-${MONTH}-${DAY}${ZONE}(?:\D.*)?`,
  `${TIME}${ZONE}`,
  `--${MONTH}(?:--)?${ZONE}`,
  `--${MONTH}-${DAY}${ZONE}`,
  `---${DAY}${ZONE}`,
].map((form) => new RegExp(`^${form}$`));

export function readDate(text: string, calendar: Calendar = GREGORIAN): PartialDate | undefined {
  const trimmed = text.trim();
  const fields = FORMS.find((form) => form.test(trimmed))?.exec(trimmed)?.groups;
  if (!fields) return undefined;
  const { y = 1972, m = 1, d = 1, t = 0, minute = 0, second = 0, zone = "" } = fields;
  const time = (Number(t) * 60 + Number(minute)) * MINUTE + Math.round(Number(second) * 1000);
  // XML Schema 1.0 has no year 0, and a Date has.
  const wall = calendar.wall(Number(y) < 0 ? Number(y) + 1 : Number(y), Number(m), Number(d), time);
  const { month, day } = calendar.dayOf(wall);
  if (month !== Number(m) || day !== Number(d)) return undefined;
  return {
    wall,
    parts: Array.from("ymdt")
      .filter((part) => part in fields)
      .join(""),
    zone,
  };
}

export function yearOf(wall: Date, calendar: Calendar): number {
  const { year } = calendar.dayOf(wall);
  return year > 0 ? year : year - 1;
}

export function zoneOf(offset: number): string {
  return offset === 0 ? "Z" : writeOffset(offset);
}

/** Milliseconds since 1970. A date with no zone counts as UTC. */
export function instantOf({ wall, zone }: PartialDate): number {
  return wall.getTime() - readOffset(zone) * MINUTE;
}

/** Empty if the date is out of range. */
export function writeDate({ wall, parts, zone }: PartialDate, calendar: Calendar = GREGORIAN): string {
  const time = /T(.*?)(?:\.?0{0,3})Z$/.exec(wall.toJSON() ?? "")?.[1];
  if (time === undefined) return "";
  const named = calendar.dayOf(wall);
  const [month, day] = [named.month, named.day].map((field) => String(field).padStart(2, "0"));
  if (parts === "t") return time + zone;
  const year = yearOf(wall, calendar);
  const yearText = (year < 0 ? "-" : "") + String(Math.abs(year)).padStart(4, "0");
  const start = parts.includes("y") ? yearText : parts === "d" ? "--" : "-";
  const rest = [`-${month}`, `-${day}`, `T${time}`].filter((_, index) => parts.includes("mdt"[index]));
  return start + rest.join("") + zone;
}
