import { dayOfWeek, dayOfYear, decidingDay, ISO_WEEKS, weekOfMonth, weekOfYear } from "../../text/calendar.js";
import { dateLocale, type Names } from "../../text/date-locale.js";
import { type Marker, reversed } from "./date-picture.js";
import { type DigitPattern, writeInPattern } from "./digit-pattern.js";
import { LETTER_VALUES } from "./integer.js";
import { tokenWriter } from "./numbering.js";
import { spellingFor } from "./words.js";
import { writeZone, type Zone } from "./zones.js";

/** A date or time that is being written. */
export interface Subject {
  /** Gives all but the year, which may be beyond a Date's range, and the fraction of a second. */
  readonly wall: Date;
  readonly year: number;
  /** The digits after the point. */
  readonly fraction: string;
  readonly zone: Zone | undefined;
  readonly language: string;
  readonly calendar: "AD" | "ISO";
}

const NUMBERS: Readonly<Record<string, (subject: Subject) => number>> = {
  Y: ({ year }) => Math.abs(year),
  M: ({ wall }) => wall.getUTCMonth() + 1,
  D: ({ wall }) => wall.getUTCDate(),
  d: ({ wall }) => dayOfYear(wall),
  F: ({ wall }) => dayOfWeek(wall),
  W: ({ wall }) => weekOfYear(wall, ISO_WEEKS),
  // The days before a month's first week are in the last week of the month before.
  w: ({ wall }) => weekOfMonth(wall, ISO_WEEKS) || weekOfMonth(decidingDay(wall, ISO_WEEKS), ISO_WEEKS),
  H: ({ wall }) => wall.getUTCHours(),
  h: ({ wall }) => wall.getUTCHours() % 12 || 12,
  m: ({ wall }) => wall.getUTCMinutes(),
  s: ({ wall }) => wall.getUTCSeconds(),
};

const ENGLISH_HALVES: Names = { long: ["A.M.", "P.M."], short: ["Am", "Pm"] };
const ISO_ERAS: Names = { long: ["-", ""], short: ["-", ""] };
const CALENDARS: Names = { long: ["Gregorian", "ISO"], short: ["AD", "ISO"] };

/** The list of names for a component, and the index in it. */
const NAMES: Readonly<Record<string, (subject: Subject) => [Names, number]>> = {
  M: ({ wall, language }) => [dateLocale(language).monthsAlone, wall.getUTCMonth()],
  F: ({ wall, language }) => [dateLocale(language).weekdays, dayOfWeek(wall) - 1],
  P: ({ wall, language }) => [
    /^en\b/i.test(language) ? ENGLISH_HALVES : dateLocale(language).halves,
    wall.getUTCHours() < 12 ? 0 : 1,
  ],
  E: ({ year, language, calendar }) => [calendar === "ISO" ? ISO_ERAS : dateLocale(language).eras, year > 0 ? 1 : 0],
  C: ({ calendar }) => [CALENDARS, CALENDARS.short.indexOf(calendar)],
};

const ONE_DIGIT: DigitPattern = { zero: "0", mandatory: 1, size: 1, separators: new Map() };

export function writeComponent(subject: Subject, marker: Marker): string {
  const { component } = marker;
  if (component === "f") return writeFraction(subject.fraction, marker);
  if (component === "Z" || component === "z") return writeZone(subject.zone, marker);
  if (component in NAMES && (marker.isName || !(component in NUMBERS))) {
    return writeName(...NAMES[component](subject), marker);
  }
  return writeNumber(NUMBERS[component](subject), marker, subject.language);
}

function writeName(names: Names, index: number, { component, token, width }: Marker): string {
  const { minimum = 0, maximum = Infinity } = width ?? {};
  const name = names[names.long[index].length <= maximum ? "long" : "short"][index]
    .slice(0, maximum)
    .padEnd(component === "P" ? 0 : minimum);
  if (token === "N") return name.toUpperCase();
  return token === "n" ? name.toLowerCase() : name.charAt(0).toUpperCase() + name.slice(1);
}

/** F&O 9.8.4.3 and 9.8.4.4. */
function writeNumber(number: number, marker: Marker, lang: string): string {
  const { component, token, modifier, width, isName, digits = isName ? ONE_DIGIT : undefined } = marker;
  const { minimum = 0, maximum = Infinity } = width ?? {};
  // Only a year may lose its leading digits.
  const places = !width && digits && digits.size > 1 ? digits.size : maximum;
  const value = component === "Y" ? number % 10 ** places : number;
  const ordinal = modifier === "o" ? "yes" : undefined;
  if (!digits)
    return tokenWriter(token)(value, { lang, ordinal, letterValue: LETTER_VALUES[modifier ?? ""] }).padEnd(minimum);
  const text = writeInPattern(String(value).padStart(minimum, "0"), digits);
  return ordinal ? text + spellingFor(lang).ordinalSuffix(value) : text;
}

/** F&O 9.8.4.5. What does not fit is cut off, not rounded. */
function writeFraction(fraction: string, { digits = ONE_DIGIT, width }: Marker): string {
  const { minimum = 0, maximum = digits.size === 1 ? Infinity : 0 } = width ?? {};
  const kept = fraction.slice(0, Math.max(digits.size, maximum)).replace(/0+$/, "");
  return reversed(writeInPattern(reversed(kept).padStart(minimum, "0"), { ...digits, size: Infinity }));
}
