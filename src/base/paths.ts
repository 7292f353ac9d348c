import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** Resolves the symbolic links of a path whose last parts need not exist. */
export function realPathOf(path: string): string {
  for (let known = existingPart(path); known !== dirname(known); known = dirname(known)) {
    try {
      return resolve(realpathSync.native(known), `./${path.slice(known.length)}`);
    } catch {
      // It has gone meanwhile, or may not be looked into.
    }
  }
  return path;
}

/** Looks from the top down, as a request can name a path with thousands of parts. */
function existingPart(path: string): string {
  if (existsSync(path)) return path;
  let end = 0;
  for (
    let next = path.indexOf(sep, 1);
    next > 0 && existsSync(path.slice(0, next));
    next = path.indexOf(sep, end + 1)
  ) {
    end = next;
  }
  return path.slice(0, end) || sep;
}

/** The names that lead from `folder` down to `path`, if it lies there. */
export function namesBelow(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path);
  const names = way.split(sep);
  return names[0] === ".." || isAbsolute(way) ? undefined : names;
}
