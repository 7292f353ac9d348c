import { MINUTE, wallDate } from "../../text/calendar.js";
import { isKnownLocale } from "../../text/date-locale.js";
import { fail } from "../error.js";
import { define, type FunctionDefinition } from "../functions/definition.js";
import type { DateTimeValue } from "../values/dates.js";
import { type Subject, writeComponent } from "./date-components.js";
import { parseDatePicture } from "./date-picture.js";

/** The components that a value of each type does not have. */
const LACKING: Readonly<Record<string, string>> = { dateTime: "", date: "HhPmsf", time: "YMDdFWwE" };
/** The Gregorian calendar repeats itself, weekdays and all, after this many years. */
const CYCLE = 400;

/** XSLT 2.0, section 16.5. */
function formatDateTime(
  value: DateTimeValue | undefined,
  picture: string,
  language?: string,
  calendar?: string,
): string | undefined {
  if (value === undefined) return undefined;
  const subject = subjectOf(
    value,
    language && isKnownLocale(language) ? language : "en",
    calendar === "ISO" ? "ISO" : "AD",
  );
  // Section 16.5.2: the result must say so when it is not in the calendar or language that was asked for.
  let text = calendar && calendar !== subject.calendar ? `[Calendar: ${subject.calendar}]` : "";
  if (language && language !== subject.language) text += `[Language: ${subject.language}]`;
  for (const piece of parseDatePicture(picture)) {
    if (typeof piece !== "string" && LACKING[value.type.name].includes(piece.component)) {
      fail(
        "XTDE1350",
        `the picture "${picture}" asks for [${piece.component}], which an xs:${value.type.name} does not have`,
      );
    }
    text += typeof piece === "string" ? piece : writeComponent(subject, piece);
  }
  return text;
}

function subjectOf(value: DateTimeValue, language: string, calendar: Subject["calendar"]): Subject {
  const { year, month, day, hour, minute, second, timezone } = value;
  const [seconds, fraction = ""] = second.toFixed().split(".");
  const yearInCycle = (year < 0 ? year + 1 : year) % CYCLE;
  const wall = wallDate(yearInCycle, month, day, (hour * 60 + minute) * MINUTE + Number(seconds) * 1000);
  return { wall, year, fraction, offset: timezone, language, calendar };
}

/** They take two arguments or five. The last, a country, changes nothing in the calendars that we have. */
export const dateFormatFunctions: FunctionDefinition[] = Object.keys(LACKING).flatMap((type) => [
  define(`format-${type}(xs:${type}?, xs:string) as xs:string?`, formatDateTime),
  define(`format-${type}(xs:${type}?, xs:string, xs:string?, xs:string?, xs:string?) as xs:string?`, formatDateTime),
]);
