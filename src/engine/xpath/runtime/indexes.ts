import { XmlNode } from "../../xml/node.js";
import type { Tree } from "../../xml/tree.js";
import { XPathError } from "../error.js";
import { type Item, isNode, isUntyped, type Sequence } from "../values/items.js";
import { ALL, WALKS } from "./axes.js";
import { stringValueOf } from "./items.js";
import { type Accept, countRows, type LongAxis, type Rows, rowsOfType, sortedFor, spanOf, walkRows } from "./rows.js";

// Stylesheets count the nodes before each node, and search the document for each reference. Done as written, either
// takes quadratic time, so a step that has cost as much as an index would is given one.

/** Over fewer rows or items, scanning is as quick as looking up. */
const SHORT = 128;

export interface IndexedStep {
  readonly axis: LongAxis;
  readonly mask: number;
  readonly type: number;
  /** The same for steps that can share an index. */
  readonly signature: string;
}

type KeysOf = (item: Item) => Sequence;
type ByText = ReadonlyMap<string, Rows>;

/** An index that is built once the scans that it would have saved have cost as much. */
class Earned<Index> {
  #owed: number;
  #index: Index | undefined;

  constructor(cost: number) {
    this.#owed = cost;
  }

  scanned(cost: number): void {
    this.#owed -= cost;
  }

  get(build: () => Index | undefined): Index | undefined {
    if (this.#index === undefined && this.#owed < 0) {
      // If it cannot be built now, it never can.
      this.#owed = Number.POSITIVE_INFINITY;
      this.#index = unlessItFails(build);
    }
    return this.#index;
  }
}

/** Trees and sequences never change, so an index holds for as long as its subject lives. */
class Indexes<Index> {
  readonly #bySubject = new WeakMap<Tree | Sequence, Map<string, Earned<Index>>>();

  of(subject: Tree | Sequence, signature: string, cost: number): Earned<Index> {
    const known = this.#bySubject.get(subject) ?? new Map<string, Earned<Index>>();
    let earned = known.get(signature);
    if (!earned) {
      earned = new Earned(cost);
      this.#bySubject.set(subject, known.set(signature, earned));
    }
    return earned;
  }
}

const counted = new Indexes<Rows>();
const keyed = new Indexes<ByText>();

/** An index evaluates more than the expression as written would. Only the scan can tell if an error is its own. */
function unlessItFails<Result>(evaluate: () => Result): Result | undefined {
  try {
    return evaluate();
  } catch (thrown) {
    if (thrown instanceof XPathError) return undefined;
    throw thrown;
  }
}

function scan(earned: Earned<unknown>, step: IndexedStep, from: XmlNode, accept: Accept, limit: number): XmlNode[] {
  const charging: Accept = (node) => {
    earned.scanned(1);
    return accept === undefined || accept(node);
  };
  return WALKS[step.axis](from, step.mask, step.type, charging, limit);
}

/** The number of nodes that a step gives. `accept` must depend on nothing but its node. */
export function countAlong(step: IndexedStep, from: XmlNode, accept: Accept): number {
  const { axis, mask, type } = step;
  const { tree } = from;
  if (spanOf(axis, from) < SHORT) return WALKS[axis](from, mask, type, accept, ALL).length;
  const earned = counted.of(tree, step.signature, tree.size);
  const rows = earned.get(() => {
    const accepted = rowsOfType(tree, mask, type).filter((row) => accept?.(new XmlNode(tree, row)) ?? true);
    return sortedFor(axis, tree, accepted);
  });
  return rows ? countRows(rows, axis, from) : scan(earned, step, from, accept, ALL).length;
}

/** As a `Walk`, where `accept` takes no node unless one of its keys equals one of the values. */
export function walkByValue(
  step: IndexedStep,
  from: XmlNode,
  accept: Accept,
  limit: number,
  keysOf: KeysOf,
  values: () => Sequence,
): XmlNode[] {
  const { axis, mask, type } = step;
  const { tree } = from;
  if (spanOf(axis, from) < SHORT) return WALKS[axis](from, mask, type, accept, limit);
  const earned = keyed.of(tree, step.signature, tree.size);
  const index = earned.get(() =>
    indexByText(sortedFor(axis, tree, rowsOfType(tree, mask, type)), (row) => keysOf(new XmlNode(tree, row))),
  );
  const rows = index && lookUp(index, values, (merged) => sortedFor(axis, tree, merged));
  return rows ? walkRows(rows, axis, from, accept, limit) : scan(earned, step, from, accept, limit);
}

/** Some of the items, in their order, among which are all that have a key equal to one of the values. */
export function narrowedByValue(items: Sequence, signature: string, keysOf: KeysOf, values: () => Sequence): Sequence {
  if (items.length < SHORT) return items;
  const earned = keyed.of(items, signature, 2 * items.length);
  const index = earned.get(() => indexByText(items.keys(), (place) => keysOf(items[place])));
  const places = index && lookUp(index, values, (merged) => merged.sort((a, b) => a - b));
  if (!places) earned.scanned(items.length);
  return places?.map((place) => items[place]) ?? items;
}

/** Nothing if one is of another type, since `=` then converts. */
function textsOf(items: Sequence): string[] | undefined {
  const areText = items.every((item) => typeof item === "string" || isNode(item) || isUntyped(item));
  return areText ? items.map(stringValueOf) : undefined;
}

function indexByText(entries: Iterable<number>, keysOf: (entry: number) => Sequence): ByText | undefined {
  const index = new Map<string, number[]>();
  for (const entry of entries) {
    const texts = textsOf(keysOf(entry));
    if (!texts) return undefined;
    for (const text of texts) {
      const others = index.get(text);
      if (!others) index.set(text, [entry]);
      else if (others.at(-1) !== entry) others.push(entry);
    }
  }
  return index;
}

function lookUp(index: ByText, values: () => Sequence, sorted: (merged: number[]) => Rows): Rows | undefined {
  const texts = unlessItFails(() => textsOf(values()));
  if (!texts) return undefined;
  const lists = [...new Set(texts)].map((text) => index.get(text) ?? []);
  return lists.length === 1 ? lists[0] : sorted([...new Set(lists.flat())]);
}
