import {
  dayOfWeek,
  dayOfYear,
  decidingDay,
  JAVA_CALENDAR,
  MINUTE,
  weekOfMonth,
  weekOfYear,
  writeOffset,
} from "./calendar.js";
import { type DateLocale, isKnownLocale, javaDateLocale, type Names } from "./date-locale.js";
import { DateFormatError, offsetAt, type Zone, zoneNameAt } from "./java-zones.js";

export { DateFormatError };

/** How Java prints a date by itself, in English. */
export const PLAIN_DATE = "EEE MMM dd HH:mm:ss zzz yyyy";

export interface JavaDateOptions {
  /** As en-GB or en_GB. The machine's if absent; English if unknown. */
  readonly locale?: string;
  readonly timeZone?: Zone;
}

/** A run of one pattern letter. */
export interface Field {
  readonly letter: string;
  readonly count: number;
}

interface Moment {
  readonly wall: Date;
  readonly offset: number;
  readonly locale: DateLocale;
  readonly zoneName: (width: keyof Names) => string;
}

type FieldWriter = (moment: Moment, count: number) => string;

const { dayOf } = JAVA_CALENDAR;
const padded = (number: number, count: number): string => String(number).padStart(count, "0");
const widthOf = (count: number): keyof Names => (count >= 4 ? "long" : "short");

function numeric(read: (wall: Date, locale: DateLocale) => number): FieldWriter {
  return ({ wall, locale }, count) => padded(read(wall, locale), count);
}

function writeYear(wall: Date, count: number): string {
  const { year } = dayOf(wall);
  const inEra = year > 0 ? year : 1 - year;
  return padded(count === 2 ? inEra % 100 : inEra, count);
}

function writeMonth(wall: Date, names: Names, count: number): string {
  const { month } = dayOf(wall);
  return count < 3 ? padded(month, count) : names[widthOf(count)][month - 1];
}

function writeIsoOffset({ offset }: Moment, count: number): string {
  if (offset === 0) return "Z";
  return count === 1 ? writeOffset(offset).slice(0, 3) : writeOffset(offset, count === 2 ? "" : ":");
}

const WRITERS: Readonly<Record<string, FieldWriter>> = {
  G: ({ wall, locale }) => locale.eras.short[dayOf(wall).year > 0 ? 1 : 0],
  y: ({ wall }, count) => writeYear(wall, count),
  Y: ({ wall, locale }, count) => writeYear(decidingDay(wall, locale.weeks), count),
  M: ({ wall, locale }, count) => writeMonth(wall, locale.months, count),
  L: ({ wall, locale }, count) => writeMonth(wall, locale.monthsAlone, count),
  w: numeric((wall, { weeks }) => weekOfYear(wall, weeks, JAVA_CALENDAR)),
  W: numeric((wall, { weeks }) => weekOfMonth(wall, weeks, JAVA_CALENDAR)),
  D: numeric((wall) => dayOfYear(wall, JAVA_CALENDAR)),
  d: numeric((wall) => dayOf(wall).day),
  F: numeric((wall) => Math.ceil(dayOf(wall).day / 7)),
  E: ({ wall, locale }, count) => locale.weekdays[widthOf(count)][dayOfWeek(wall) - 1],
  u: numeric(dayOfWeek),
  a: ({ wall, locale }) => locale.halves.short[wall.getUTCHours() < 12 ? 0 : 1],
  H: numeric((wall) => wall.getUTCHours()),
  k: numeric((wall) => wall.getUTCHours() || 24),
  K: numeric((wall) => wall.getUTCHours() % 12),
  h: numeric((wall) => wall.getUTCHours() % 12 || 12),
  m: numeric((wall) => wall.getUTCMinutes()),
  s: numeric((wall) => wall.getUTCSeconds()),
  S: numeric((wall) => wall.getUTCMilliseconds()),
  z: ({ zoneName }, count) => zoneName(widthOf(count)),
  Z: ({ offset }) => writeOffset(offset, ""),
  X: writeIsoOffset,
};

/** The fields and the literal text of a pattern. */
export function parseDatePattern(pattern: string): (Field | string)[] {
  return Array.from(pattern.matchAll(/''|'((?:[^']|'')*)('?)|([A-Za-z])\3*|[^'A-Za-z]+/g), (match) => {
    const [text, quoted, closing, letter] = match;
    if (closing === "") {
      throw new DateFormatError(
        `the date pattern "${pattern}" has a quote that is never closed; write '' for an apostrophe`,
      );
    }
    if (letter === undefined) return (quoted ?? text).replaceAll("''", "'");
    if (!(letter in WRITERS)) {
      throw new DateFormatError(
        `"${letter}" means nothing in the date pattern "${pattern}"; put text in 'single quotes'`,
      );
    }
    return { letter, count: text.length };
  });
}

/** Writes a time, in milliseconds since 1970, as java.text.SimpleDateFormat does. Fields in `blank` are left out. */
export function formatJavaDate(time: number, pattern: string, options: JavaDateOptions = {}, blank = ""): string {
  const { timeZone } = options;
  const tag = localeTag(options.locale);
  const offset = offsetAt(time, timeZone);
  const moment: Moment = {
    wall: new Date(time + offset * MINUTE),
    offset,
    locale: javaDateLocale(tag),
    zoneName: (width) => zoneNameAt(time, timeZone, tag, width),
  };
  const pieces = parseDatePattern(pattern);
  const write = (piece: Field | string): string => {
    if (typeof piece === "string") return piece;
    // A month with nothing beside it takes the form that stands alone.
    const letter = piece.letter === "M" && pieces.length === 1 ? "L" : piece.letter;
    return blank.includes(piece.letter) ? "" : WRITERS[letter](moment, piece.count);
  };
  return pieces.map(write).join("");
}

export function localeTag(locale: string | undefined): string | undefined {
  const tag = locale?.replaceAll("_", "-");
  return tag === undefined || isKnownLocale(tag) ? tag : "en";
}
