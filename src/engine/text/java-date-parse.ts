import { MINUTE, readOffset, wallDate } from "./calendar.js";
import type { DateLocale, Names } from "./date-locale.js";
import { type Field, parseDatePattern } from "./java-date-format.js";

export interface ParsedDate {
  /** Fields that the pattern lacks are those of 1970-01-01T00:00. */
  readonly wall: Date;
  /** Minutes east of Greenwich, if the text gives them. */
  readonly offset: number | undefined;
  /** The pattern letters that were read. */
  readonly letters: string;
}

const ZONE = /^(?:(?:GMT|UTC)?[+-]\d\d?:?(?:\d\d)?|GMT|UTC|Z)/;

/**
 * Reads the start of `text` as java.text.SimpleDateFormat does, where 32 January is 1 February. Undefined if it does
 * not fit. `thisYear` is asked only to place a year of two digits.
 */
export function parseJavaDate(
  text: string,
  pattern: string,
  locale: DateLocale,
  thisYear: () => number,
): ParsedDate | undefined {
  const pieces = parseDatePattern(pattern);
  const values: Partial<Record<string, number>> = {};
  let rest = text;
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece === "string") {
      if (!rest.startsWith(piece)) return undefined;
      rest = rest.slice(piece.length);
      continue;
    }
    rest = rest.trimStart();
    const read = readField(rest, piece, typeof pieces[index + 1] === "object", locale);
    if (!read) return undefined;
    const isShortYear = piece.letter === "y" && piece.count <= 2 && read.length === 2;
    values[piece.letter] = isShortYear ? inRecentCentury(read.value, thisYear()) : read.value;
    rest = rest.slice(read.length);
  }
  return { wall: wallOf(values), offset: values.z ?? values.Z ?? values.X, letters: Object.keys(values).join("") };
}

/** From 80 years ago to 20 ahead. */
function inRecentCentury(twoDigits: number, thisYear: number): number {
  const earliest = thisYear - 80;
  return earliest + ((twoDigits - (earliest % 100) + 100) % 100);
}

function readField(
  text: string,
  field: Field,
  touchesNext: boolean,
  locale: DateLocale,
): { value: number; length: number } | undefined {
  if ("zZX".includes(field.letter)) {
    const zone = ZONE.exec(text)?.[0];
    return zone === undefined ? undefined : { value: readOffset(zone), length: zone.length };
  }
  const names = namesFor(field, locale).flatMap(({ long, short }) => [long, short]);
  if (names.length === 0) {
    const digits = /^\d+/.exec(touchesNext ? text.slice(0, field.count) : text)?.[0];
    return digits === undefined ? undefined : { value: Number(digits), length: digits.length };
  }
  return names
    .flatMap((list) => list.map((name, index) => ({ name, value: index + 1, length: name.length })))
    .filter(({ name }) => text.toLowerCase().startsWith(name.toLowerCase()))
    .sort((one, other) => other.length - one.length)[0];
}

function namesFor({ letter, count }: Field, locale: DateLocale): Names[] {
  if ("ML".includes(letter)) return count < 3 ? [] : [locale.months, locale.monthsAlone];
  return { G: [locale.eras], E: [locale.weekdays], a: [locale.halves] }[letter] ?? [];
}

/** Names count from 1: so BC is 1, and PM is 2. */
function wallOf({
  G,
  y = 1970,
  M,
  L,
  d,
  D,
  a,
  H,
  k,
  K,
  h,
  m = 0,
  s = 0,
  S = 0,
}: Partial<Record<string, number>>): Date {
  const hour = H ?? (k === undefined ? ((K ?? h ?? 0) % 12) + (a === 2 ? 12 : 0) : k % 24);
  return wallDate(G === 1 ? 1 - y : y, M ?? L ?? 1, d ?? D ?? 1, (hour * 60 + m) * MINUTE + s * 1000 + S);
}
