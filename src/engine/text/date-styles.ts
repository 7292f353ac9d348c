// The patterns behind java.text.DateFormat's four styles.
import { LRUCache } from "lru-cache";

export type DateType = "date" | "time" | "date-time";

/** In the order of Java's constants. */
export const STYLES = ["full", "long", "medium", "short"] as const;
type Style = (typeof STYLES)[number];

/** Each field has one digit, so that padding shows. */
const SAMPLE = new Date("2033-02-03T04:05:06Z");

const patterns = new LRUCache<string, string>({ max: 200 });

/** Intl does not tell its patterns, so they are read back from a date that it has written. */
export function patternOfStyle(type: DateType, style: Style, tag: string): string {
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
