import { XmlNode } from "../../xml/node.js";
import { TEXT } from "../../xml/tree.js";
import { fail } from "../error.js";
import { ANY_SEQUENCE, type FunctionSignature } from "./sequence-types.js";
import { xs } from "./atomic-types.js";
import { cast, describeValue } from "./cast.js";
import { type Atomic, FunctionItem, type Item, isUntyped, type Sequence, untyped } from "./items.js";
import { IntegerValue } from "./numbers.js";

const FEW_MEMBERS = 16;

const SIGNATURE: FunctionSignature = {
  parameters: [{ item: { kind: "atomic", type: xs.integer }, occurs: "one" }],
  result: ANY_SEQUENCE,
};

/** The members of arrays that are made from one another. */
interface Store {
  readonly members: readonly Sequence[];
  /** Nobody else has seen `members`, so it may grow. */
  readonly canGrow: boolean;
  /** By type, how many members from the first on are known to be of it. */
  passed?: WeakMap<object, number>;
}

/** An array, which never changes. Neither appending member by member nor taking a part copies it. */
export class ArrayItem extends FunctionItem {
  #store: Store;
  #start = 0;
  #size: number;

  constructor(members: readonly Sequence[]) {
    super();
    this.#store = { members, canGrow: false };
    this.#size = members.length;
  }

  static #within(store: Store, start: number, size: number): ArrayItem {
    const array = new ArrayItem(store.members);
    array.#store = store;
    array.#start = start;
    array.#size = size;
    return array;
  }

  get size(): number {
    return this.#size;
  }

  override get signature(): FunctionSignature {
    return SIGNATURE;
  }

  get members(): readonly Sequence[] {
    const { members, canGrow } = this.#store;
    return canGrow || members.length > this.#size ? this.#copy() : members;
  }

  #copy(): Sequence[] {
    return this.#store.members.slice(this.#start, this.#start + this.#size);
  }

  override call([position]: readonly Sequence[]): Sequence {
    const values = atomizeSequence(position);
    if (values.length !== 1) fail("XPTY0004", `a position in an array must be one value, but is ${values.length}.`);
    return this.get(positionOf(values[0]));
  }

  /** Counts from 1. */
  get(position: number): Sequence {
    if (position >= 1 && position <= this.size) return this.#store.members[this.#start + position - 1];
    return fail("FOAY0001", `there is no position ${position} in an array of ${this.size}.`);
  }

  /** From one index to before another, both within the array. */
  slice(start: number, end: number = this.#size): ArrayItem {
    return ArrayItem.#within(this.#store, this.#start + start, end - start);
  }

  append(member: Sequence): ArrayItem {
    const store = this.#store;
    if (!store.canGrow || store.members.length > this.#start + this.#size) {
      return ArrayItem.#within({ members: [...this.members, member], canGrow: true }, 0, this.#size + 1);
    }
    (store.members as Sequence[]).push(member);
    return ArrayItem.#within(store, this.#start, this.#size + 1);
  }

  /** A test for the type `kind`. Members that have passed it in another array are not tested again. */
  every(kind: object, test: (member: Sequence) => boolean): boolean {
    if (this.#size <= FEW_MEMBERS) return this.members.every(test);
    const store = this.#store;
    const end = this.#start + this.#size;
    store.passed ??= new WeakMap();
    let passed = store.passed.get(kind) ?? 0;
    while (passed < end && test(store.members[passed])) passed++;
    store.passed.set(kind, passed);
    return passed >= end || (passed < this.#start && this.members.every(test));
  }
}

/** A key by which an array is called or looked into. */
export function positionOf(key: Atomic): number {
  if (typeof key === "bigint") return Number(key);
  if (key instanceof IntegerValue) return Number(key.value);
  if (isUntyped(key)) return Number(cast(key, xs.integer));
  return fail("XPTY0004", `a position in an array must be an xs:integer, but is ${describeValue(key)}.`);
}

/** The items, with every array replaced by its members, at any depth. */
export function flatten(items: Sequence, into: Item[] = []): Item[] {
  for (const item of items) {
    if (!(item instanceof ArrayItem)) into.push(item);
    else for (const member of item.members) flatten(member, into);
  }
  return into;
}

/** Atomizes an item that is no array (XPath 3.1, 2.4.2). */
export function atomizeItem(item: Item): Atomic {
  if (item instanceof XmlNode) return item.kind <= TEXT ? untyped(item.stringValue) : item.stringValue;
  return item instanceof FunctionItem ? fail("FOTY0013", "a map or a function has no atomic value.") : item;
}

export function atomizeSequence(items: Sequence): readonly Atomic[] {
  const values: Atomic[] = [];
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    if (item instanceof ArrayItem) return flatten(items).map(atomizeItem);
    values.push(atomizeItem(item));
  }
  return values;
}
