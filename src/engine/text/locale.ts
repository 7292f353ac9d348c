/** ISO 639 renamed Hebrew, Indonesian and Yiddish. Java kept the old codes, so sites' files have those. */
const OLD_CODES = new Map(Object.entries({ he: "iw", id: "in", yi: "ji" }));
const NEW_CODES = new Map(Array.from(OLD_CODES, ([code, old]) => [old, code]));

/** A locale as Java has it. A part that is absent is empty. */
export class Locale {
  readonly language: string;
  readonly country: string;
  readonly variant: string;

  constructor(language: string, country = "", variant = "") {
    this.language = OLD_CODES.get(language.toLowerCase()) ?? language.toLowerCase();
    this.country = country.toUpperCase();
    this.variant = variant;
  }

  /** `de`, `de_CH`, `de_CH_1996` or, without a country, `de__1996`. */
  toString(): string {
    if (this.variant && (this.language || this.country)) return `${this.language}_${this.country}_${this.variant}`;
    return this.country ? `${this.language}_${this.country}` : this.language;
  }

  /** The language's code of today. */
  get isoLanguage(): string {
    return NEW_CODES.get(this.language) ?? this.language;
  }

  /** As Java writes it and then, if that differs, with the language's code of today. */
  get spellings(): string[] {
    const text = this.toString();
    return [...new Set([text, this.isoLanguage + text.slice(this.language.length)])];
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

/** The locale itself, then without its variant, then without its country. */
export function widerLocales({ language, country, variant }: Locale): Locale[] {
  return [
    ...(variant ? [new Locale(language, country, variant)] : []),
    ...(country ? [new Locale(language, country)] : []),
    new Locale(language),
  ];
}

/** The nearest language tag for which Intl has data. */
export function intlTag({ isoLanguage: language, country }: Locale): string {
  const tag = /^(?:[A-Z]{2}|\d{3})$/.test(country) ? `${language}-${country}` : language;
  return /^[a-z]{2,3}$/.test(language) && Intl.NumberFormat.supportedLocalesOf(tag).length > 0 ? tag : "en";
}
