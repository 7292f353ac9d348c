import { ImagoError } from "../errors.js";

/** One letter would be a Windows drive. */
const SCHEME = /^([a-z][a-z0-9+.-]+):/i;
const SITE_SCHEME = /^(?:cocoon:(?:raw:)?|context:)\/\/?/;

export function schemeOf(uri: string): string | undefined {
  return SCHEME.exec(uri)?.[1].toLowerCase();
}

/** RFC 3986 resolution, except that what follows `cocoon://` or `context://` is a path and not a host. */
export function resolveUri(reference: string, base: string): string {
  const scheme = schemeOf(reference);
  if (scheme !== undefined && scheme !== "file") return reference;
  const siteScheme = scheme === undefined ? SITE_SCHEME.exec(base)?.[0] : undefined;
  try {
    if (siteScheme === undefined) return new URL(reference, base || undefined).href;
    const url = new URL(reference, `site://site/${base.slice(siteScheme.length)}`);
    return siteScheme + url.pathname.slice(1) + url.search + url.hash;
  } catch {
    throw new ImagoError("IMAGO_BAD_SOURCE", `"${reference}" is not a URI that can be resolved against "${base}".`);
  }
}
