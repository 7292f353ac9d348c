import { dayOfWeek, dayOfYear, JAVA_CALENDAR, MINUTE, readOffset, wallDate, weekOfYear } from "../../text/calendar.js";
import { dateLocale, type Names } from "../../text/date-locale.js";
import { DateFormatError, formatJavaDate } from "../../text/java-date-format.js";
import { parseJavaDate } from "../../text/java-date-parse.js";
import { offsetAt, timeAt } from "../../text/java-zones.js";
import type { DynamicContext } from "../../xpath/context.js";
import { fail } from "../../xpath/error.js";
import { define, type FunctionDefinition, type FunctionSet } from "../../xpath/functions/definition.js";
import { stringValueOf1 } from "../../xpath/runtime/items.js";
import type { Sequence } from "../../xpath/values/items.js";
import { number, text } from "./arguments.js";
import { addToDate, dateDifference, secondsIn, sumDurations, writeDuration } from "./date-arithmetic.js";
import { type PartialDate, readDate, writeDate, yearOf, zoneOf } from "./date-text.js";

/** The pattern letters that need each of a date's parts. */
const LETTERS_OF_PARTS = Object.entries({ y: "GyY", m: "ML", d: "dDFEuwW", t: "aHkKhmsS" });
const CLOCK = { needs: ["dynamic"] } as const;
// Xalan reads these dates with Java's classes. The arithmetic, which it lacks, is XML Schema's.
const { dayOf } = JAVA_CALENDAR;

function toWholeSeconds(time: number): Date {
  return new Date(Math.floor(time / 1000) * 1000);
}

function localNow(context: DynamicContext): PartialDate {
  const now = context.now();
  const offset = offsetAt(now);
  return { wall: toWholeSeconds(now + offset * MINUTE), parts: "ymdt", zone: zoneOf(offset) };
}

/** A function of one date, which is now if left out. It gives `fallback` unless the date has the `needed` parts. */
function reader(
  name: string,
  needed: string,
  fallback: string | number,
  read: (date: PartialDate) => string | number | boolean,
  type = typeof fallback === "string" ? "xs:string" : "xs:double",
): FunctionDefinition[] {
  return [
    define(`${name}() as ${type}`, (context: DynamicContext) => read(localNow(context)), CLOCK),
    define(`${name}(item()*) as ${type}`, (argument: Sequence) => {
      const date = readDate(text(argument), JAVA_CALENDAR);
      return date?.parts.includes(needed) ? read(date) : fallback;
    }),
  ];
}

function field(name: string, needed: string, read: (wall: Date) => number): FunctionDefinition[] {
  return reader(name, needed, Number.NaN, ({ wall }) => read(wall));
}

function names(name: string, width: keyof Names): FunctionDefinition[] {
  return [
    ...reader(`month-${name}`, "m", "", ({ wall }) => dateLocale("en").months[width][dayOf(wall).month - 1]),
    ...reader(`day-${name}`, "ymd", "", ({ wall }) => dateLocale("en").weekdays[width][dayOfWeek(wall) - 1]),
  ];
}

/** By the Gregorian rule in any year, as in Xalan. */
function isLeapYear({ wall }: PartialDate): boolean {
  return wallDate(dayOf(wall).year, 2, 29).getUTCDate() === 29;
}

function withPattern(work: () => string): string {
  try {
    return work();
  } catch (error) {
    if (error instanceof DateFormatError) fail("FOFD1340", error.message);
    throw error;
  }
}

function formatDate(argument: Sequence, pattern: Sequence): string {
  const date = readDate(text(argument), JAVA_CALENDAR);
  if (!date) return "";
  const { wall, parts, zone } = date;
  // As in Xalan, a date with no zone is in the machine's, and one with a year is filled out to 1 January at midnight.
  const timeZone = zone === "" ? undefined : readOffset(zone);
  const missing = LETTERS_OF_PARTS.filter(([part]) => !parts.startsWith("y") && !parts.includes(part));
  const blank = missing.map(([, letters]) => letters).join("");
  return withPattern(() => formatJavaDate(timeAt(wall.getTime(), timeZone), text(pattern), { timeZone }, blank));
}

