import { Decimal } from "decimal.js";
import { XALAN } from "../../dialect.js";
import type { NumberLocale, NumberStyle } from "../../text/number-locale.js";
import { inDigitFamily } from "./digits.js";
import { parseJavaPicture } from "./java-number-picture.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "./number.js";

/** java.text.DecimalFormatSymbols. */
export interface NumberSymbols {
  decimalSeparator: string;
  groupingSeparator: string;
  minusSign: string;
  zeroDigit: string;
  nan: string;
  infinity: string;
  currencySymbol: string;
  currencyCode: string;
}

export function symbolsOf({ decimalSeparator, groupingSeparator, currency }: NumberLocale): NumberSymbols {
  const fixed = { minusSign: "-", zeroDigit: "0", nan: "\uFFFD", infinity: "∞" };
  return {
    ...fixed,
    decimalSeparator,
    groupingSeparator,
    currencySymbol: currency.symbol,
    currencyCode: currency.code,
  };
}

/** Stand-ins for the signs in a prefix or suffix, since the symbols may change after the pattern is read. */
const STAND_INS: Readonly<Record<string, string | undefined>> = { "-": "\uE000", "¤": "\uE001", "¤¤": "\uE002" };
const STOOD_FOR = ["minusSign", "currencySymbol", "currencyCode"] as const;
const PATTERN_SIGNS = { ...DEFAULT_DECIMAL_FORMAT, minusSign: "\uE000" };

/** As many as Java writes of a double. */
export const MOST_DECIMALS = 340;
const MOST_INTEGER_DIGITS = 309;
/** The most that JavaScript gives of a double. */
const MOST_DIGITS = 100;

/** How many digits a part of the number has. The limit that is set last moves the other. */
class DigitRange {
  #least = 0;
  #most: number;
  readonly #limit: number;

  constructor(limit: number, least: number, most = limit) {
    this.#limit = this.#most = limit;
    this.least = least;
    this.most = most;
  }

  get least(): number {
    return this.#least;
  }

  set least(count: number) {
    this.#least = Math.min(Math.max(0, count), this.#limit);
    this.#most = Math.max(this.#most, this.#least);
  }

  get most(): number {
    return this.#most;
  }

  set most(count: number) {
    this.#most = Math.min(Math.max(0, count), this.#limit);
    this.#least = Math.min(this.#least, this.#most);
  }
}

/** What a pattern says. Each part can be changed afterwards. */
function settingsOf(pattern: string) {
  const marked = pattern.replace(/'[^']*'|¤¤|./g, (token) => STAND_INS[token] ?? token);
  const { positive, negative } = parseJavaPicture(marked, PATTERN_SIGNS);
  const size = Array.from(pattern || "#,###", (_, index) => index + 1).find((place) => positive.groupsInteger(place));
  return {
    positive: { prefix: positive.prefix, suffix: positive.suffix },
    negative: { prefix: negative.prefix, suffix: negative.suffix },
    multiplier: 10 ** positive.scale,
    integer: new DigitRange(MOST_INTEGER_DIGITS, positive.minimumInteger, positive.exponent?.maximumInteger),
    fraction: new DigitRange(MOST_DECIMALS, positive.minimumFraction, positive.maximumFraction),
    groupingSize: size ?? 0,
    isGrouped: size !== undefined,
    keepsPoint: positive.keepsPoint === true,
    exponentDigits: positive.exponent?.minimumDigits ?? 0,
  };
}

const Exact = Decimal.clone({ precision: 1000 });

/** java.text.DecimalFormat. A bad pattern is an error of XPath's, as in format-number(). */
export class JavaDecimalFormat {
  settings: ReturnType<typeof settingsOf>;
  symbols: NumberSymbols;
  rounding: Decimal.Rounding = Decimal.ROUND_HALF_EVEN;
  parsesIntegerOnly = false;

  constructor(pattern: string, symbols: NumberSymbols) {
    this.settings = settingsOf(pattern);
    this.symbols = { ...symbols };
  }

  /** As NumberFormat's getInstance() and its kin give it. */
  static ofStyle(style: NumberStyle, locale: NumberLocale): JavaDecimalFormat {
    const decimals = { decimal: "###", percent: "", currency: "0".repeat(locale.currency.decimals) }[style];
    return new JavaDecimalFormat(
      locale.frames[style].replaceAll("n", `#,##0${decimals && `.${decimals}`}`),
      symbolsOf(locale),
    );
  }

