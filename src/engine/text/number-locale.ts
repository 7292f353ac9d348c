import countryToCurrency from "country-to-currency";
import { LRUCache } from "lru-cache";
import { intlTag, type Locale } from "./locale.js";

export type NumberStyle = "decimal" | "percent" | "currency";

/** How a locale writes numbers. */
export interface NumberLocale {
  readonly decimalSeparator: string;
  readonly groupingSeparator: string;
  /** A Java pattern for each style, with `n` where the digits go. */
  readonly frames: Readonly<Record<NumberStyle, string>>;
  readonly currency: { readonly code: string; readonly symbol: string; readonly decimals: number };
}

const CURRENCIES: Readonly<Record<string, string | undefined>> = countryToCurrency;

/** ISO 4217's code for no currency, which is written ¤. */
const NO_CURRENCY = "XXX";

const locales = new LRUCache<string, NumberLocale>({ max: 100 });

/** With the currency of the locale's country, unless another is named. */
export function numberLocale(locale: Locale, currency = CURRENCIES[locale.country] ?? NO_CURRENCY): NumberLocale {
  const key = `${intlTag(locale)} ${currency}`;
  let known = locales.get(key);
  if (!known) locales.set(key, (known = readLocale(intlTag(locale), currency)));
  return known;
}

function readLocale(tag: string, code: string): NumberLocale {
  const plain = new Intl.NumberFormat(tag, { numberingSystem: "latn" });
  const money = new Intl.NumberFormat(tag, { style: "currency", currency: code });
  const part = (format: Intl.NumberFormat, type: string): string =>
    format.formatToParts(-1234567.5).find((each) => each.type === type)?.value ?? "";
  return {
    decimalSeparator: part(plain, "decimal"),
    // Java has the plain forms of the narrow space and the curled apostrophe.
    groupingSeparator: part(plain, "group").replace("\u202f", "\u00a0").replace("’", "'"),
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

/** Where Java 8 writes a negative amount as ($5.00). */
const BRACKETS_DEBTS = ["en-US"];

function frameOf(tag: string, style: NumberStyle): string {
  // With $, since Intl puts a space beside a currency in letters, and Java does not.
  const options = { style, currency: "USD", currencyDisplay: "narrowSymbol", maximumFractionDigits: 0 } as const;
  const format = new Intl.NumberFormat(tag, { ...options, numberingSystem: "latn" });
  // Java 8 has a plain space where Intl has one that does not break, and in most languages none before a percent sign.
  const space = style === "percent" && !/^(?:fr|sv|de-CH)\b/.test(tag) ? "" : " ";
  const frame = (number: number): string =>
    format
      .formatToParts(number)
      .map(({ type, value }) => SIGNS[type] ?? value.replace(/\s/g, space))
      .join("");
  const isBracketed = style === "currency" && BRACKETS_DEBTS.includes(tag);
  return `${frame(1)};${isBracketed ? `(${frame(1)})` : frame(-1)}`;
}
