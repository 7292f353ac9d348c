import { closest, distance } from "fastest-levenshtein";

/** A sentence that offers the known name nearest to a mistyped one; empty if none is near. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const nearest: string | undefined = closest(name, [...known]);
  return nearest !== undefined && distance(name, nearest) <= Math.max(2, name.length / 3)
    ? ` Did you mean "${nearest}"?`
    : "";
}
