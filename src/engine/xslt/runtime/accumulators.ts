import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, NAMESPACE, type Tree } from "../../xml/tree.js";
import { fail } from "../../xpath/error.js";
import type { Item, Sequence } from "../../xpath/values/items.js";

// Accumulators (XSLT 3.0, 18.2).

/** A node is visited before its descendants, and again after them. */
export type Phase = "start" | "end";

interface AccumulatorRule<State> {
  readonly phase: Phase;
  readonly matcher: (t: State) => (node: XmlNode) => boolean;
  readonly next: (t: State, node: XmlNode, value: Sequence) => Sequence;
}

/** `State` is what the compiled code knows of one transformation. */
export interface Accumulator<State> {
  readonly name: QName;
  readonly initial: (t: State, root: XmlNode) => Sequence;
  /** Of those that match, the last counts. */
  readonly rules: readonly AccumulatorRule<State>[];
}

/** What one transformation knows of the accumulators' values on each tree. */
export class Accumulations<State> {
  readonly #traversals = new WeakMap<Tree, Map<Accumulator<State>, Traversal<State>>>();
  readonly #applicable = new WeakMap<Tree, readonly QName[]>();
  readonly #originals = new WeakMap<Tree, (row: number) => XmlNode>();

  /** Without this, every accumulator applies to a tree. */
  restrict(tree: Tree, names: readonly QName[]): void {
    this.#applicable.set(tree, names);
  }

  /** The nodes of a copy have the values of their originals. */
  copied(copy: Tree, originalOf: (row: number) => XmlNode): void {
    this.#originals.set(copy, originalOf);
  }

  valueAt(t: State, accumulator: Accumulator<State>, item: Item, phase: Phase): Sequence {
    if (!(item instanceof XmlNode) || item.kind === ATTRIBUTE || item.kind === NAMESPACE) {
      fail("XTTE3360", "accumulators have values only on nodes, and not on attributes or namespaces.");
    }
    const { tree, index } = item;
    const original = this.#originals.get(tree)?.(index);
    if (original) return this.valueAt(t, accumulator, original, phase);
    const { fingerprint, lexical } = accumulator.name;
    if (this.#applicable.get(tree)?.every((name) => name.fingerprint !== fingerprint)) {
      const where = "of the initial xsl:mode, or of the instruction that reads it";
      fail(
        "XTDE3362",
        `the accumulator ${lexical} does not apply to this document. Name it in use-accumulators ${where}.`,
      );
    }
    const ofTree = this.#traversals.get(tree) ?? new Map<Accumulator<State>, Traversal<State>>();
    const traversal = ofTree.get(accumulator) ?? new Traversal(accumulator, tree);
    this.#traversals.set(tree, ofTree.set(accumulator, traversal));
    return traversal.valueAt(t, index, phase);
  }
}

/** One accumulator's way through one tree. It goes only as far as is asked, so that rules can use each other's values. */
class Traversal<State> {
  readonly #accumulator: Accumulator<State>;
  readonly #tree: Tree;
  /** By row. */
  readonly #values: Record<Phase, (Sequence | undefined)[]>;
  #value: Sequence | undefined;
  /** The next node to enter, and the innermost that has not been left. */
  #next = 0;
  #open = -1;
  #isMoving = false;

  constructor(accumulator: Accumulator<State>, tree: Tree) {
    this.#accumulator = accumulator;
    this.#tree = tree;
    this.#values = { start: Array.from({ length: tree.size }), end: Array.from({ length: tree.size }) };
  }

  valueAt(t: State, row: number, phase: Phase): Sequence {
    const values = this.#values[phase];
    let value = values[row];
    if (value) return value;
    if (this.#isMoving) fail("XTDE3400", `the accumulator ${this.#accumulator.name.lexical} depends on itself.`);
    this.#isMoving = true;
    try {
      for (; !value; value = values[row]) this.#step(t);
      return value;
    } finally {
      this.#isMoving = false;
    }
  }

  #step(t: State): void {
    const tree = this.#tree;
    if (this.#open >= 0 && this.#next >= tree.end(this.#open)) {
      this.#visit(t, this.#open, "end");
      this.#open = tree.parent(this.#open);
    } else {
      this.#visit(t, this.#next, "start");
      this.#open = this.#next;
      this.#next = tree.content(this.#open);
    }
  }

  #visit(t: State, row: number, phase: Phase): void {
    const { initial, rules } = this.#accumulator;
    const node = new XmlNode(this.#tree, row);
    this.#value ??= initial(t, node);
    const rule = rules.findLast((each) => each.phase === phase && each.matcher(t)(node));
    if (rule) this.#value = rule.next(t, node, this.#value);
    this.#values[phase][row] = this.#value;
  }
}
