import { ArrayItem, atomizeItem, atomizeSequence } from "../values/arrays.js";
import { type Atomic, isAtomic, type Sequence } from "../values/items.js";
import { atMostOne, type Requirement } from "./checks.js";
import { allPass, plain } from "./slices.js";

// Atomization (XPath 3.1, 2.4.2), for items of which the compiler knows nothing.

const ATOMIC = {};

export function atomizeAll(items: Sequence): readonly Atomic[] {
  return allPass(items, ATOMIC, isAtomic) ? (items as readonly Atomic[]) : atomizeSequence(plain(items));
}

/** For a place that takes one value at most. */
export function atomizeOne(items: Sequence, requirement: Requirement): Atomic | undefined {
  if (items.length === 1 && !(items[0] instanceof ArrayItem)) return atomizeItem(items[0]);
  return items.length === 0 ? undefined : (atMostOne(atomizeSequence(items), requirement) as Atomic | undefined);
}
