import type { Context } from "../../pipeline/context.js";
import { folderUri } from "../../base/uri.js";

/** A URI as a page may show it: a file of the site is named from the site's root, and can still be opened. */
export function siteUri(uri: string, context: Context): string {
  const root = folderUri(context.site.root);
  return uri.startsWith(root) ? `context:/${uri.slice(root.length)}` : uri;
}
