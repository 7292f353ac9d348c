import type { Tree } from "../../xml/tree.js";

/** Keeps what has been worked out about a tree, for as long as both the tree and an owner, such as a run, live. */
export class TreeMemory<Value> {
  readonly #byOwner = new WeakMap<object, WeakMap<Tree, Value>>();

  get(owner: object, tree: Tree): Value | undefined {
    return this.#byOwner.get(owner)?.get(tree);
  }

  set<Kept extends Value>(owner: object, tree: Tree, value: Kept): Kept {
    this.#byOwner.set(owner, (this.#byOwner.get(owner) ?? new WeakMap<Tree, Value>()).set(tree, value));
    return value;
  }

  delete(owner: object, tree: Tree): void {
    this.#byOwner.get(owner)?.delete(tree);
  }
}
