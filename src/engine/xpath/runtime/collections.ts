import { fail } from "../error.js";
import { ArrayItem, positionOf } from "../values/arrays.js";
import { describeValue } from "../values/cast.js";
import { type Atomic, EMPTY, type Item, type Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { describe } from "./items.js";
import { joined } from "./slices.js";

// Constructors of maps and arrays, and lookups in them: XPath 3.1, 3.11.

function refuseDuplicate(_earlier: Sequence, _later: Sequence, key: Atomic): never {
  return fail("XQDY0137", `a map is given ${describeValue(key)} as a key twice.`);
}

export function constructMap(keys: readonly Atomic[], values: readonly Sequence[]): MapItem {
  return MapItem.of(
    keys.map((key, index) => [key, values[index]]),
    refuseDuplicate,
  );
}

export function arrayOfMembers(members: readonly Sequence[]): ArrayItem {
  return new ArrayItem(members);
}

export function arrayOfItems(items: Sequence): ArrayItem {
  return new ArrayItem(items.map((item) => [item]));
}

/** `items?key` */
export function lookUp(items: Sequence, key: Atomic): Sequence {
  return items.length === 1 ? lookUpIn(items[0], key) : joined(items.map((item) => lookUpIn(item, key)));
}

/** `items?(keys)` */
export function lookUpEach(items: Sequence, keys: readonly Atomic[]): Sequence {
  if (keys.length === 1) return lookUp(items, keys[0]);
  return joined(items.map((item) => joined(keys.map((key) => lookUpIn(item, key)))));
}

/** `items?*` */
export function lookUpAll(items: Sequence): Sequence {
  return joined(items.map((item) => joined(valuesIn(item))));
}

function lookUpIn(item: Item, key: Atomic): Sequence {
  if (item instanceof MapItem) return item.get(key) ?? EMPTY;
  return item instanceof ArrayItem ? item.get(positionOf(key)) : refuseLookup(item);
}

function valuesIn(item: Item): readonly Sequence[] {
  if (item instanceof MapItem) return item.entries().map(({ value }) => value);
  return item instanceof ArrayItem ? item.members : refuseLookup(item);
}

function refuseLookup(item: Item): never {
  return fail("XPTY0004", `"?" looks into maps and arrays, but is given ${describe(item)}.`);
}
