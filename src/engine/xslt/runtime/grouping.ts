import type { XmlNode } from "../../xml/node.js";
import { collationKeys } from "../../xpath/collation.js";
import { fail } from "../../xpath/error.js";
import { areSame, hashOf } from "../../xpath/values/compare.js";
import { type Atomic, type Item, isNode, isUntyped, type Sequence, TextValue } from "../../xpath/values/items.js";

// The four ways of xsl:for-each-group (XSLT 2.0, 14.3).

export interface Group {
  readonly key: Atomic | undefined;
  readonly items: Item[];
}

type Compare = ((a: string, b: string) => number) | undefined;
type KeyOf<Key> = (item: Item, position: number, size: number) => Key;

export function groupBy(population: Sequence, keysOf: KeyOf<readonly Atomic[]>, compare: Compare): Group[] {
  const groups: Group[] = [];
  const representative = collationKeys({ compare });
  const buckets = new Map<unknown, { key: Atomic; items: Item[]; lastPosition: number }[]>();
  population.forEach((item, index) => {
    for (const value of keysOf(item, index + 1, population.length)) {
      const key = asKey(value);
      const hash = hashOf(typeof key === "string" || key instanceof TextValue ? representative(String(key)) : key);
      let bucket = buckets.get(hash);
      if (!bucket) {
        bucket = [];
        buckets.set(hash, bucket);
      }
      let group = bucket.find((each) => each.key === key || areSame(each.key, key, compare));
      if (!group) {
        group = { key, items: [], lastPosition: -1 };
        bucket.push(group);
        groups.push(group);
      }
      if (group.lastPosition !== index) group.items.push(item);
      group.lastPosition = index;
    }
  });
  return groups;
}

export function groupAdjacent(population: Sequence, keysOf: KeyOf<readonly Atomic[]>, compare: Compare): Group[] {
  const groups: { key: Atomic; items: Item[] }[] = [];
  population.forEach((item, index) => {
    const keys = keysOf(item, index + 1, population.length);
    if (keys.length !== 1) fail("XTTE1100", `group-adjacent must give one value, but gives ${keys.length}.`);
    const key = asKey(keys[0]);
    const last = groups.at(-1);
    if (last && areSame(last.key, key, compare)) last.items.push(item);
    else groups.push({ key, items: [item] });
  });
  return groups;
}

export function groupStartingWith(population: Sequence, matches: (node: XmlNode) => boolean): Group[] {
  const nodes = asNodes(population);
  return split(nodes, (index) => matches(nodes[index]));
}

export function groupEndingWith(population: Sequence, matches: (node: XmlNode) => boolean): Group[] {
  const nodes = asNodes(population);
  return split(nodes, (index) => matches(nodes[index - 1]));
}

function split(nodes: readonly XmlNode[], startsGroup: (index: number) => boolean): Group[] {
  const groups: Group[] = [];
  nodes.forEach((node, index) => {
    if (index === 0 || startsGroup(index)) groups.push({ key: undefined, items: [] });
    groups[groups.length - 1].items.push(node);
  });
  return groups;
}

function asNodes(population: Sequence): readonly XmlNode[] {
  if (population.every(isNode)) return population;
  return fail("XTTE1120", "only nodes can be grouped by a pattern, but select gives an atomic value.");
}

function asKey(value: Atomic): Atomic {
  return isUntyped(value) ? value.text : value;
}
