import { isNotFound } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Source } from "../../sources/source.js";
import { schemeOf } from "../../base/uri.js";
import { blanksIn, crossesSlashes, type Filling, fit, knownStart } from "./blanks.js";

/** Whether a `src` names a file, as far as its start tells. */
export function namesFile(src: string): boolean {
  return ["file", "context", undefined].includes(schemeOf(src));
}

/** Each way to fill the blanks of `src` so that it names a file or folder that sources may read. */
export function* fillingsOf(src: string, context: Context): Generator<Filling> {
  const folder = src.slice(0, knownStart(src).lastIndexOf("/") + 1);
  const pattern = src.slice(folder.length).replace(/\/+/g, "/").replace(/\/$/, "");
  const depth = blanksIn(pattern).some(crossesSlashes) ? Infinity : pattern.split("/").length;
  try {
    for (const path of pathsBelow(context.open(folder || "."), depth, [])) {
      const filling = fit(pattern, path);
      if (filling) yield filling;
    }
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
}

/** `above` holds real paths, so that a symbolic link cannot lead round in a circle. */
function* pathsBelow(folder: Source, depth: number, above: readonly string[]): Generator<string> {
  for (const entry of folder.list()) {
    const file = entry.file();
    if (!file || above.includes(file.path)) continue;
    yield file.name;
    if (!file.isFolder || depth === 1) continue;
    for (const path of pathsBelow(entry, depth - 1, [...above, file.path])) yield `${file.name}/${path}`;
  }
}
