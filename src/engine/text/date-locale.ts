import { LRUCache } from "lru-cache";
import { ISO_WEEKS, type WeekRule, wallDate } from "./calendar.js";

export interface Names {
  readonly long: readonly string[];
  readonly short: readonly string[];
}

/** What a language calls the parts of a date. */
export interface DateLocale {
  /** As they are written beside a day, from January. */
  readonly months: Names;
  /** As they are written alone, which differs in Slavic languages. */
  readonly monthsAlone: Names;
  /** From Monday. */
  readonly weekdays: Names;
  /** BC, then AD. */
  readonly eras: Names;
  /** AM, then PM. */
  readonly halves: Names;
  readonly weeks: WeekRule;
}

/** TypeScript's library lacks these. Node has the property in older releases, and the method in newer. */
interface LocaleWithWeeks extends Intl.Locale {
  readonly weekInfo?: Partial<WeekRule>;
  getWeekInfo?(): Partial<WeekRule>;
}

/** The regions where a year's first week has at least four days, by CLDR. Intl no longer tells that in Node 24. */
const FOUR_DAY_REGIONS =
  `AD AT AX BE BG CH CZ DE DK EE ES FI FJ FO FR GB GF GG GI GP GR HU IE IM IS IT JE LI LT LU MC MQ
  NL NO PL PT RE RU SE SJ SK SM VA`.split(/\s+/);

const MONTHS = Array.from({ length: 12 }, (_, index) => wallDate(2001, index + 1, 1));
const WEEKDAYS = Array.from({ length: 7 }, (_, index) => wallDate(2001, 1, index + 1));
const ERAS = [wallDate(-1, 1, 1), wallDate(2001, 1, 1)];
const HALVES = [new Date("2001-01-01T09:00Z"), new Date("2001-01-01T15:00Z")];

const locales = new LRUCache<string, DateLocale>({ max: 100 });

export function isKnownLocale(tag: string): boolean {
  if (locales.has(tag)) return true;
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(tag).length > 0;
  } catch {
    return false; // It is not even a well-formed tag.
  }
}

/** Without a tag, the machine's locale. A tag must be one that `isKnownLocale`. */
export function dateLocale(tag = ""): DateLocale {
  let locale = locales.get(tag);
  if (!locale) locales.set(tag, (locale = readLocale(tag || machineTag())));
  return locale;
}

/** Where Java 8's short months are three letters and no full stop, as `Sep` is for CLDR's `Sept.`. */
const THREE_LETTER_MONTHS = /^(?:de|es|nl|pt|sv|n[bo]|ro|ru|id)\b/;
/** Where its short weekdays have no full stop, and where they have only two letters. */
const BARE_WEEKDAYS = /^(?:de|es|nl|pt)\b/;
const TWO_LETTER_WEEKDAYS = /^(?:sv|da|n[bo])\b/;
/** Where it has no words of the language's own for the halves of the day. */
const ENGLISH_HALVES = /^(?:de|fr|es|it|nl|pt|da|n[bo]|pl|ru|ro|ca|he|id)\b/;

const javaLocales = new WeakMap<DateLocale, DateLocale>();

/** The names as Java 8 has them. Those of English are the same in every country. */
export function javaDateLocale(tag = ""): DateLocale {
  const modern = dateLocale(tag);
  let locale = javaLocales.get(modern);
  if (!locale) javaLocales.set(modern, (locale = inJavaForms(modern, tag || machineTag())));
  return locale;
}

function inJavaForms(modern: DateLocale, tag: string): DateLocale {
  if (/^en\b/.test(tag)) return { ...dateLocale("en"), weeks: modern.weeks };
  const cut = (names: Names, languages: RegExp, length = 3): Names =>
    languages.test(tag)
      ? { ...names, short: names.short.map((name) => name.replace(".", "").slice(0, length)) }
      : names;
  return {
    ...modern,
    months: cut(modern.months, THREE_LETTER_MONTHS),
    monthsAlone: cut(modern.monthsAlone, THREE_LETTER_MONTHS),
    weekdays: cut(cut(modern.weekdays, BARE_WEEKDAYS), TWO_LETTER_WEEKDAYS, 2),
    halves: ENGLISH_HALVES.test(tag) ? dateLocale("en").halves : modern.halves,
  };
}

function machineTag(): string {
  return new Intl.DateTimeFormat().resolvedOptions().locale;
}

function readLocale(tag: string): DateLocale {
  const names = (dates: Date[], type: string, options: (width: keyof Names) => Intl.DateTimeFormatOptions): Names => {
    const [long, short] = (["long", "short"] as const).map((width) => {
      const format = new Intl.DateTimeFormat(tag, { ...options(width), calendar: "gregory", timeZone: "UTC" });
      return dates.map((date) => nameIn(format.formatToParts(date), type));
    });
    return { long, short };
  };
  const locale: LocaleWithWeeks = new Intl.Locale(tag);
  return {
    months: names(MONTHS, "month", (month) => ({ month, day: "numeric" })),
    monthsAlone: names(MONTHS, "month", (month) => ({ month })),
    weekdays: names(WEEKDAYS, "weekday", (weekday) => ({ weekday, month: "long", day: "numeric" })),
    eras: names(ERAS, "era", () => ({ era: "short" })),
    halves: names(HALVES, "dayPeriod", () => ({ hour: "numeric", hour12: true })),
    weeks: {
      firstDay: (locale.getWeekInfo?.() ?? locale.weekInfo)?.firstDay ?? ISO_WEEKS.firstDay,
      minimalDays: FOUR_DAY_REGIONS.includes(locale.maximize().region ?? "") ? 4 : 1,
    },
  };
}

/** Where a month is a number and a sign, as 3月 is, Intl gives the sign as the next part. */
function nameIn(parts: Intl.DateTimeFormatPart[], type: string): string {
  const at = parts.findIndex((part) => part.type === type);
  const { value } = parts[at];
  return /^\d+$/.test(value) ? value + (/^\p{L}*/u.exec(parts[at + 1]?.value ?? "")?.[0] ?? "") : value;
}
