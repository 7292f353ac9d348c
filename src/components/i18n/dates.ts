import { LRUCache } from "lru-cache";
import { ImagoError } from "../../base/errors.js";
import { MINUTE } from "../../engine/text/calendar.js";
import { dateLocale } from "../../engine/text/date-locale.js";
import { DateFormatError, formatJavaDate, offsetAt } from "../../engine/text/java-date-format.js";
import { parseJavaDate } from "../../engine/text/java-date-parse.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { intlTag, type Locale, parseLocale } from "./locale.js";

type DateType = "date" | "time" | "date-time";

const STYLES = ["short", "medium", "long", "full"] as const;
type Style = (typeof STYLES)[number];

export function isDateType(type: string): type is DateType {
  return type === "date" || type === "time" || type === "date-time";
}

/** Reads `value` by the element's src-pattern and src-locale, and writes it by its pattern and locale. */
export function formatDate(value: string | undefined, type: DateType, element: XmlNode, locale: Locale): string {
  const notation = (prefix: string): [pattern: string, tag: string] => {
    const tag = intlTag(parseLocale(element.attribute(`${prefix}locale`), locale));
    const pattern = element.attribute(`${prefix}pattern`) ?? "medium";
    const style = STYLES.find((each) => each === pattern.toLowerCase());
    return [style ? patternOfStyle(type, style, tag) : pattern, tag];
  };
  try {
    const time = value === undefined ? Date.now() : readTime(value, ...notation("src-"));
    const [pattern, tag] = notation("");
    return formatJavaDate(time, pattern, { locale: tag });
  } catch (error) {
    if (!(error instanceof DateFormatError)) throw error;
    throw new ImagoError("IMAGO_COMPONENT", `in <${element.name.lexical}>, ${error.message}.`, element.location);
  }
}

function readTime(value: string, pattern: string, tag: string): number {
  const parsed = parseJavaDate(value, pattern, dateLocale(tag), () => new Date().getFullYear());
  const wall = parsed?.wall.getTime() ?? Number.NaN;
  if (Number.isNaN(wall)) {
    throw new DateFormatError(`"${value}" does not fit the pattern "${pattern}"; give its own as src-pattern`);
  }
  // The zone's offset depends on the time that is sought, so the first guess is corrected once.
  return wall - (parsed?.offset ?? offsetAt(wall - offsetAt(wall) * MINUTE)) * MINUTE;
}

/** Each field has one digit, so that padding shows. */
const SAMPLE = new Date("2033-02-03T04:05:06Z");

const patterns = new LRUCache<string, string>({ max: 200 });

/** Intl does not tell its patterns, so they are read back from a date that it has written. */
function patternOfStyle(type: DateType, style: Style, tag: string): string {
  // Java 8 joins the two with a space, where Intl has a comma or a word.
  if (type === "date-time") return `${patternOfStyle("date", style, tag)} ${patternOfStyle("time", style, tag)}`;
  const key = `${type} ${style} ${tag}`;
  let pattern = patterns.get(key);
  if (pattern !== undefined) return pattern;
  const parts = new Intl.DateTimeFormat(tag, {
    [type === "date" ? "dateStyle" : "timeStyle"]: style,
    calendar: "gregory",
    numberingSystem: "latn",
    timeZone: "UTC",
  }).formatToParts(SAMPLE);
  const hasHalves = parts.some((part) => part.type === "dayPeriod");
  pattern = parts.map((part) => lettersFor(part, style, hasHalves)).join("");
  patterns.set(key, pattern);
  return pattern;
}

function lettersFor({ type, value }: Intl.DateTimeFormatPart, style: Style, hasHalves: boolean): string {
  switch (type) {
    case "era":
      return "G";
    case "year":
      return value.length === 2 ? "yy" : "y";
    case "month":
      if (/^\d+$/.test(value)) return "M".repeat(value.length);
      return style === "long" || style === "full" ? "MMMM" : "MMM";
    case "day":
      return "d".repeat(value.length);
    case "weekday":
      return "EEEE";
    case "dayPeriod":
      return "a";
    case "hour":
      return (hasHalves ? "h" : "H").repeat(value.length);
    case "minute":
      return "m".repeat(value.length);
    case "second":
      return "s".repeat(value.length);
    case "timeZoneName":
      return "z";
    default:
      // Sources have a plain space before AM and PM, where newer locale data has a narrow one.
      return `'${value.replaceAll("'", "''").replaceAll("\u202f", " ")}'`;
  }
}
