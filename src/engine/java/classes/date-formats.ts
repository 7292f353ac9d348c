// java.text.DateFormat, SimpleDateFormat and DateFormatSymbols.
import { type DateLocale, javaDateLocale } from "../../text/date-locale.js";
import { type DateType, patternOfStyle, STYLES } from "../../text/date-styles.js";
import { DateFormatError, formatJavaDate, parseDatePattern } from "../../text/java-date-format.js";
import { parseJavaDate } from "../../text/java-date-parse.js";
import type { Zone } from "../../text/java-zones.js";
import { DEFAULT_LOCALE, intlTag, type Locale } from "../../text/locale.js";
import { defineClass, type JavaClass, type JavaEnvironment, JavaObject, raise } from "../definition.js";
import { DATE, type DateObject, dateObject, TIME_ZONE, type ZoneObject, zoneObject } from "./dates.js";
import { withOptionalLocale } from "./locales.js";

const DATE_FORMAT = "java.text.DateFormat";
const SIMPLE_DATE_FORMAT = "java.text.SimpleDateFormat";
const SYMBOLS = "java.text.DateFormatSymbols";
export const POSITION = "java.text.ParsePosition";

interface DateFormat {
  pattern: string;
  readonly locale: string;
  timeZone: Zone;
  isLenient: boolean;
}

export type PositionObject = JavaObject<{ index: number }>;

function checked(pattern: string): string {
  try {
    parseDatePattern(pattern);
    return pattern;
  } catch (error) {
    if (error instanceof DateFormatError) raise("IllegalArgumentException", error.message);
    throw error;
  }
}

export function dateFormatOf(locale: Locale, pattern: string): JavaObject<DateFormat> {
  const state = { pattern: checked(pattern), locale: intlTag(locale), timeZone: undefined, isLenient: true };
  return new JavaObject(SIMPLE_DATE_FORMAT, state);
}

const MEDIUM = STYLES.indexOf("medium");
const SHORT = STYLES.indexOf("short");

function ofStyles(locale: Locale, styles: Partial<Record<DateType, number>>): JavaObject<DateFormat> {
  const patterns = Object.entries(styles).map(([type, number]) => {
    const style = STYLES[number] ?? raise("IllegalArgumentException", `Illegal ${type} style ${number}`);
    return patternOfStyle(type as DateType, style, intlTag(locale));
  });
  return dateFormatOf(locale, patterns.join(" "));
}

/** `value` is a Date, or a number of milliseconds. */
export function formatDate(format: DateFormat, value: unknown): string {
  const state = value instanceof JavaObject ? value.state : value;
  const time = value instanceof JavaObject && value.className === DATE ? state.time : state;
  if (typeof time !== "number") raise("IllegalArgumentException", "Cannot format given Object as a Date");
  return formatJavaDate(Math.trunc(time) || 0, format.pattern, format);
}

function read(format: DateFormat, text: string, environment: JavaEnvironment) {
  const parsed = parseJavaDate(text, format.pattern, format, () => new Date(environment.now()).getFullYear());
  return format.isLenient || parsed?.isExact ? parsed : undefined;
}

function parse(format: DateFormat, text: string, environment: JavaEnvironment): DateObject {
  const parsed = read(format, text, environment) ?? raise("java.text.ParseException", `Unparseable date: "${text}"`);
  return dateObject(parsed.time);
}

function parseFrom(format: DateFormat, text: string, { state }: PositionObject, environment: JavaEnvironment) {
  const parsed = read(format, text.slice(state.index), environment);
  state.index += parsed?.length ?? 0;
  return parsed ? dateObject(parsed.time) : null;
}

