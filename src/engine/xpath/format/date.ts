import { MINUTE, wallDate } from "../../text/calendar.js";
import { isKnownLocale } from "../../text/date-locale.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { resolveName } from "../names.js";
import { xs } from "../values/atomic-types.js";
import { type DateTimeValue, fromLocalSeconds } from "../values/dates.js";
import { type Subject, writeComponent } from "./date-components.js";
import { parseDatePicture } from "./date-picture.js";
import { zoneAt } from "./zones.js";

export const DEFAULT_LANGUAGE = "en";

/** The components that a value of each type does not have. */
const LACKING: Readonly<Record<string, string | undefined>> = { date: "HhPmsf", time: "YMDdFWwE" };
/** The Gregorian calendar repeats itself, weekdays and all, after this many years. */
const CYCLE = 400;
const CALENDARS = "AD AH AME AM AP AS BE CB CE CL CS EE FE ISO JE KE KY ME MS NS OS RS SE SH SS TE VE VS".split(" ");

/** F&O 9.8.4. */
export function formatDateTime(
  statics: StaticContext,
  value: DateTimeValue | undefined,
  picture: string,
  language?: string,
  calendarName?: string,
  place?: string,
): string | undefined {
  if (value === undefined) return undefined;
  const calendar = calendarName ? calendarNamed(calendarName, statics) : "AD";
  const subject: Subject = {
    ...(place ? fieldsAt(place, value) : fieldsOf(value)),
    language: language && isKnownLocale(language) ? language : DEFAULT_LANGUAGE,
    calendar: calendar === "ISO" ? "ISO" : "AD",
  };
  // The result must say so when it is not in the calendar or language that was asked for.
  let text = calendar === subject.calendar ? "" : `[Calendar: ${subject.calendar}]`;
  if (language && language !== subject.language) text += `[Language: ${subject.language}]`;
  for (const piece of parseDatePicture(picture)) {
    if (typeof piece !== "string" && LACKING[value.type.name]?.includes(piece.component)) {
      fail(
        "FOFD1350",
        `the picture "${picture}" asks for [${piece.component}], which an xs:${value.type.name} does not have`,
      );
    }
    text += typeof piece === "string" ? piece : writeComponent(subject, piece);
  }
  return text;
}

/** Undefined for one in a namespace. */
function calendarNamed(name: string, { namespaces }: StaticContext): string | undefined {
  const { uri, local } = resolveName(name, namespaces, "FOFD1340");
  if (uri !== "") return undefined;
  return CALENDARS.includes(local) ? local : fail("FOFD1340", `"${name}" is not a calendar. Use AD or ISO.`);
}

type Fields = Omit<Subject, "language" | "calendar">;

function fieldsOf({ year, month, day, hour, minute, second, timezone }: DateTimeValue): Fields {
  const [seconds, fraction = ""] = second.toFixed().split(".");
  const wall = wallDate(year % CYCLE, month, day, (hour * 60 + minute) * MINUTE + Number(seconds) * 1000);
  return { wall, year, fraction, zone: timezone === undefined ? undefined : { offset: timezone } };
}

/** As the clocks of the place show the value, if it has a timezone and the place is known. */
function fieldsAt(place: string, value: DateTimeValue): Fields {
  if (value.timezone === undefined) return fieldsOf(value);
  const seconds = value.instant;
  const zone = zoneAt(place, new Date(seconds.toNumber() * 1000));
  if (!zone) return fieldsOf(value);
  return { ...fieldsOf(fromLocalSeconds(xs.dateTime, seconds.plus(zone.offset * 60), zone.offset)), zone };
}
