import { resolveUri } from "../../base/uri.js";
import type { Context } from "../../pipeline/context.js";
import type { Source } from "../../sources/source.js";

/** Opens what a stylesheet names, or what the site's catalogs map that to, as written or made absolute. */
export function openThroughCatalogs(context: Context, reference: string, base?: string): Source {
  // A sitemap's src is not looked up.
  if (base === undefined) return context.open(reference);
  const absolute = resolveUri(reference, base);
  const mapped = (reference === absolute ? undefined : context.inCatalogs(reference)) ?? context.inCatalogs(absolute);
  return context.open(mapped ?? reference, base);
}