const dateFormat = defineClass<DateFormat>({
  name: DATE_FORMAT,
  supertypes: ["java.text.Format"],
  fields: {
    ...Object.fromEntries(STYLES.map((name, index) => [`int ${name.toUpperCase()}`, index])),
    "int DEFAULT": MEDIUM,
  },
  statics: {
    [`${DATE_FORMAT} getInstance()`]: () => ofStyles(DEFAULT_LOCALE, { date: SHORT, time: SHORT }),
    [`${DATE_FORMAT} getDateInstance()`]: () => ofStyles(DEFAULT_LOCALE, { date: MEDIUM }),
    [`${DATE_FORMAT} getTimeInstance()`]: () => ofStyles(DEFAULT_LOCALE, { time: MEDIUM }),
    [`${DATE_FORMAT} getDateTimeInstance()`]: () => ofStyles(DEFAULT_LOCALE, { date: MEDIUM, time: MEDIUM }),
    ...withOptionalLocale(`${DATE_FORMAT} getDateInstance(int)`, (locale, date: number) => ofStyles(locale, { date })),
    ...withOptionalLocale(`${DATE_FORMAT} getTimeInstance(int)`, (locale, time: number) => ofStyles(locale, { time })),
    ...withOptionalLocale(`${DATE_FORMAT} getDateTimeInstance(int, int)`, (locale, date: number, time: number) =>
      ofStyles(locale, { date, time }),
    ),
  },
  methods: {
    [`String format(${DATE})`]: formatDate,
    "String format(Object)": formatDate,
    [`${DATE} parse(String)`]: parse,
    [`${DATE} parse(String, ${POSITION})`]: parseFrom,
    "Object parseObject(String)": parse,
    [`${TIME_ZONE} getTimeZone()`]: ({ timeZone }: DateFormat) => zoneObject(timeZone),
    [`void setTimeZone(${TIME_ZONE})`]: (self: DateFormat, zone: ZoneObject) => (self.timeZone = zone.state),
    "boolean isLenient()": ({ isLenient }) => isLenient,
    "void setLenient(boolean)": (self, isLenient) => (self.isLenient = isLenient),
  },
});

const simpleDateFormat = defineClass<DateFormat>({
  name: SIMPLE_DATE_FORMAT,
  supertypes: [DATE_FORMAT],
  constructors: {
    "()": () => ofStyles(DEFAULT_LOCALE, { date: SHORT, time: SHORT }),
    ...withOptionalLocale("(String)", dateFormatOf),
  },
  methods: {
    "void applyPattern(String)": (self, pattern) => (self.pattern = checked(pattern)),
    "String toPattern()": ({ pattern }) => pattern,
  },
});

const symbolsFor = (locale: Locale) => new JavaObject(SYMBOLS, javaDateLocale(intlTag(locale)));
/** Java's list has Sunday at 1. */
const fromSunday = (names: readonly string[]) => ["", names[6], ...names.slice(0, 6)];

const dateFormatSymbols = defineClass<DateLocale>({
  name: SYMBOLS,
  constructors: withOptionalLocale("()", symbolsFor),
  statics: withOptionalLocale(`${SYMBOLS} getInstance()`, symbolsFor),
  methods: {
    // Java leaves room for a thirteenth month.
    "String[] getMonths()": ({ months }) => [...months.long, ""],
    "String[] getShortMonths()": ({ months }) => [...months.short, ""],
    "String[] getWeekdays()": ({ weekdays }) => fromSunday(weekdays.long),
    "String[] getShortWeekdays()": ({ weekdays }) => fromSunday(weekdays.short),
    "String[] getAmPmStrings()": ({ halves }) => [...halves.short],
    "String[] getEras()": ({ eras }) => [...eras.short],
  },
});

const parsePosition = defineClass<PositionObject["state"]>({
  name: POSITION,
  constructors: { "(int)": (index) => ({ index }) },
  methods: {
    "int getIndex()": ({ index }) => index,
    "void setIndex(int)": (self, index) => (self.index = index),
  },
});

export const dateFormatClasses: JavaClass[] = [dateFormat, simpleDateFormat, dateFormatSymbols, parsePosition];
