import { patternOfStyle } from "../../../engine/text/date-styles.js";
import { formatJavaDate } from "../../../engine/text/java-date-format.js";
import { JavaDecimalFormat, symbolsOf } from "../../../engine/xpath/format/java-decimal-format.js";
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

/** As in Java, the attributes for digits and grouping beat the pattern, and a currency's code beats a symbol. */
function numberFormatOf(instruction: Instruction): JavaDecimalFormat {
  const code = instruction.option("currencyCode");
  const locale = numberLocale(localeOf(instruction), code);
  const pattern = instruction.option("pattern");
  const type = choice(instruction, "type", ["number", "currency", "percent"]);
  const format =
    pattern === undefined
      ? JavaDecimalFormat.ofStyle(type === "number" ? "decimal" : type, locale)
      : new JavaDecimalFormat(pattern, symbolsOf(locale));
  const { settings, symbols } = format;
  if (code === undefined) symbols.currencySymbol = instruction.option("currencySymbol") ?? symbols.currencySymbol;
  if (instruction.has("isGroupingUsed")) settings.isGrouped = instruction.option("isGroupingUsed") !== "false";
  for (const [range, name] of [
    [settings.integer, "Integer"],
    [settings.fraction, "Fraction"],
  ] as const) {
    range.least = instruction.integer(`min${name}Digits`) ?? range.least;
    range.most = instruction.integer(`max${name}Digits`) ?? range.most;
  }
  return format;
}

export function numberText(instruction: Instruction): string {
  const value = instruction.shown("value");
  return isNull(value) ? "" : numberFormatOf(instruction).format(numberOf(value));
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
