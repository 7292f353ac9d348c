import { dayOfYear, JAVA_CALENDAR, MINUTE } from "./calendar.js";
import { type DateLocale, dateLocale, javaDateLocale, type Names } from "./date-locale.js";
import { type Field, type JavaDateOptions, localeTag, parseDatePattern } from "./java-date-format.js";
import { readZone, timeAt } from "./java-zones.js";

export interface ParsedDate {
  /** Fields that the pattern lacks are those of 1970-01-01T00:00. */
  readonly wall: Date;
  /** Minutes east of Greenwich, if the text gives them. */
  readonly offset: number | undefined;
  /** Milliseconds since 1970. */
  readonly time: number;
  /** The pattern letters that were read. */
  readonly letters: string;
  /** How many characters were read. */
  readonly length: number;
  /** No field ran over into a larger one. */
  readonly isExact: boolean;
}

/** By pattern letter. Names count from 1: so BC is 1, and PM is 2. */
type Values = Partial<Record<string, number>>;

/**
 * Reads the start of `text` as java.text.SimpleDateFormat does, where 32 January is 1 February. Undefined if it does
 * not fit. `thisYear` is asked only to place a year of two digits.
 */
export function parseJavaDate(
  text: string,
  pattern: string,
  options: JavaDateOptions,
  thisYear: () => number,
): ParsedDate | undefined {
  const pieces = parseDatePattern(pattern);
  const tag = localeTag(options.locale);

  function readWith(locale: DateLocale): ParsedDate | undefined {
    const values: Values = {};
    let rest = text;
    for (const [index, piece] of pieces.entries()) {
      if (typeof piece === "string") {
        if (!rest.startsWith(piece)) return undefined;
        rest = rest.slice(piece.length);
        continue;
      }
      rest = rest.trimStart();
      const read = "zZX".includes(piece.letter)
        ? readZone(rest, options.timeZone, tag)
        : readField(rest, piece, typeof pieces[index + 1] === "object", locale);
      if (!read) return undefined;
      const isShortYear = "yY".includes(piece.letter) && piece.count <= 2 && read.length === 2 && read.value >= 0;
      values[piece.letter] = isShortYear ? inRecentCentury(read.value, thisYear()) : read.value;
      rest = rest.slice(read.length);
    }
    const wall = wallOf(values);
    const offset = values.z ?? values.Z ?? values.X;
    const time = timeAt(wall.getTime(), offset ?? options.timeZone);
    if (Number.isNaN(time)) return undefined;
    const letters = Object.keys(values).join("");
    return { wall, offset, time, letters, length: text.length - rest.length, isExact: isExact(values, wall) };
  }

  // Later releases of Java write CLDR's names, such as "Sept".
  return readWith(javaDateLocale(tag)) ?? readWith(dateLocale(tag));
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
  const names = namesFor(field, locale).flatMap(({ long, short }) => [long, short]);
  if (names.length === 0) {
    const digits = /^-?\d+/.exec(touchesNext ? text.slice(0, field.count) : text)?.[0];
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

function wallOf({ G, Y = 1970, y = Y, M, L, d, D, a, H, k, K, h, m = 0, s = 0, S = 0 }: Values): Date {
  const hour = H ?? (k === 24 ? 0 : k) ?? (K ?? (h === 12 ? 0 : h) ?? 0) + (a === 2 ? 12 : 0);
  return JAVA_CALENDAR.wall(G === 1 ? 1 - y : y, M ?? L ?? 1, d ?? D ?? 1, (hour * 60 + m) * MINUTE + s * 1000 + S);
}

const RANGES = Object.entries({
  y: [1, Infinity],
  H: [0, 23],
  k: [1, 24],
  K: [0, 11],
  h: [1, 12],
  m: [0, 59],
  s: [0, 59],
  S: [0, 999],
});

function isExact(values: Values, wall: Date): boolean {
  const { month, day } = JAVA_CALENDAR.dayOf(wall);
  const found = { M: month, L: month, d: day, D: dayOfYear(wall, JAVA_CALENDAR), E: wall.getUTCDay() || 7 };
  return (
    RANGES.every(
      ([letter, [least, most]]) => (values[letter] ?? least) >= least && (values[letter] ?? least) <= most,
    ) && Object.entries(found).every(([letter, value]) => (values[letter] ?? value) === value)
  );
}
