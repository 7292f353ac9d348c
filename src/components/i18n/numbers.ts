import type { Decimal } from "decimal.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { didYouMean } from "../../base/suggest.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { JavaDecimalFormat, MOST_DECIMALS, symbolsOf } from "../../engine/xpath/format/java-decimal-format.js";
import { type Locale, parseLocale } from "../../engine/text/locale.js";
import { type NumberLocale, type NumberStyle, numberLocale } from "../../engine/text/number-locale.js";

/** The `int-` types take an amount in the currency's smallest unit. */
const STYLES = new Map<string, NumberStyle>([
  ["number", "decimal"],
  ["percent", "percent"],
  ["currency", "currency"],
  ["int-currency", "currency"],
  ["currency-no-unit", "decimal"],
  ["int-currency-no-unit", "decimal"],
]);

/** Reads `value` by the element's src-pattern and src-locale, and writes it as its other attributes say. */
export function formatLocalNumber(value: string, type: string, element: XmlNode, locale: Locale): string {
  const localeIn = (attribute: string): NumberLocale => numberLocale(parseLocale(element.attribute(attribute), locale));
  const source = localeIn("src-locale");
  // As in Cocoon, `locale` gives the separators alone. The rest comes from `currency`, or else from the page's locale.
  const { decimalSeparator, groupingSeparator } = localeIn("locale");
  const target = localeIn("currency");
  try {
    const style = STYLES.get(type);
    if (!style) throw new Error(`there is no type "${type}".${didYouMean(type, [...STYLES.keys()])}`);
    const number = readNumber(value, element.attribute("src-pattern"), source);
    const amount = type.startsWith("int-") ? number.dividedBy(10 ** target.currency.decimals) : number;
    const pattern =
      element.attribute("pattern") ??
      target.frames[style].replaceAll("n", digitsFor(type, value, element, source, target));
    const format = new JavaDecimalFormat(pattern, { ...symbolsOf(target), decimalSeparator, groupingSeparator });
    // Java rounds a double, unless that would lose digits.
    return format.format(amount.equals(amount.toNumber()) ? amount.toNumber() : amount);
  } catch (error) {
    throw new ImagoError("IMAGO_COMPONENT", `in <${element.name.lexical}>, ${messageOf(error)}`, element.location);
  }
}

/** The digits of a pattern. A plain number keeps as many as it was written with. */
function digitsFor(type: string, value: string, element: XmlNode, source: NumberLocale, target: NumberLocale): string {
  const asked = /^\d+$/.exec(element.attribute("fraction-digits") ?? "")?.[0];
  const zeros = (count: number): string => "0".repeat(Math.min(count, MOST_DECIMALS));
  if (type !== "number") {
    const decimals = zeros(Number(asked ?? (type === "percent" ? 0 : target.currency.decimals)));
    return decimals ? `#,##0.${decimals}` : "#,##0";
  }
  const [whole, fraction = ""] = value.split(source.decimalSeparator);
  const integer = zeros(whole.match(/\d/g)?.length ?? 0).padStart(4, "#");
  const decimals = asked === undefined ? zeros(fraction.length).padEnd(MOST_DECIMALS, "#") : zeros(Number(asked));
  return `${integer.slice(0, -3)},${integer.slice(-3)}${decimals && `.${decimals}`}`;
}

function readNumber(text: string, pattern: string | undefined, source: NumberLocale): Decimal {
  const format = new JavaDecimalFormat(pattern ?? "#,##0", symbolsOf(source));
  // A pattern without groups still reads them, so that an amount is not cut short.
  format.settings.isGrouped = true;
  const parsed = format.parse(text);
  if (parsed) return parsed.value;
  throw new Error(`"${text}" is not a number. Say how it is written with src-pattern or src-locale.`);
}
