import type { XmlNode } from "../../xml/node.js";
import { compareOrder } from "../../xpath/runtime/nodes.js";
import { areSame, compareValues, hashOf } from "../../xpath/values/compare.js";
import { type Atomic, EMPTY, TextValue, typeOf } from "../../xpath/values/items.js";
import { countLow } from "../../xpath/runtime/search.js";

export type CompareStrings = (a: string, b: string) => number;

interface Entry {
  readonly value: Atomic;
  readonly nodes: XmlNode[];
}

/** The nodes of one tree by their values of one key, compared as `eq` does. Nodes are added in document order. */
export class KeyIndex {
  readonly #collation: CompareStrings | undefined;
  readonly #byText = new Map<string, XmlNode[]>();
  readonly #byHash = new Map<unknown, Entry[]>();
  #collated: string[] | undefined;

  constructor(collation: CompareStrings | undefined) {
    this.#collation = collation;
  }

  add(value: Atomic, node: XmlNode): void {
    const text = textOf(value);
    const nodes = text === undefined ? this.#entryFor(value).nodes : this.#byText.get(text);
    if (nodes === undefined) this.#byText.set(text as string, [node]);
    else if (nodes.at(-1) !== node) nodes.push(node);
  }

  get(value: Atomic): readonly XmlNode[] {
    const text = textOf(value);
    if (text === undefined) return this.#getTyped(value);
    return this.#collation ? this.#getCollated(text, this.#collation) : (this.#byText.get(text) ?? EMPTY);
  }

  /** Equality between numbers of different types is not transitive, so each type has entries of its own. */
  #entryFor(value: Atomic): Entry {
    const hash = hashOf(value);
    const entries = this.#byHash.get(hash) ?? [];
    let entry = entries.find((each) => typeOf(each.value) === typeOf(value) && areSame(each.value, value));
    if (entry === undefined) {
      entry = { value, nodes: [] };
      entries.push(entry);
      this.#byHash.set(hash, entries);
    }
    return entry;
  }

  #getTyped(value: Atomic): readonly XmlNode[] {
    const isNotANumber = !compareValues("eq", value, value);
    if (isNotANumber) return EMPTY;
    const entries = this.#byHash.get(hashOf(value)) ?? [];
    return merged(entries.filter((entry) => areSame(entry.value, value)).map((entry) => entry.nodes));
  }

  #getCollated(text: string, compare: CompareStrings): readonly XmlNode[] {
    this.#collated ??= [...this.#byText.keys()].sort(compare);
    const start = countLow(this.#collated, (each) => compare(each, text) < 0);
    const end = countLow(this.#collated, (each) => compare(each, text) <= 0);
    return merged(this.#collated.slice(start, end).map((each) => this.#byText.get(each) ?? EMPTY));
  }
}

function textOf(value: Atomic): string | undefined {
  if (typeof value === "string") return value;
  return value instanceof TextValue ? value.text : undefined;
}

/** The union of lists from one index, which has a single handle for each node. */
export function merged(lists: readonly (readonly XmlNode[])[]): readonly XmlNode[] {
  if (lists.length <= 1) return lists[0] ?? EMPTY;
  return [...new Set(lists.flat())].sort(compareOrder);
}
