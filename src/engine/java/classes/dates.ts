// java.util.Date, TimeZone, Calendar and GregorianCalendar.
import { ISO_WEEKS, JAVA_CALENDAR, MINUTE } from "../../text/calendar.js";
import { dateLocale } from "../../text/date-locale.js";
import { patternOfStyle } from "../../text/date-styles.js";
import { CALENDAR_FIELDS, type CalendarField, JavaCalendar } from "../../text/java-calendar.js";
import { formatJavaDate, PLAIN_DATE } from "../../text/java-date-format.js";
import {
  hasSummerTime,
  offsetAt,
  standardOffset,
  summerShift,
  type Zone,
  zoneId,
  zoneName,
} from "../../text/java-zones.js";
import { DEFAULT_LOCALE, intlTag, type Locale } from "../../text/locale.js";
import { defineClass, type JavaClass, type JavaEnvironment, JavaObject, raise } from "../definition.js";
import { longHash } from "../objects.js";
import { withOptionalLocale } from "./locales.js";

export const DATE = "java.util.Date";
export const TIME_ZONE = "java.util.TimeZone";
const CALENDAR = "java.util.Calendar";
const GREGORIAN_CALENDAR = "java.util.GregorianCalendar";

interface Instant {
  time: number;
}

export type DateObject = JavaObject<Instant>;
export type ZoneObject = JavaObject<string>;

export const dateObject = (time: number): DateObject => new JavaObject(DATE, { time });
/** As in Java, a zone that is not known is GMT. */
export const zoneObject = (zone: Zone): ZoneObject => new JavaObject(TIME_ZONE, zoneId(zone) ?? "GMT");

/** How dates compare with each other, and calendars. `type` is what before() and after() take. */
function comparisons(type: string, className: string) {
  const timeOf = (other: unknown) => (other instanceof JavaObject ? (other.state?.time ?? Number.NaN) : Number.NaN);
  return {
    [`boolean before(${type})`]: ({ time }: Instant, other: unknown) => time < timeOf(other),
    [`boolean after(${type})`]: ({ time }: Instant, other: unknown) => time > timeOf(other),
    [`int compareTo(${className})`]: ({ time }: Instant, other: unknown) => Math.sign(time - timeOf(other)),
    "boolean equals(Object)": ({ time }: Instant, other: unknown) => time === timeOf(other),
    "int hashCode()": ({ time }: Instant) => longHash(BigInt(time)),
  };
}

/** The overloads that take a year, month and day, perhaps with hour and minute, perhaps with the second. */
function byFields<Run>(head: string, overload: (count: number) => Run): Record<string, Run> {
  return Object.fromEntries(
    [3, 5, 6].map((count) => [`${head}(${Array(count).fill("int").join(", ")})`, overload(count)]),
  );
}

function calendarAt(time: number, locale = DEFAULT_LOCALE, zone?: Zone): JavaCalendar {
  return new JavaCalendar(time, zone, dateLocale(intlTag(locale)).weeks);
}

function calendarOn(values: readonly number[]): JavaCalendar {
  const calendar = calendarAt(0);
  calendar.clear();
  calendar.setDate(values);
  return calendar;
}

/** Date counts its years from this. */
const BASE_YEAR = 1900;

function accessors(name: string, field: CalendarField, base = 0) {
  const calendarOf = ({ time }: Instant) => new JavaCalendar(time, undefined, ISO_WEEKS);
  return {
    [`int get${name}()`]: (self: Instant) => calendarOf(self).get(field) - base,
    [`void set${name}(int)`]: (self: Instant, value: number) => {
      const calendar = calendarOf(self);
      calendar.set(field, value + base);
      self.time = calendar.time;
    },
  };
}

const date = defineClass<Instant>({
  name: DATE,
  supertypes: ["java.lang.Comparable"],
  constructors: {
    "()": (environment: JavaEnvironment) => ({ time: environment.now() }),
    "(long)": (time) => ({ time }),
    ...byFields("", (count) => (year: number, ...rest: number[]) => ({
      time: calendarOn([year + BASE_YEAR, ...rest].slice(0, count)).time,
    })),
  },
  methods: {
    "long getTime()": ({ time }) => time,
    "void setTime(long)": (self, time) => (self.time = time),
    "Object clone()": ({ time }) => dateObject(time),
    "String toString()": ({ time }) => formatJavaDate(time, PLAIN_DATE, { locale: "en" }),
    "String toGMTString()": ({ time }) => formatJavaDate(time, "d MMM y HH:mm:ss z", { locale: "en", timeZone: 0 }),
    "String toLocaleString()": ({ time }) =>
      formatJavaDate(time, patternOfStyle("date-time", "medium", "en"), { locale: "en" }),
    "int getDay()": ({ time }) => calendarAt(time).get("DAY_OF_WEEK") - 1,
    "int getTimezoneOffset()": ({ time }) => 0 - offsetAt(time),
    ...accessors("Year", "YEAR", BASE_YEAR),
    ...accessors("Month", "MONTH"),
    ...accessors("Date", "DATE"),
    ...accessors("Hours", "HOUR_OF_DAY"),
    ...accessors("Minutes", "MINUTE"),
    ...accessors("Seconds", "SECOND"),
    ...comparisons(DATE, DATE),
  },
});

function displayName(locale: Locale, id: string, isSummer: boolean, style: number): string {
  return (
    zoneName(id, isSummer, intlTag(locale), style === 0 ? "short" : "long") ?? zoneObject(standardOffset(id)).state
  );
}

