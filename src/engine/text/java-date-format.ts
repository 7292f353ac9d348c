import { LRUCache } from "lru-cache";
import {
  dayOfWeek,
  dayOfYear,
  decidingDay,
  MINUTE,
  readOffset,
  weekOfMonth,
  weekOfYear,
  writeOffset,
} from "./calendar.js";
import { type DateLocale, dateLocale, isKnownLocale, type Names } from "./date-locale.js";

export interface JavaDateOptions {
  /** As en-GB or en_GB. The machine's if absent; English if unknown. */
  readonly locale?: string;
  /** A name such as Europe/Paris, or minutes east of Greenwich. The machine's if absent. */
  readonly timeZone?: string | number;
}

/** A bad pattern or time zone. The message gives the cause and the remedy; the caller adds the place. */
export class DateFormatError extends Error {
  override readonly name = "DateFormatError";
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

const padded = (number: number, count: number): string => String(number).padStart(count, "0");
const widthOf = (count: number): keyof Names => (count >= 4 ? "long" : "short");

function numeric(read: (wall: Date, locale: DateLocale) => number): FieldWriter {
  return ({ wall, locale }, count) => padded(read(wall, locale), count);
}

function writeYear(wall: Date, count: number): string {
  const year = wall.getUTCFullYear();
  const inEra = year > 0 ? year : 1 - year;
  return padded(count === 2 ? inEra % 100 : inEra, count);
}

function writeMonth(wall: Date, names: Names, count: number): string {
  return count < 3 ? padded(wall.getUTCMonth() + 1, count) : names[widthOf(count)][wall.getUTCMonth()];
}

function writeIsoOffset({ offset }: Moment, count: number): string {
  if (offset === 0) return "Z";
  return count === 1 ? writeOffset(offset).slice(0, 3) : writeOffset(offset, count === 2 ? "" : ":");
}

const WRITERS: Readonly<Record<string, FieldWriter>> = {
  G: ({ wall, locale }) => locale.eras.short[wall.getUTCFullYear() > 0 ? 1 : 0],
  y: ({ wall }, count) => writeYear(wall, count),
  Y: ({ wall, locale }, count) => writeYear(decidingDay(wall, locale.weeks), count),
  M: ({ wall, locale }, count) => writeMonth(wall, locale.months, count),
  L: ({ wall, locale }, count) => writeMonth(wall, locale.monthsAlone, count),
  w: numeric((wall, { weeks }) => weekOfYear(wall, weeks)),
  W: numeric((wall, { weeks }) => weekOfMonth(wall, weeks)),
  D: numeric(dayOfYear),
  d: numeric((wall) => wall.getUTCDate()),
  F: numeric((wall) => Math.ceil(wall.getUTCDate() / 7)),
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
  const offset = typeof timeZone === "number" ? timeZone : offsetAt(time, timeZone);
  const moment: Moment = {
    wall: new Date(time + offset * MINUTE),
    offset,
    locale: dateLocale(tag),
    zoneName(width) {
      if (typeof timeZone !== "number") return nameOfZone(time, timeZone, tag, width);
      return offset === 0 ? "GMT" : `GMT${writeOffset(offset)}`;
    },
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

function localeTag(locale: string | undefined): string | undefined {
  const tag = locale?.replaceAll("_", "-");
  return tag === undefined || isKnownLocale(tag) ? tag : "en";
}

/** Minutes east of Greenwich in a named zone, or in the machine's. */
export function offsetAt(time: number, timeZone?: string): number {
  if (timeZone === undefined) return Math.round(0 - new Date(time).getTimezoneOffset());
  return readOffset(zoneText(time, timeZone, "en", "longOffset"));
}

/** Intl abbreviates a zone only where the locale's people know it; Java does so everywhere. */
function nameOfZone(time: number, timeZone: string | undefined, tag: string | undefined, width: keyof Names): string {
  for (const locale of [tag, "en-US", "en-GB", "en-IN", "en-AU"]) {
    const name = zoneText(time, timeZone, locale, width);
    if (!/\d/.test(name)) return name;
  }
  return zoneText(time, timeZone, "en", "longOffset");
}

const zoneFormats = new LRUCache<string, Intl.DateTimeFormat>({ max: 100 });

function zoneText(
  time: number,
  timeZone: string | undefined,
  tag: string | undefined,
  timeZoneName: keyof Names | "longOffset",
): string {
  const key = [timeZone, tag, timeZoneName].join();
  let format = zoneFormats.get(key);
  try {
    if (!format) zoneFormats.set(key, (format = new Intl.DateTimeFormat(tag, { timeZone, timeZoneName })));
  } catch (cause) {
    throw new DateFormatError(`no time zone is named "${timeZone}"; use a name such as Europe/Paris or UTC`, { cause });
  }
  return format.formatToParts(time).find((part) => part.type === "timeZoneName")?.value ?? "";
}
