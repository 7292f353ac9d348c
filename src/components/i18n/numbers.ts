import { Decimal } from "decimal.js";
import { XALAN } from "../../engine/dialect.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { didYouMean } from "../../base/suggest.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { parseJavaPicture } from "../../engine/xpath/format/java-number-picture.js";
import { DEFAULT_DECIMAL_FORMAT, type DecimalFormat, formatNumber } from "../../engine/xpath/format/number.js";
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

/** Stand-ins for the separators until the number is written: a locale's own may mean something in a pattern. */
const POINT = "\ue000";
const GROUP = "\ue001";
const SYMBOLS: DecimalFormat = {
  ...DEFAULT_DECIMAL_FORMAT,
  decimalSeparator: POINT,
  groupingSeparator: GROUP,
  infinity: "∞",
};

/** As many as Java writes of a double. */
const MOST_DECIMALS = 340;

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
    const amount = type.startsWith("int-") ? shifted(number, -target.currency.decimals) : number;
    const pattern =
      element.attribute("pattern") ??
      target.frames[style].replaceAll("n", digitsFor(type, value, element, source, target));
    return formatNumber(amount, pictureOf(pattern, target), SYMBOLS, XALAN)
      .replaceAll(POINT, decimalSeparator)
      .replaceAll(GROUP, groupingSeparator);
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

function pictureOf(pattern: string, { currency }: NumberLocale): string {
  const signs: Record<string, string | undefined> = {
    ".": POINT,
    ",": GROUP,
    "¤": currency.symbol,
    "¤¤": currency.code,
  };
  return pattern.replace(/'[^']*'|¤¤|./g, (token) => signs[token] ?? token);
}

/** Reads the start of `text` as java.text.DecimalFormat does. The result is a decimal in JavaScript's notation. */
function readNumber(text: string, pattern: string | undefined, source: NumberLocale): string {
  const { positive, negative } = parseJavaPicture(pictureOf(pattern ?? "#,##0", source), SYMBOLS);
  for (const layout of [negative, positive]) {
    if (!text.startsWith(layout.prefix)) continue;
    const rest = text.slice(layout.prefix.length);
    const digits = /^(?=[,.]*\d)[\d,]*(?:\.\d*)?(?:E-?\d{1,3})?/.exec(inPlainSigns(rest, source))?.[0];
    if (digits === undefined || !rest.startsWith(layout.suffix, digits.length)) continue;
    return shifted((layout === negative ? "-" : "") + digits.replaceAll(",", ""), -layout.scale);
  }
  throw new Error(`"${text}" is not a number. Say how it is written with src-pattern or src-locale.`);
}

/** Keeps the length. A point or comma that means nothing in the locale becomes a sign that ends the number. */
function inPlainSigns(text: string, { decimalSeparator, groupingSeparator }: NumberLocale): string {
  return text.replace(/[^\d]/g, (character) => {
    if (character === decimalSeparator) return ".";
    if (character === groupingSeparator) return ",";
    return character.replace(/[.,]/, "?");
  });
}

/** Multiplies by a power of ten, without rounding. */
function shifted(number: string, places: number): string {
  return new Decimal(`${new Decimal(number).toFixed()}e${places}`).toString();
}