const timeZone = defineClass<string>({
  name: TIME_ZONE,
  fields: { "int SHORT": 0, "int LONG": 1 },
  statics: {
    [`${TIME_ZONE} getTimeZone(String)`]: (id) => zoneObject(id),
    [`${TIME_ZONE} getDefault()`]: () => zoneObject(undefined),
  },
  methods: {
    "String getID()": (id) => id,
    "int getRawOffset()": (id) => standardOffset(id) * MINUTE,
    "int getOffset(long)": (id, time) => offsetAt(time, id) * MINUTE,
    "int getDSTSavings()": (id) => (hasSummerTime(id) ? 60 * MINUTE : 0),
    "boolean useDaylightTime()": (id) => hasSummerTime(id),
    [`boolean inDaylightTime(${DATE})`]: (id: string, { state }: DateObject) => summerShift(state.time, id) > 0,
    "boolean equals(Object)": (id, other) => other?.className === TIME_ZONE && other.state === id,
    ...withOptionalLocale("String getDisplayName()", (locale, id: string) => displayName(locale, id, false, 1), 1),
    ...withOptionalLocale("String getDisplayName(boolean, int)", displayName, 1),
  },
});

const numbered = (names: readonly string[], first = 0) => names.map((name, index) => [`int ${name}`, first + index]);
const MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER".split(" ");
const WEEKDAYS = "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY".split(" ");

const fieldNumbered = (number: number): CalendarField =>
  CALENDAR_FIELDS[number] ?? raise("IllegalArgumentException", `no field of a calendar has the number ${number}`);

/** The overloads that start a calendar at the present time. */
function startingNow(head: string) {
  const start = (locale: Locale, zone: Zone, environment: JavaEnvironment) =>
    new JavaObject(GREGORIAN_CALENDAR, calendarAt(environment.now(), locale, zone));
  return {
    ...withOptionalLocale(`${head}()`, (locale, environment: JavaEnvironment) => start(locale, undefined, environment)),
    ...withOptionalLocale(`${head}(${TIME_ZONE})`, (locale, zone: ZoneObject, environment: JavaEnvironment) =>
      start(locale, zone.state, environment),
    ),
  };
}

const calendar = defineClass<JavaCalendar>({
  name: CALENDAR,
  supertypes: ["java.lang.Comparable"],
  fields: Object.fromEntries([
    ...numbered(CALENDAR_FIELDS),
    ...numbered(["DAY_OF_MONTH"], CALENDAR_FIELDS.indexOf("DATE")),
    ...numbered(MONTHS),
    ...numbered(WEEKDAYS, 1),
    ...numbered(["AM", "PM"]),
  ]),
  statics: startingNow(`${CALENDAR} getInstance`),
  methods: {
    "int get(int)": (self, field) => self.get(fieldNumbered(field)),
    "void set(int, int)": (self, field, value) => self.set(fieldNumbered(field), value),
    ...byFields(
      "void set",
      (count) =>
        (self: JavaCalendar, ...values: number[]) =>
          self.setDate(values.slice(0, count)),
    ),
    "void add(int, int)": (self, field, amount) => self.add(fieldNumbered(field), amount),
    "void roll(int, int)": (self, field, amount) => self.roll(fieldNumbered(field), amount),
    "void roll(int, boolean)": (self, field, isUp) => self.roll(fieldNumbered(field), isUp ? 1 : -1),
    "void clear()": (self) => self.clear(),
    "void clear(int)": (self, field) => self.set(fieldNumbered(field), calendarOn([]).get(fieldNumbered(field))),
    "int getActualMinimum(int)": (self, field) => self.minimum(fieldNumbered(field)),
    "int getActualMaximum(int)": (self, field) => self.maximum(fieldNumbered(field)),
    [`${DATE} getTime()`]: ({ time }: JavaCalendar) => dateObject(time),
    [`void setTime(${DATE})`]: (self: JavaCalendar, { state }: DateObject) => (self.time = state.time),
    "long getTimeInMillis()": ({ time }) => time,
    "void setTimeInMillis(long)": (self, time) => (self.time = time),
    [`${TIME_ZONE} getTimeZone()`]: ({ zone }: JavaCalendar) => zoneObject(zone),
    [`void setTimeZone(${TIME_ZONE})`]: (self: JavaCalendar, zone: ZoneObject) => (self.zone = zone.state),
    "int getFirstDayOfWeek()": ({ weeks }) => (weeks.firstDay % 7) + 1,
    "void setFirstDayOfWeek(int)": (self, day) => (self.weeks = { ...self.weeks, firstDay: day - 1 || 7 }),
    "int getMinimalDaysInFirstWeek()": ({ weeks }) => weeks.minimalDays,
    "void setMinimalDaysInFirstWeek(int)": (self, minimalDays) => (self.weeks = { ...self.weeks, minimalDays }),
    "Object clone()": ({ time, zone, weeks }) =>
      new JavaObject(GREGORIAN_CALENDAR, new JavaCalendar(time, zone, weeks)),
    ...comparisons("Object", CALENDAR),
  },
});

const gregorianCalendar = defineClass<JavaCalendar>({
  name: GREGORIAN_CALENDAR,
  supertypes: [CALENDAR],
  fields: Object.fromEntries(numbered(["BC", "AD"])),
  constructors: {
    ...startingNow(""),
    ...byFields(
      "",
      (count) =>
        (...values: number[]) =>
          calendarOn(values.slice(0, count)),
    ),
  },
  methods: {
    "boolean isLeapYear(int)": (_self, year) => JAVA_CALENDAR.dayOf(JAVA_CALENDAR.wall(year, 2, 29)).day === 29,
  },
});

export const dateClasses: JavaClass[] = [date, timeZone, calendar, gregorianCalendar];
