import { XALAN } from "../../../engine/dialect.js";
import { patternOfStyle } from "../../../engine/text/date-styles.js";
import { formatJavaDate } from "../../../engine/text/java-date-format.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "../../../engine/xpath/format/number.js";
import { intlTag, type Locale, parseLocale } from "../../../engine/text/locale.js";
import { numberLocale } from "../../../engine/text/number-locale.js";
import type { Instruction } from "./instruction.js";
import { isNull, numberOf, reject, timeOf } from "./values.js";

const STYLES = ["default", "short", "medium", "long", "full"] as const;

/** The first of `allowed` is the default. */
function choice<Word extends string>(instruction: Instruction, name: string, allowed: readonly Word[]): Word {
  const word = instruction.option(name)?.toLowerCase() ?? allowed[0];
  return allowed.find((each) => each === word) ?? reject(`${name} is "${word}"; use one of ${allowed.join(", ")}.`);
}

function localeOf(instruction: Instruction): Locale {
  return parseLocale(instruction.option("locale"));
}

function currencyOf(instruction: Instruction): string {
  return instruction.option("currencyCode") ?? numberLocale(localeOf(instruction)).currency.code;
}

/** A code goes before a symbol. */
function symbolOf(instruction: Instruction): string {
  const options = { style: "currency", currency: currencyOf(instruction) } as const;
  const parts = new Intl.NumberFormat(intlTag(localeOf(instruction)), options).formatToParts(0);
  const own = instruction.has("currencyCode") ? undefined : instruction.option("currencySymbol");
  return own ?? parts.find((part) => part.type === "currency")?.value ?? "";
}

/** As in Java, the attributes for digits and grouping beat the pattern. */
function withDigitAttributes(pattern: string, instruction: Instruction): string {
  const zerosIn = (digits: string) => digits.replace(/[^0]/g, "").length;
  return pattern.replace(
    /'[^']*'|([#0][#0,]*|(?=\.[#0]))(?:\.([#0]*))?(E0+)?/g,
    (all, whole?: string, fraction = "", exponent = "") => {
      if (whole === undefined || exponent) return all;
      const most = instruction.integer("maxFractionDigits");
      const least = Math.min(instruction.integer("minFractionDigits") ?? zerosIn(fraction), most ?? Infinity);
      const decimals = "0".repeat(least).padEnd(most ?? fraction.length, "#");
      const group = instruction.option("isGroupingUsed") === "false" ? 0 : (/,([#0]+)$/.exec(whole)?.[1].length ?? 0);
      const digits = "0"
        .repeat(instruction.integer("minIntegerDigits") ?? zerosIn(whole))
        .padStart(whole ? group + 1 : 0, "#");
      return (group ? `${digits.slice(0, -group)},${digits.slice(-group)}` : digits) + (decimals && `.${decimals}`);
    },
  );
}

/** Drops the leading digits beyond maxIntegerDigits. */
function withinIntegerDigits(instruction: Instruction, number: number, isPercent: boolean): number {
  const digits = instruction.integer("maxIntegerDigits");
  return digits === undefined ? number : number % 10 ** (digits - (isPercent ? 2 : 0));
}

function formatByPattern(instruction: Instruction, number: number, pattern: string): string {
  const { decimalSeparator, groupingSeparator } = numberLocale(localeOf(instruction));
  // A pattern is written with English signs, whatever the locale.
  return formatNumber(number, pattern.replaceAll("¤", "'¤'"), DEFAULT_DECIMAL_FORMAT, XALAN)
    .replace(/(?<=\d),(?=\d)|\.(?=\d)/g, (sign) => (sign === "," ? groupingSeparator : decimalSeparator))
    .replace(/¤/g, () => symbolOf(instruction));
}

export function numberText(instruction: Instruction): string {
  const value = instruction.shown("value");
  if (isNull(value)) return "";
  const pattern = instruction.option("pattern");
  if (pattern !== undefined) {
    const number = withinIntegerDigits(instruction, numberOf(value), pattern.includes("%"));
    return formatByPattern(instruction, number, withDigitAttributes(pattern, instruction));
  }
  const locale = intlTag(localeOf(instruction));
  const type = choice(instruction, "type", ["number", "currency", "percent"]);
  const format = new Intl.NumberFormat(locale, {
    style: type === "number" ? "decimal" : type,
    currency: type === "currency" ? currencyOf(instruction) : undefined,
    useGrouping: instruction.option("isGroupingUsed") !== "false",
    minimumIntegerDigits: instruction.integer("minIntegerDigits") || undefined,
    minimumFractionDigits: instruction.integer("minFractionDigits"),
    maximumFractionDigits: instruction.integer("maxFractionDigits"),
    roundingMode: "halfEven",
  });
  const parts = format.formatToParts(withinIntegerDigits(instruction, numberOf(value), type === "percent"));
  return parts.map((part) => (part.type === "currency" ? symbolOf(instruction) : part.value)).join("");
}

export function dateText(instruction: Instruction): string {
  const value = instruction.shown("value");
  if (isNull(value)) return "";
  const locale = intlTag(localeOf(instruction));
  const timeZone = instruction.option("timeZone");
  const pattern = instruction.option("pattern");
  if (pattern !== undefined) return formatJavaDate(timeOf(value), pattern, { locale, timeZone });
  const type = choice(instruction, "type", ["date", "time", "both"]);
  const style = (name: string) => {
    const word = choice(instruction, name, STYLES);
    return word === "default" ? "medium" : word;
  };
  const parts = type === "both" ? (["date", "time"] as const) : [type];
  const patterns = parts.map((part) => patternOfStyle(part, style(`${part}Style`), locale));
  return formatJavaDate(timeOf(value), patterns.join(" "), { locale, timeZone });
}
