import type { Atomic, Sequence } from "../values/items.js";
import { atMostOne, type Requirement } from "./checks.js";
import { atomizeItem } from "./items.js";

// Atomization (XPath 3.1, 2.4.2), for items of which the compiler knows nothing.

export function atomizeAll(items: Sequence): readonly Atomic[] {
  return items.map(atomizeItem);
}

/** For a place that takes one value at most. */
export function atomizeOne(items: Sequence, requirement: Requirement): Atomic | undefined {
  const item = atMostOne(items, requirement);
  return item === undefined ? undefined : atomizeItem(item);
}
