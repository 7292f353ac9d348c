import { ATTRIBUTE, type Tree } from "../../xml/tree.js";
import { TreeMemory } from "./memory.js";
import { countLow } from "../../xpath/runtime/search.js";

// A node's place among those of its siblings that pass a filter. Here an attribute's siblings are the other attributes.

export type RowFilter = (row: number) => boolean;

export interface Place {
  readonly position: number;
  readonly size: number;
}

/** Looks back no further than it must. */
export function isAtPosition(tree: Tree, row: number, passes: RowFilter, position: number): boolean {
  const parent = tree.parent(row);
  const isAttribute = tree.kind(row) === ATTRIBUTE;
  let found = 1;
  for (let at = row; parent >= 0 && found <= position; ) {
    at = isAttribute ? at - 1 : tree.previousSibling(at);
    if (at <= parent) break;
    if (passes(at)) found++;
  }
  return found === position;
}

export function isLast(tree: Tree, row: number, passes: RowFilter): boolean {
  for (let at = tree.end(row), end = endOfSiblings(tree, row); at < end; at = tree.end(at)) {
    if (passes(at)) return false;
  }
  return true;
}

/** Remembers the siblings that pass one filter, so that asking about each of them takes linear time in all. */
export class Places {
  readonly #lists = new TreeMemory<Map<number, readonly number[]>>();

  /** The filter must give the same answers as long as `owner` is the same. Without one, nothing is remembered. */
  of(tree: Tree, row: number, passes: RowFilter, owner?: object): Place {
    const first = firstSibling(tree, row);
    const lists = owner && (this.#lists.get(owner, tree) ?? this.#lists.set(owner, tree, new Map()));
    let rows: readonly number[] | undefined = lists?.get(first);
    if (rows === undefined) {
      rows = passingFrom(tree, first, passes);
      lists?.set(first, rows);
    }
    return { position: countLow(rows, (each) => each <= row), size: rows.length };
  }
}

function passingFrom(tree: Tree, first: number, passes: RowFilter): number[] {
  const rows: number[] = [];
  for (let at = first, end = endOfSiblings(tree, first); at < end; at = tree.end(at)) {
    if (passes(at)) rows.push(at);
  }
  return rows;
}

function firstSibling(tree: Tree, row: number): number {
  const parent = tree.parent(row);
  if (parent < 0) return row;
  return tree.kind(row) === ATTRIBUTE ? parent + 1 : tree.content(parent);
}

function endOfSiblings(tree: Tree, row: number): number {
  const parent = tree.parent(row);
  if (parent < 0) return row + 1;
  return tree.kind(row) === ATTRIBUTE ? tree.content(parent) : tree.end(parent);
}
