import { Decimal } from "decimal.js";
import {
  dayOfWeek,
  dayOfYear,
  decidingDay,
  ISO_WEEKS,
  weekOfMonth,
  weekOfYear,
  writeOffset,
} from "../../text/calendar.js";
import { dateLocale, type Names } from "../../text/date-locale.js";
import type { Marker } from "./date-picture.js";
import { inDigitFamily, zeroOf } from "./digits.js";
import { tokenWriter } from "./numbering.js";

/** A date or time that is being written. */
export interface Subject {
  /** Gives all but the year, which may be beyond a Date's range, and the fraction of a second. */
  readonly wall: Date;
  readonly year: number;
  /** The digits after the point. */
  readonly fraction: string;
  /** Minutes east of Greenwich. */
  readonly offset: number | undefined;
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

/** Standard time, by hours east of Greenwich. An offset alone cannot tell more. */
const ZONE_NAMES = new Map([
  [-10, "HST"],
  [-9, "AKST"],
  [-8, "PST"],
  [-7, "MST"],
  [-6, "CST"],
  [-5, "EST"],
  [-4, "AST"],
  [0, "GMT"],
  [1, "CET"],
  [2, "EET"],
]);
/** From twelve hours west to twelve east. */
const MILITARY_ZONES = "YXWVUTSRQPONZABCDEFGHIKLM";

const isNameToken = (token: string): boolean => token === "N" || token === "n" || token === "Nn";

export function writeComponent(subject: Subject, marker: Marker): string {
  const { component } = marker;
  if (component === "f") return writeFraction(subject.fraction, marker);
  if (component === "Z" || component === "z") return writeZone(subject.offset, marker);
  if (component in NAMES && (isNameToken(marker.token) || !(component in NUMBERS))) {
    return writeName(...NAMES[component](subject), marker);
  }
  return writeNumber(NUMBERS[component](subject), marker, subject.language);
}

function writeName(names: Names, index: number, { token, width }: Marker): string {
  const { minimum = 0, maximum = Infinity } = width ?? {};
  const name = names[names.long[index].length <= maximum ? "long" : "short"][index].slice(0, maximum).padEnd(minimum);
  if (token === "N") return name.toUpperCase();
  return token === "n" ? name.toLowerCase() : name.charAt(0).toUpperCase() + name.slice(1);
}

/** A token with leading zeros, such as 001, sets both widths unless a width modifier does. */
function digitsOf({ token, width }: Marker): { zero: string; minimum: number; maximum: number } {
  const digits = token.match(/\p{Nd}/gu) ?? ["1"];
  const { minimum, maximum } = width ?? {
    minimum: digits.length,
    maximum: digits.length > 1 ? digits.length : Infinity,
  };
  return { zero: zeroOf(digits[0]), minimum, maximum };
}

function writeNumber(number: number, marker: Marker, lang: string): string {
  const { component, token, modifier } = marker;
  const { zero, minimum, maximum } = digitsOf(marker);
  const options = { lang, ordinal: modifier === "o" ? "yes" : undefined };
  if (!/\p{Nd}/u.test(token) && !isNameToken(token)) return tokenWriter(token)(number, options).padEnd(minimum);
  // Only a year may lose its leading digits.
  return tokenWriter(zero.repeat(minimum))(component === "Y" ? number % 10 ** maximum : number, options);
}

function writeFraction(fraction: string, marker: Marker): string {
  const { zero, minimum, maximum } = digitsOf(marker);
  const places = Math.min(maximum, fraction.length);
  const rounded = new Decimal(`0.${fraction}0`).toDecimalPlaces(places, Decimal.ROUND_HALF_EVEN);
  // Rounding cannot carry into the seconds, which another marker writes.
  const digits = rounded.equals(1) ? "9".repeat(places) : rounded.toFixed().slice(2);
  return inDigitFamily(digits.padEnd(minimum, "0"), zero);
}

function writeZone(offset: number | undefined, marker: Marker): string {
  const { component, token, modifier } = marker;
  if (offset === undefined) return token === "Z" ? "J" : "";
  if (offset === 0 && modifier === "t") return "Z";
  const name = token === "Z" ? MILITARY_ZONES[offset / 60 + 12] : isNameToken(token) && ZONE_NAMES.get(offset / 60);
  if (name) return token === "n" ? name.toLowerCase() : name;
  return (component === "z" ? "GMT" : "") + inDigitFamily(writeZoneDigits(offset, marker), digitsOf(marker).zero);
}

/** XSLT 2.0 says little of these tokens. They are read as in Functions and Operators 3.0, section 9.8.4.2. */
function writeZoneDigits(offset: number, { token, width }: Marker): string {
  const shape = /^(0+)(?:([^0])0+)?$/u.exec(token.replace(/\p{Nd}/gu, "0"));
  const [, leading, separator] = shape ?? ["", "00", ":"];
  const isRunTogether = !separator && leading.length > 2;
  const hasMinutes = offset % 60 !== 0 || ((Boolean(separator) || isRunTogether) && (width?.maximum ?? 6) > 3);
  const full = writeOffset(offset, separator ?? (isRunTogether ? "" : ":"));
  const text = hasMinutes ? full : full.slice(0, 3);
  return leading.length % 2 === 1 ? text.replace(/^(.)0/, "$1") : text;
}
