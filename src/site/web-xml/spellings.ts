import { unescape as percentDecoded } from "node:querystring";
import { ImagoError, isUnavailable } from "../../base/errors.js";
import { namesBelow, realPathOf } from "../../base/paths.js";
import { pathOfUri, resolveSrc } from "../../base/uri.js";

// A container tidies a path before the servlet sees it. Here the sitemap sees it as it came, and then a `src` and the
// file system tidy it, step by step. So each stage is a path that the request may reach.

const SCHEME = /(?<=\/) *(?:cocoon:(?:raw:)?|context:|file:)/gi;
/** Where a wildcard's value would be a whole URI, or an absolute path. */
const FRESH_START = new RegExp(`${SCHEME.source}|(?<=/) *(?=/)`, "gi");
const MOST_FRESH_STARTS = 16;

const TIDYINGS: readonly ((path: string) => string)[] = [
  (path) => path.replace(SCHEME, ""),
  (path) => path.replace(/\/ +/g, "/").trimEnd(),
  (path) => percentDecoded(path),
  withoutEmptyNames,
  (path) => path.replace(/[?#].*/s, ""),
  (path) => withoutEmptyNames(path.replace(/;[^/]*/g, "")),
  (path) => path.replace(/(?<=.)\/$/, ""),
];

function withoutEmptyNames(path: string): string {
  return path.replace(/\/\.?(?=\/)|(?<=\/)\.$/g, "");
}

/** The paths that a decoded path may stand for, in a site whose folder is `root`. */
export function spellingsOf(path: string, root: string): Set<string> {
  const slashed = path.replaceAll("\\", "/");
  const spellings = new Set([path]);
  for (let tidied of [slashed, ...freshStartsOf(slashed, root)]) {
    spellings.add(tidied);
    for (const tidy of TIDYINGS) {
      tidied = tidy(tidied);
      spellings.add(tidied);
    }
  }
  return spellings;
}

function freshStartsOf(path: string, root: string): string[] {
  const sources = Array.from(path.matchAll(FRESH_START), ({ index }) => path.slice(index).trimStart());
  if (sources.length > MOST_FRESH_STARTS) {
    throw new ImagoError("IMAGO_FORBIDDEN_SOURCE", "the path has too many empty names to tell whether it is guarded.");
  }
  return sources.flatMap((src) => (/^(?:\/|file:)/i.test(src) ? placeInSite(src, root) : `/${src}`));
}

function placeInSite(src: string, root: string): string[] {
  try {
    const names = namesBelow(root, realPathOf(pathOfUri(resolveSrc(src, "file:///"))));
    return names ? [`/${names.join("/")}`] : [];
  } catch (error) {
    if (isUnavailable(error)) return [];
    throw error;
  }
}
