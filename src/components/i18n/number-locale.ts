import countryToCurrency from "country-to-currency";
import { LRUCache } from "lru-cache";
import { DEFAULT_DECIMAL_FORMAT, type DecimalFormat } from "../../xslt/format/number.js";
import { intlTag, type Locale } from "./locale.js";

export type NumberStyle = "decimal" | "percent" | "currency";

/** How a locale writes numbers. */
export interface NumberLocale {
  readonly symbols: DecimalFormat;
  /** A Java pattern for each style, with `n` where the digits go. */
  readonly frames: Readonly<Record<NumberStyle, string>>;
  readonly currency: { readonly code: string; readonly symbol: string; readonly decimals: number };
}

const CURRENCIES: Readonly<Record<string, string | undefined>> = countryToCurrency;

/** ISO 4217's code for no currency, which is written ¤. */
const NO_CURRENCY = "XXX";

const locales = new LRUCache<string, NumberLocale>({ max: 100 });

export function numberLocale(locale: Locale): NumberLocale {
  const key = locale.toString();
  let known = locales.get(key);
  if (!known) locales.set(key, (known = readLocale(intlTag(locale), CURRENCIES[locale.country] ?? NO_CURRENCY)));
  return known;
}

function readLocale(tag: string, code: string): NumberLocale {
  const plain = new Intl.NumberFormat(tag);
  const money = new Intl.NumberFormat(tag, { style: "currency", currency: code });
  const part = (format: Intl.NumberFormat, type: string): string =>
    format.formatToParts(-1234567.5).find((each) => each.type === type)?.value ?? "";
  return {
    symbols: {
      ...DEFAULT_DECIMAL_FORMAT,
      decimalSeparator: part(plain, "decimal"),
      groupingSeparator: part(plain, "group"),
      minusSign: part(plain, "minusSign"),
      zeroDigit: plain.format(0),
      infinity: "∞",
    },
    frames: { decimal: frameOf(tag, "decimal"), percent: frameOf(tag, "percent"), currency: frameOf(tag, "currency") },
    currency: {
      code,
      symbol: code === NO_CURRENCY ? "¤" : part(money, "currency"),
      decimals: money.resolvedOptions().maximumFractionDigits ?? 2,
    },
  };
}

const SIGNS: Readonly<Record<string, string | undefined>> = {
  integer: "n",
  minusSign: "-",
  percentSign: "%",
  currency: "¤",
};

function frameOf(tag: string, style: NumberStyle): string {
  // With $, since Intl puts a space beside a currency in letters, and Java does not.
  const options = { style, currency: "USD", currencyDisplay: "narrowSymbol", maximumFractionDigits: 0 } as const;
  const format = new Intl.NumberFormat(tag, options);
  const frame = (number: number): string[] =>
    format.formatToParts(number).map(({ type, value }) => SIGNS[type] ?? `'${value}'`);
  return `${frame(1).join("")};${frame(-1).join("")}`;
}
