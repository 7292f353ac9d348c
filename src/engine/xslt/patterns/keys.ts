import type { Dialect } from "../../dialect.js";
import { XmlNode } from "../../xml/node.js";
import { DOCUMENT, NAMESPACE, type Tree } from "../../xml/tree.js";
import { fail } from "../../xpath/error.js";
import { stringValueOf, stringValueOf1 } from "../../xpath/runtime/items.js";
import { namespaceNodesOf, ownerOf } from "../../xpath/runtime/nodes.js";
import type { Atomic } from "../../xpath/values/items.js";
import { type Candidates, CandidateTable } from "./candidates.js";
import { CompositeIndex } from "./composite-index.js";
import { type CompareStrings, KeyIndex, merged } from "./key-index.js";
import { TreeMemory } from "./memory.js";
import { countLow } from "../../xpath/runtime/search.js";

/** Atomized values, in any of the shapes that compiled code gives. An untyped value may come as a string. */
export type KeyValues = Atomic | readonly Atomic[] | undefined;

/** One alternative of the pattern of one xsl:key. `State` is what the compiled code knows of one transformation. */
export interface KeyRule<State> {
  readonly candidates: Candidates;
  /** Asked only about candidates. Left out where they all match. */
  readonly test?: (node: XmlNode, state: State) => boolean;
  readonly use: (node: XmlNode, state: State) => KeyValues;
}

export interface KeyOptions {
  /** For messages. */
  readonly name: string;
  /** If it is compatible, all values are compared as strings. */
  readonly dialect: Dialect;
  /** Code points, if left out. */
  readonly collation?: CompareStrings;
  /** The values of a node, and those that are looked up, are the parts of one key. */
  readonly composite?: boolean;
  /** The rules read nothing but the tree, so that an index serves later transformations too. */
  readonly lasting: boolean;
}

/** All the xsl:key declarations of one name (XSLT 2.0, 16.3). It is made once for a stylesheet. */
export class Key<State extends object> {
  readonly #rules: CandidateTable<KeyRule<State>>;
  readonly #options: KeyOptions;
  /** Namespace nodes are costly to make, so only a pattern that asks for them by their axis gets them. */
  readonly #seesNamespaces: boolean;
  readonly #indexes = new TreeMemory<KeyIndex | CompositeIndex | "building">();

  constructor(rules: readonly KeyRule<State>[], options: KeyOptions) {
    this.#rules = new CandidateTable(rules);
    this.#options = options;
    this.#seesNamespaces = rules.some(
      ({ candidates: { kinds } }) => kinds.includes(NAMESPACE) && !kinds.includes(DOCUMENT),
    );
  }

  /** The nodes with any of these values, among `top` and what is below it, in document order. */
  find(values: KeyValues, top: XmlNode, state: State): readonly XmlNode[] {
    const nodes = this.#lookUp(this.#indexOf(top.tree, state), values);
    return top.index === 0 ? nodes : within(top, nodes);
  }

  #lookUp(index: KeyIndex | CompositeIndex, values: KeyValues): readonly XmlNode[] {
    if (!(index instanceof KeyIndex)) return index.get(listOf(values).map((value) => this.#comparable(value)));
    if (typeof values === "string") return index.get(values);
    return merged(listOf(values).map((value) => index.get(this.#comparable(value))));
  }

  #indexOf(tree: Tree, state: State): KeyIndex | CompositeIndex {
    const owner = this.#options.lasting ? this : state;
    const known = this.#indexes.get(owner, tree);
    if (known === "building") fail("XTDE0640", `the key ${this.#options.name} is defined in terms of itself`);
    if (known) return known;
    this.#indexes.set(owner, tree, "building");
    try {
      return this.#indexes.set(owner, tree, this.#build(tree, state));
    } catch (error) {
      this.#indexes.delete(owner, tree);
      throw error;
    }
  }

  #build(tree: Tree, state: State): KeyIndex | CompositeIndex {
    const { composite, collation } = this.#options;
    const index = composite ? new CompositeIndex(collation) : new KeyIndex(collation);
    for (let row = 0, size = tree.size; row < size; row++) {
      if (this.#rules.for(tree.type(row)).length > 0) this.#add(index, new XmlNode(tree, row), state);
      if (!this.#seesNamespaces) continue;
      for (const node of namespaceNodesOf(new XmlNode(tree, row))) this.#add(index, node, state);
    }
    return index;
  }

  #add(index: KeyIndex | CompositeIndex, node: XmlNode, state: State): void {
    for (const { test, use } of this.#rules.for(node.tree.type(node.index))) {
      if (test && !test(node, state)) continue;
      const values = listOf(use(node, state));
      if (index instanceof KeyIndex) for (const value of values) index.add(this.#comparable(value), node);
      else
        index.add(
          values.map((value) => this.#comparable(value)),
          node,
        );
    }
  }

  #comparable(value: Atomic): Atomic {
    const { dialect } = this.#options;
    if (typeof value === "string" || !dialect.compatible) return value;
    return dialect.oldNumbers ? stringValueOf1(value) : stringValueOf(value);
  }
}

function listOf(values: KeyValues): readonly Atomic[] {
  if (Array.isArray(values)) return values;
  return values === undefined ? [] : [values as Atomic];
}

function within(top: XmlNode, nodes: readonly XmlNode[]): readonly XmlNode[] {
  const countBefore = (row: number): number => countLow(nodes, (node) => (ownerOf(node) ?? node).index < row);
  return nodes.slice(countBefore(top.index), countBefore(top.tree.end(top.index)));
}
