import { closest, distance } from "fastest-levenshtein";

/** A sentence that offers the known name nearest to a mistyped one; empty if none is near. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const names = [...known];
  const inOtherCase = names.find((each) => each.toLowerCase() === name.toLowerCase());
  const nearest: string | undefined = inOtherCase ?? closest(name, names);
  const isNear = nearest !== undefined && (inOtherCase || distance(name, nearest) <= Math.max(2, name.length / 3));
  return isNear ? ` Did you mean "${nearest}"?` : "";
}
