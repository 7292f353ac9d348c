import { XmlNode } from "../../xml/node.js";
import { TEXT } from "../../xml/tree.js";
import { fail } from "../error.js";
import { ANY_SEQUENCE, type FunctionSignature } from "./sequence-types.js";
import { xs } from "./atomic-types.js";
import { cast, describeValue } from "./cast.js";
import { type Atomic, FunctionItem, type Item, isUntyped, type Sequence, untyped } from "./items.js";
import { IntegerValue } from "./numbers.js";

const SIGNATURE: FunctionSignature = {
  parameters: [{ item: { kind: "atomic", type: xs.integer }, occurs: "one" }],
  result: ANY_SEQUENCE,
};

/** An array, which never changes. */
export class ArrayItem extends FunctionItem {
  readonly size: number;
  /** Shared with the arrays that `append` has made from this one, so it may be longer than `size`. */
  #members: readonly Sequence[];
  /** Nobody else has seen `#members`, so it may grow. */
  #canGrow = false;

  constructor(members: readonly Sequence[]) {
    super();
    this.size = members.length;
    this.#members = members;
  }

  override get signature(): FunctionSignature {
    return SIGNATURE;
  }

  get members(): readonly Sequence[] {
    if (this.#canGrow) this.#members = this.#members.slice(0, this.size);
    this.#canGrow = false;
    return this.#members;
  }

  override call([position]: readonly Sequence[]): Sequence {
    const values = atomizeSequence(position);
    if (values.length !== 1) fail("XPTY0004", `a position in an array must be one value, but is ${values.length}.`);
    return this.get(positionOf(values[0]));
  }

  /** Counts from 1. */
  get(position: number): Sequence {
    if (position >= 1 && position <= this.size) return this.#members[position - 1];
    return fail("FOAY0001", `there is no position ${position} in an array of ${this.size}.`);
  }

  /** Copies nothing where an array is built up member by member. */
  append(member: Sequence): ArrayItem {
    const isNewest = this.#canGrow && this.#members.length === this.size;
    const members = isNewest ? (this.#members as Sequence[]) : this.#members.slice(0, this.size);
    members.push(member);
    const longer = new ArrayItem(members);
    longer.#canGrow = true;
    return longer;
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
