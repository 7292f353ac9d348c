import { formatJavaDate } from "../../../text/java-date-format.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "../../../xslt/format/number.js";
import type { Instruction } from "./instruction.js";
import { isNull, numberOf, reject, timeOf } from "./values.js";

const STYLES = ["default", "short", "medium", "long", "full"] as const;

/** The first of `allowed` is the default. */
function choice<Word extends string>(instruction: Instruction, name: string, allowed: readonly Word[]): Word {
  const word = instruction.option(name)?.toLowerCase() ?? allowed[0];
  return allowed.find((each) => each === word) ?? reject(`${name} is "${word}"; use one of ${allowed.join(", ")}.`);
}

function localeOf(instruction: Instruction): string | undefined {
  return instruction.option("locale")?.replaceAll("_", "-");
}

function currencyOf(instruction: Instruction, locale: string | undefined): string {
  const currency = instruction.option("currencyCode") ?? (instruction.has("currencySymbol") ? "XXX" : undefined);
  if (currency !== undefined) return currency;
  const { region } = new Intl.Locale(new Intl.NumberFormat(locale).resolvedOptions().locale).maximize();
  return region === "US" ? "USD" : reject("a currency needs currencyCode or currencySymbol in this locale.");
}

function formatByPattern(instruction: Instruction, number: number, pattern: string): string {
  const locale = localeOf(instruction);
  const parts = new Intl.NumberFormat(locale).formatToParts(1234567.5);
  const sign = (type: string) => parts.find((part) => part.type === type)?.value ?? "";
  // A pattern is written with English signs, whatever the locale.
  const text = formatNumber(number, pattern.replaceAll("¤", "'¤'"), DEFAULT_DECIMAL_FORMAT, "1.0");
  return text
    .replace(/(?<=\d),(?=\d)|\.(?=\d)/g, (found) => sign(found === "," ? "group" : "decimal"))
    .replace(/¤/g, () => symbolOf(instruction, locale));
}

function symbolOf(instruction: Instruction, locale: string | undefined): string {
  const format = new Intl.NumberFormat(locale, { style: "currency", currency: currencyOf(instruction, locale) });
  const own = instruction.has("currencyCode") ? undefined : instruction.option("currencySymbol");
  return own ?? format.formatToParts(0).find((part) => part.type === "currency")?.value ?? "";
}

export function numberText(instruction: Instruction): string {
  const value = instruction.shown("value");
  if (isNull(value)) return "";
  const pattern = instruction.option("pattern");
  if (pattern !== undefined) return formatByPattern(instruction, numberOf(value), pattern);
  const locale = localeOf(instruction);
  const type = choice(instruction, "type", ["number", "currency", "percent"]);
  const integerDigits = instruction.integer("maxIntegerDigits");
  const limit = integerDigits === undefined ? Infinity : 10 ** (integerDigits - (type === "percent" ? 2 : 0));
  const format = new Intl.NumberFormat(locale, {
    style: type === "number" ? "decimal" : type,
    currency: type === "currency" ? currencyOf(instruction, locale) : undefined,
    useGrouping: instruction.option("isGroupingUsed") !== "false",
    minimumIntegerDigits: instruction.integer("minIntegerDigits") || undefined,
    minimumFractionDigits: instruction.integer("minFractionDigits"),
    maximumFractionDigits: instruction.integer("maxFractionDigits"),
    roundingMode: "halfEven",
  });
  const parts = format.formatToParts(numberOf(value) % limit);
  return parts.map((part) => (part.type === "currency" ? symbolOf(instruction, locale) : part.value)).join("");
}

export function dateText(instruction: Instruction): string {
  const value = instruction.shown("value");
  if (isNull(value)) return "";
  const locale = localeOf(instruction);
  const timeZone = instruction.option("timeZone");
  const pattern = instruction.option("pattern");
  if (pattern !== undefined) return formatJavaDate(timeOf(value), pattern, { locale, timeZone });
  const type = choice(instruction, "type", ["date", "time", "both"]);
  const style = (name: string) => {
    const word = choice(instruction, name, STYLES);
    return word === "default" ? "medium" : word;
  };
  const dateStyle = type === "time" ? undefined : style("dateStyle");
  const timeStyle = type === "date" ? undefined : style("timeStyle");
  return new Intl.DateTimeFormat(locale, { dateStyle, timeStyle, timeZone }).format(timeOf(value));
}