  applyPattern(pattern: string): void {
    this.settings = settingsOf(pattern);
  }

  /** A number is a double, and a Decimal is exact. */
  format(value: number | Decimal): string {
    const { settings, symbols } = this;
    const number = typeof value === "number" ? this.#scaledDouble(value) : new Exact(value).times(settings.multiplier);
    if (number.isNaN()) return symbols.nan;
    const { prefix, suffix } = number.isNegative() ? settings.negative : settings.positive;
    const digits = number.isFinite() ? this.#digitsOf(number) : symbols.infinity;
    return this.#expanded(prefix) + digits + this.#expanded(suffix);
  }

  /** Reads the start of `text`. Undefined if that is no number. */
  parse(text: string): { value: Decimal; length: number } | undefined {
    const { positive, negative, multiplier, isGrouped } = this.settings;
    const form = this.parsesIntegerOnly ? /^(?=,*\d)[\d,]*/ : /^(?=[,.]*\d)[\d,]*(?:\.\d*)?(?:E-?\d{1,3})?/;
    const signs = { [this.symbols.decimalSeparator]: ".", [this.symbols.groupingSeparator]: isGrouped ? "," : "?" };
    for (const side of [negative, positive]) {
      const [prefix, suffix] = [this.#expanded(side.prefix), this.#expanded(side.suffix)];
      if (!text.startsWith(prefix)) continue;
      const rest = text.slice(prefix.length);
      // A point or comma that means nothing in the locale ends the number.
      const digits = form.exec(rest.replace(/\D/g, (sign) => signs[sign] ?? sign.replace(/[.,]/, "?")))?.[0];
      if (digits === undefined || !rest.startsWith(suffix, digits.length)) continue;
      const value = new Exact((side === negative ? "-" : "") + digits.replaceAll(",", "")).dividedBy(multiplier);
      return { value, length: prefix.length + digits.length + suffix.length };
    }
    return undefined;
  }

  /** What looks like a tie is settled by the double's exact value: 0.15 is a little less. */
  #scaledDouble(value: number): Decimal {
    const double = value * this.settings.multiplier;
    const shortest = new Exact(double);
    const isNearTie = shortest.decimalPlaces() === this.settings.fraction.most + 1;
    return isNearTie ? new Exact(double.toPrecision(MOST_DIGITS)) : shortest;
  }

  #digitsOf(number: Decimal): string {
    const { integer, fraction, groupingSize, isGrouped, keepsPoint, exponentDigits } = this.settings;
    const { decimalSeparator, groupingSeparator, minusSign, zeroDigit } = this.symbols;
    const signs: Record<string, string> = { ".": decimalSeparator, ",": groupingSeparator, "-": minusSign };
    const localized = (text: string) => inDigitFamily(text, zeroDigit).replace(/[.,-]/g, (sign) => signs[sign]);
    const decimals = "0".repeat(fraction.least).padEnd(fraction.most, "#");
    const tail = decimals || keepsPoint ? `.${decimals}` : "";
    const write = (magnitude: Decimal, picture: string) =>
      formatNumber(magnitude.abs().toFixed(), picture, DEFAULT_DECIMAL_FORMAT, XALAN);
    if (exponentDigits > 0) {
      return localized(
        write(number, `${"0".repeat(integer.least).padStart(integer.most, "#")}${tail}E${"0".repeat(exponentDigits)}`),
      );
    }
    const rounded = number.toDecimalPlaces(fraction.most, this.rounding);
    // Digits beyond the most are dropped, and the zeros that follow them stay.
    const isCut = rounded.e >= integer.most;
    const zeros = "0".repeat(isCut ? integer.most : integer.least);
    const size = isGrouped ? groupingSize : 0;
    const whole = size ? zeros.padStart(size + 1, "#").replace(new RegExp(`.{${size}}$`), ",$&") : zeros || "#";
    const text = write(isCut ? rounded.modulo(`1e${integer.most}`) : rounded, whole + tail);
    return localized(integer.least === 0 ? text.replace(/^0(?=\.\d)/, "") : text);
  }

  #expanded(affix: string): string {
    return affix.replace(/[\uE000-\uE002]/g, (standIn) => this.symbols[STOOD_FOR[standIn.charCodeAt(0) - 0xe000]]);
  }
}
