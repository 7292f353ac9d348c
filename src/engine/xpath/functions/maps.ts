import { FN_NAMESPACE } from "../context.js";
import { fail } from "../error.js";
import { convertSequence } from "../runtime/calls.js";
import { joined } from "../runtime/slices.js";
import { ArrayItem } from "../values/arrays.js";
import { xs } from "../values/atomic-types.js";
import { describeValue } from "../values/cast.js";
import { type Atomic, EMPTY, type FunctionItem, type Sequence } from "../values/items.js";
import { MapItem, type OnDuplicate } from "../values/maps.js";
import type { SequenceType } from "../values/sequence-types.js";
import { define, type FunctionSet } from "./definition.js";

// F&O 3.1, 17.1.

export const MAP_NAMESPACE: string = `${FN_NAMESPACE}/map`;

const STRING: SequenceType = { item: { kind: "atomic", type: xs.string }, occurs: "one" };

const useFirst: OnDuplicate = (earlier) => earlier;

const DUPLICATE_RULES = new Map<string, OnDuplicate>([
  ["reject", (_earlier, _later, key) => fail("FOJS0003", `map:merge() is given the key ${describeValue(key)} twice.`)],
  ["use-first", useFirst],
  ["use-any", useFirst],
  ["use-last", (_earlier, later) => later],
  ["combine", (earlier, later) => joined([earlier, later])],
]);

function duplicateRule(options: MapItem | undefined): OnDuplicate {
  const given = options?.get("duplicates");
  if (!given) return useFirst;
  const name = String(convertSequence(given, STRING, { errorCode: "XPTY0004", what: 'the option "duplicates"' })[0]);
  const known = [...DUPLICATE_RULES.keys()].join(", ");
  return (
    DUPLICATE_RULES.get(name) ?? fail("FOJS0005", `the option "duplicates" is "${name}", and not one of ${known}.`)
  );
}

export function mergeMaps(maps: readonly MapItem[], onDuplicate: OnDuplicate): MapItem {
  const added = maps.slice(1).flatMap((map) => map.entries());
  let merged = maps[0] ?? MapItem.of();
  // A map that is built up by merging a little at a time is not copied each time.
  if (merged.size < added.length) {
    const pairs = merged
      .entries()
      .concat(added)
      .map(({ key, value }) => [key, value] as const);
    return MapItem.of(pairs, onDuplicate);
  }
  for (const { key, value } of added) {
    const earlier = merged.get(key);
    const kept = earlier ? onDuplicate(earlier, value, key) : value;
    if (kept !== earlier) merged = merged.put(key, kept);
  }
  return merged;
}

function find(items: Sequence, wanted: Atomic, found: Sequence[]): Sequence[] {
  for (const item of items) {
    if (item instanceof ArrayItem) {
      for (const member of item.members) find(member, wanted, found);
    } else if (item instanceof MapItem) {
      const own = item.get(wanted);
      if (own) found.push(own);
      for (const { value } of item.entries()) find(value, wanted, found);
    }
  }
  return found;
}

export const mapFunctions: FunctionSet = {
  namespace: MAP_NAMESPACE,
  functions: [
    define("merge(map(*)* [, map(*)]) as map(*)", (maps: readonly MapItem[], options?: MapItem) =>
      mergeMaps(maps, duplicateRule(options)),
    ),
    define("size(map(*)) as int", (map: MapItem) => map.size),
    define("keys(map(*)) as xs:anyAtomicType*", (map: MapItem) => map.entries().map(({ key }) => key)),
    define("contains(map(*), xs:anyAtomicType) as xs:boolean", (map: MapItem, key: Atomic) => !!map.get(key)),
    define("get(map(*), xs:anyAtomicType) as item()*", (map: MapItem, key: Atomic) => map.get(key) ?? EMPTY),
    define(
      "find(item()*, xs:anyAtomicType) as array(*)",
      (items: Sequence, key: Atomic) => new ArrayItem(find(items, key, [])),
    ),
    define("put(map(*), xs:anyAtomicType, item()*) as map(*)", (map: MapItem, key: Atomic, value: Sequence) =>
      map.put(key, value),
    ),
    define("entry(xs:anyAtomicType, item()*) as map(*)", (key: Atomic, value: Sequence) => MapItem.of([[key, value]])),
    define("remove(map(*), xs:anyAtomicType*) as map(*)", (map: MapItem, keys: readonly Atomic[]) =>
      keys.reduce((rest, key) => rest.remove(key), map),
    ),
    define(
      "for-each(map(*), function(xs:anyAtomicType, item()*) as item()*) as item()*",
      (map: MapItem, action: FunctionItem) =>
        joined(map.entries().map(({ key, value }) => action.call([[key], value]))),
    ),
  ],
};
