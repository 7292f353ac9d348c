import { ArrayItem, atomizeItem, atomizeSequence } from "../values/arrays.js";
import type { Atomic, Sequence } from "../values/items.js";
import { atMostOne, type Requirement } from "./checks.js";

// Atomization (XPath 3.1, 2.4.2), for items of which the compiler knows nothing.

export { atomizeSequence as atomizeAll };

/** For a place that takes one value at most. */
export function atomizeOne(items: Sequence, requirement: Requirement): Atomic | undefined {
  if (items.length === 1 && !(items[0] instanceof ArrayItem)) return atomizeItem(items[0]);
  return items.length === 0 ? undefined : (atMostOne(atomizeSequence(items), requirement) as Atomic | undefined);
}
