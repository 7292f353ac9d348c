import type { XmlNode } from "../../xml/node.js";
import { EMPTY, type Item, type Sequence } from "../values/items.js";
import { isNumeric, toDouble } from "../values/numbers.js";
import { effectiveBoolean } from "./items.js";
import { compareOrder, inDocumentOrder } from "./nodes.js";
import { integersFrom, plain } from "./slices.js";

type WithFocus<Result> = (item: Item, position: number, size: number) => Result;

export function arrayOf(item: Item | undefined): Sequence {
  return item === undefined ? EMPTY : [item];
}

export function itemAt(items: Sequence, position: number): Item | undefined {
  return position >= 1 && position <= items.length ? items[position - 1] : undefined;
}

export function lastItem(items: Sequence): Item | undefined {
  return itemAt(items, items.length);
}

export function filterItems(sequence: Sequence, keep: WithFocus<boolean>): Sequence {
  const items = plain(sequence);
  const kept: Item[] = [];
  for (let at = 0; at < items.length; at++) {
    if (keep(items[at], at + 1, items.length)) kept.push(items[at]);
  }
  return kept;
}

/** Whether a predicate's value keeps the item at this position. */
export function keepsPosition(value: Sequence, position: number): boolean {
  return value.length === 1 && isNumeric(value[0]) ? toDouble(value[0]) === position : effectiveBoolean(value);
}

/** Applies a predicate that is the same for every item, so that `$list[$n]` takes no longer for a long list. */
export function filterOnce(items: Sequence, predicate: () => Sequence): Sequence {
  if (items.length === 0) return items;
  const value = predicate();
  if (value.length === 1 && isNumeric(value[0])) return arrayOf(itemAt(items, toDouble(value[0])));
  return effectiveBoolean(value) ? items : EMPTY;
}

export function mapToItems(sequence: Sequence, each: WithFocus<Item | undefined>): Sequence {
  const items = plain(sequence);
  const results: Item[] = [];
  for (let at = 0; at < items.length; at++) {
    const result = each(items[at], at + 1, items.length);
    if (result !== undefined) results.push(result);
  }
  return results;
}

export function mapToSequences(sequence: Sequence, each: WithFocus<Sequence>): Sequence {
  const items = plain(sequence);
  if (items.length === 1) return each(items[0], 1, 1);
  const results: Item[] = [];
  for (let at = 0; at < items.length; at++) {
    for (const result of each(items[at], at + 1, items.length)) results.push(result);
  }
  return results;
}

/** How many nodes a path gives. The steps from several origins may meet, so only a lone origin can be `counted`. */
export function countFromEach(origins: Sequence, counted: WithFocus<number>, each: WithFocus<XmlNode[]>): number {
  if (origins.length === 1) return counted(origins[0], 1, 1);
  return inDocumentOrder(mapToSequences(origins, each) as XmlNode[]).length;
}

/** An operand of `to`. */
export type Bound = bigint | undefined;

export function rangeLength(from: Bound, to: Bound): bigint {
  return from === undefined || to === undefined || from > to ? 0n : to - from + 1n;
}

export function range(from: Bound, to: Bound): Sequence {
  const length = Number(rangeLength(from, to));
  return from === undefined || length === 0 ? EMPTY : integersFrom(from, length);
}

export function join(items: Sequence, separator: string, stringOf: (item: Item) => string): string {
  return items.length === 1 ? stringOf(items[0]) : items.map(stringOf).join(separator);
}

export function union(left: readonly XmlNode[], right: readonly XmlNode[]): readonly XmlNode[] {
  return inDocumentOrder(left.length === 0 ? right : right.length === 0 ? left : left.concat(right));
}

/** `intersect` if `shared`, otherwise `except`. */
export function sift(left: readonly XmlNode[], right: readonly XmlNode[], shared: boolean): readonly XmlNode[] {
  const others = inDocumentOrder(right);
  let at = 0;
  return inDocumentOrder(left).filter((node) => {
    while (at < others.length && compareOrder(others[at], node) < 0) at++;
    return (at < others.length && others[at].is(node)) === shared;
  });
}
