import { collationKeys } from "../../xpath/collation.js";
import { fail } from "../../xpath/error.js";
import { areSame, hashOf } from "../../xpath/values/compare.js";
import { type Atomic, type Item, isUntyped, type Sequence, TextValue } from "../../xpath/values/items.js";

// The four ways of xsl:for-each-group (XSLT 3.0, 14).

/** One value or, if it is composite, any number. */
type Key = readonly Atomic[];

export interface Group {
  readonly key: Key | undefined;
  readonly items: Item[];
}

type Compare = ((a: string, b: string) => number) | undefined;
type KeysOf = (item: Item, position: number, size: number) => readonly Atomic[];

export function groupBy(population: Sequence, keysOf: KeysOf, compare: Compare, composite: boolean): Group[] {
  const groups: Group[] = [];
  const representative = collationKeys({ compare });
  const buckets = new Map<unknown, { key: Key; items: Item[]; lastPosition: number }[]>();
  const hashOfValue = (value: Atomic) =>
    hashOf(typeof value === "string" || value instanceof TextValue ? representative(String(value)) : value);

  function add(item: Item, index: number, key: Key): void {
    const hash = composite ? key.map(hashOfValue).join() : hashOfValue(key[0]);
    let bucket = buckets.get(hash);
    if (!bucket) {
      bucket = [];
      buckets.set(hash, bucket);
    }
    let group = bucket.find((each) => isSameKey(each.key, key, compare));
    if (!group) {
      group = { key, items: [], lastPosition: -1 };
      bucket.push(group);
      groups.push(group);
    }
    if (group.lastPosition !== index) group.items.push(item);
    group.lastPosition = index;
  }

  population.forEach((item, index) => {
    const values = keysOf(item, index + 1, population.length);
    if (composite || values.length === 1) add(item, index, values);
    else for (const value of values) add(item, index, [value]);
  });
  return groups;
}

export function groupAdjacent(population: Sequence, keysOf: KeysOf, compare: Compare, composite: boolean): Group[] {
  const groups: { key: Key; items: Item[] }[] = [];
  population.forEach((item, index) => {
    const key = keysOf(item, index + 1, population.length);
    if (key.length !== 1 && !composite)
      fail("XTTE1100", `group-adjacent must give one value, but gives ${key.length}.`);
    const last = groups.at(-1);
    if (last && isSameKey(last.key, key, compare)) last.items.push(item);
    else groups.push({ key, items: [item] });
  });
  return groups;
}

function isSameKey(one: Key, other: Key, compare: Compare): boolean {
  return (
    one.length === other.length &&
    one.every((value, at) => plain(value) === plain(other[at]) || areSame(value, other[at], compare))
  );
}

export function groupStartingWith(population: Sequence, matches: (item: Item) => boolean): Group[] {
  return split(population, (index) => matches(population[index]));
}

export function groupEndingWith(population: Sequence, matches: (item: Item) => boolean): Group[] {
  return split(population, (index) => matches(population[index - 1]));
}

function split(population: Sequence, startsGroup: (index: number) => boolean): Group[] {
  const groups: Group[] = [];
  population.forEach((item, index) => {
    if (index === 0 || startsGroup(index)) groups.push({ key: undefined, items: [] });
    groups[groups.length - 1].items.push(item);
  });
  return groups;
}

/** An untyped key is compared as a string. As in Saxon it stays untyped, which DocBook's index relies on. */
function plain(value: Atomic): Atomic {
  return isUntyped(value) ? value.text : value;
}
