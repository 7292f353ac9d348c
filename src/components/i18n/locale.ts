import type { RequestValues } from "../../pipeline/request-values.js";

/** A locale as Java has it. A part that is absent is empty. */
export class Locale {
  readonly language: string;
  readonly country: string;
  readonly variant: string;

  constructor(language: string, country = "", variant = "") {
    this.language = language.toLowerCase();
    this.country = country.toUpperCase();
    this.variant = variant;
  }

  /** `de`, `de_CH`, `de_CH_1996` or, without a country, `de__1996`. */
  toString(): string {
    if (this.variant && (this.language || this.country)) return `${this.language}_${this.country}_${this.variant}`;
    return this.country ? `${this.language}_${this.country}` : this.language;
  }
}

/** Stands for the JVM's default locale. It is fixed, so that a site is the same on every machine. */
export const DEFAULT_LOCALE = new Locale("en", "US");

/**
 * Reads `de_CH`, `de-ch` or `de_CH.UTF-8`. Locales come from requests and go into file names and cookies, so anything
 * but letters and digits divides the parts.
 */
export function parseLocale(text: string | undefined, fallback: Locale = DEFAULT_LOCALE): Locale {
  const [language, country, variant] = text?.match(/[A-Za-z0-9]{1,32}/g) ?? [];
  return language === undefined ? fallback : new Locale(language, country, variant);
}

/** A matcher may look for a file in each locale, so one header must not name thousands. */
const MOST_LOCALES = 20;

/** The locales of Accept-Language (RFC 9110, 12.5.4), the most wanted first; the default locale if it names none. */
export function localesOf(request: RequestValues): [Locale, ...Locale[]] {
  const [first = DEFAULT_LOCALE, ...others] = (request.header("accept-language") ?? "")
    .split(",")
    .map((item) => ({ range: item.split(";")[0]?.trim() ?? "", quality: qualityOf(item) }))
    .filter(({ range, quality }) => quality > 0 && /^[a-z]/i.test(range))
    .sort((a, b) => b.quality - a.quality)
    .slice(0, MOST_LOCALES)
    .map(({ range }) => parseLocale(range));
  return [first, ...others];
}

function qualityOf(item: string): number {
  return Number(/;\s*q\s*=([^;]*)/i.exec(item)?.[1] ?? 1);
}

/** The locale itself, then without its variant, then without its country. */
export function widerLocales({ language, country, variant }: Locale): Locale[] {
  return [
    ...(variant ? [new Locale(language, country, variant)] : []),
    ...(country ? [new Locale(language, country)] : []),
    new Locale(language),
  ];
}

/** The nearest language tag for which Intl has data. */
export function intlTag({ language, country }: Locale): string {
  const tag = /^(?:[A-Z]{2}|\d{3})$/.test(country) ? `${language}-${country}` : language;
  return /^[a-z]{2,3}$/.test(language) && Intl.NumberFormat.supportedLocalesOf(tag).length > 0 ? tag : "en";
}
