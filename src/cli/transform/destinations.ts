import { existsSync, statSync } from "node:fs";
import { dirname, join, parse, relative, resolve, sep } from "node:path";
import { ImagoError } from "../../base/errors.js";
import { namesBelow } from "../../base/paths.js";

export const STANDARD_STREAM = "-";

/** Where a principal result goes: to standard output, to a file, or to one whose ending the output method gives. */
export type Destination = undefined | { readonly path: string } | { readonly stem: string };

const ENDINGS = new Map([
  ["html", ".html"],
  ["xhtml", ".html"],
  ["json", ".json"],
  ["text", ".txt"],
  ["adaptive", ".txt"],
]);

export function pathOf(destination: NonNullable<Destination>, method = "xml"): string {
  return "path" in destination ? destination.path : destination.stem + (ENDINGS.get(method) ?? ".xml");
}

/** One for each of `names`. In a folder, the results lie to one another as the documents do. */
export function destinationsOf(names: readonly string[], out: string | undefined): Destination[] {
  if (out === undefined || out === STANDARD_STREAM || out === "/dev/stdout") return names.map(() => undefined);
  const stats = existsSync(resolve(out)) ? statSync(resolve(out)) : undefined;
  const isFolder = names.length > 1 || out.endsWith(sep) || out.endsWith("/") || stats?.isDirectory();
  if (!isFolder) return [{ path: resolve(out) }];
  if (stats && !stats.isDirectory()) {
    // Such as /dev/null.
    if (!stats.isFile()) return names.map(() => ({ path: resolve(out) }));
    throw new ImagoError("IMAGO_CONFIGURATION", `${out} is a file, and the results need a folder.`);
  }
  const paths = names.map((name) => resolve(name === STANDARD_STREAM ? "stdin" : name));
  const top = commonFolder(paths);
  return paths.map((path) => ({ stem: resolve(out, relative(top, join(dirname(path), parse(path).name))) }));
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]);
  const holdsAll = (): boolean => paths.every((path) => namesBelow(folder, path));
  while (!holdsAll() && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
