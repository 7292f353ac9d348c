import { type Item, isNode, isUntyped, type Sequence } from "../values/items.js";
import { stringValueOf } from "./items.js";

// `=` by hashing, for operands that are all text or all plain numbers.

type Key = string | number;

interface Index {
  readonly kind: string;
  readonly keys: ReadonlySet<Key>;
}

/** Fewer pairs are compared as fast as they are looked up. */
const MANY_PAIRS = 32;
const MANY_LOOKUPS = 4;

/** A sequence never changes, so its index holds for as long as it lives. */
const indexes = new WeakMap<Sequence, Index | "seen once" | "mixed">();

/** Equal for equal values. Undefined for an item whose equality takes more than that. */
function keyOf(item: Item): Key | undefined {
  if (typeof item === "string") return item;
  if (typeof item === "number") return Number.isNaN(item) ? undefined : item;
  if (typeof item !== "bigint") return isNode(item) || isUntyped(item) ? stringValueOf(item) : undefined;
  const number = Number(item);
  return Number.isSafeInteger(number) ? number : undefined;
}

function buildIndex(items: Sequence): Index | "mixed" {
  const kind = typeof keyOf(items[0]);
  const keys = new Set<Key>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined || typeof key !== kind) return "mixed";
    keys.add(key);
  }
  return { kind, keys };
}

/** An index pays only if it is used for many items: at once, or because the sequence comes again, as in a loop. */
function indexOf(items: Sequence, lookups: number): Index | undefined {
  let known = indexes.get(items);
  if (known === undefined || known === "seen once") {
    known = known === undefined && lookups < MANY_LOOKUPS ? "seen once" : buildIndex(items);
    indexes.set(items, known);
  }
  return typeof known === "string" ? undefined : known;
}

/** Whether the two have a value in common, by code points. Undefined where they must be compared pair by pair. */
export function shareValue(left: Sequence, right: Sequence): boolean | undefined {
  if (left.length * right.length < MANY_PAIRS) return undefined;
  const fewer = left.length < right.length ? left : right;
  const more = fewer === left ? right : left;
  const index = indexOf(more, fewer.length);
  if (!index) return undefined;
  for (const item of fewer) {
    const key = keyOf(item);
    if (key === undefined || typeof key !== index.kind) return undefined;
    if (index.keys.has(key)) return true;
  }
  return false;
}
