import { DEFAULT_LOCALE, type Locale, parseLocale } from "../../engine/text/locale.js";
import type { RequestValues } from "../../pipeline/request-values.js";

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