function parseDate(context: DynamicContext, source: Sequence, pattern: Sequence): string {
  return withPattern(() => {
    const parsed = parseJavaDate(text(source), text(pattern), {}, () => dayOf(localNow(context).wall).year);
    if (!parsed) return "";
    const given = LETTERS_OF_PARTS.filter(([, letters]) =>
      Array.from(letters).some((letter) => parsed.letters.includes(letter)),
    );
    const parts = given.map(([part]) => part).join("");
    const zone = parsed.offset === undefined ? "" : zoneOf(parsed.offset);
    return writeDate({ wall: parsed.wall, parts: parts.replace(/^yd/, "ymd"), zone }, JAVA_CALENDAR);
  });
}

function ofTwoTexts(name: string, call: (one: string, other: string) => string): FunctionDefinition {
  return define(`${name}(item()*, item()*) as xs:string`, (one: Sequence, other: Sequence) =>
    call(text(one), text(other)),
  );
}

function durationOf(seconds: number): string {
  return writeDuration({ months: 0, milliseconds: seconds * 1000 });
}

const secondsNow = (context: DynamicContext): number => Math.floor(context.now() / 1000);

export const exsltDates: FunctionSet = {
  namespace: "http://exslt.org/dates-and-times",
  functions: [
    // Xalan also answers to the name of its Java method, and stylesheets use it.
    ...["date-time", "dateTime"].map((name) =>
      define(`${name}() as xs:string`, (context: DynamicContext) => writeDate(localNow(context)), CLOCK),
    ),
    ...reader("date", "ymd", "", (date) => writeDate({ ...date, parts: "ymd" }, JAVA_CALENDAR)),
    ...reader("time", "t", "", ({ wall, zone }) =>
      writeDate({ wall: toWholeSeconds(wall.getTime()), parts: "t", zone }),
    ),
    ...reader("leap-year", "y", Number.NaN, isLeapYear, "xs:anyAtomicType"),
    ...field("year", "y", (wall) => yearOf(wall, JAVA_CALENDAR)),
    ...field("month-in-year", "m", (wall) => dayOf(wall).month),
    // Xalan counts weeks by the machine's locale.
    ...field("week-in-year", "ymd", (wall) => weekOfYear(wall, dateLocale().weeks, JAVA_CALENDAR)),
    ...field("week-in-month", "ymd", (wall) => Math.ceil((dayOf(wall).day + 7 - dayOfWeek(wall)) / 7)),
    ...field("day-in-year", "ymd", (wall) => dayOfYear(wall, JAVA_CALENDAR)),
    ...field("day-in-month", "d", (wall) => dayOf(wall).day),
    ...field("day-of-week-in-month", "ymd", (wall) => Math.ceil(dayOf(wall).day / 7)),
    ...field("day-in-week", "ymd", (wall) => wall.getUTCDay() + 1),
    ...field("hour-in-day", "t", (wall) => wall.getUTCHours()),
    ...field("minute-in-hour", "t", (wall) => wall.getUTCMinutes()),
    ...field("second-in-minute", "t", (wall) => wall.getUTCSeconds()),
    ...names("name", "long"),
    ...names("abbreviation", "short"),
    define("format-date(item()*, item()*) as xs:string", formatDate),
    define("parse-date(item()*, item()*) as xs:string", parseDate, CLOCK),
    ofTwoTexts("add", addToDate),
    ofTwoTexts("add-duration", (one, other) => sumDurations([one, other])),
    ofTwoTexts("difference", dateDifference),
    define("sum(item()*) as xs:string", (items: Sequence) => sumDurations(items.map(stringValueOf1))),
    define("seconds() as xs:double", secondsNow, CLOCK),
    define("seconds(item()*) as xs:double", (argument: Sequence) => secondsIn(text(argument))),
    define("duration() as xs:string", (context: DynamicContext) => durationOf(secondsNow(context)), CLOCK),
    define("duration(item()*) as xs:string", (seconds: Sequence) => durationOf(number(seconds))),
  ],
};
