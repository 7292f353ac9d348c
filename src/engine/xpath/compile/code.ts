import type { ItemType, NodeTest, Occurrence, SequenceType } from "../syntax/tree.js";
import { type AtomicType, derivesFrom, xs } from "../values/atomic-types.js";
import type { Js } from "./unit.js";

/**
 * A compiled expression, with its inferred type.
 *
 * The occurrence decides the shape of the JavaScript value: "one" is the item itself; "optional" and "none" are the
 * item or undefined; "any" and "some" are an array. So an expression that is known to be one string is just a string.
 */
export interface Code extends SequenceType {
  /** Safe to use as an operand, and evaluated at most once by whoever uses it. */
  readonly js: Js;
  /** Held as a primitive: an xs:integer as a number, an xs:string or xs:untypedAtomic as a string. Never in an array. */
  readonly raw?: boolean;
  /** Nodes in document order, each once. With "peers", none is an ancestor of another either. */
  readonly order?: "document" | "peers";
  /** Cheaper code for the first item alone. */
  readonly first?: () => Code;
  /** Cheaper code for whether there is any item. */
  readonly exists?: () => Js;
  /** Cheaper code for the number of items. */
  readonly count?: () => Js;
  /** Cheaper code for `firstResult` of the items and a function that takes no notice of position. */
  readonly search?: (each: Js) => Js;
  /** Cheaper code for the atomized value of a node. */
  readonly atomized?: () => Code;
  /** For `a to b`, its operands, so that the range need not be built. */
  readonly bounds?: readonly [from: Js, to: Js];
}

export const ITEM: ItemType = { kind: "item" };
export const NODE: ItemType = { kind: "node", test: {} };
/** The type of a value of which nothing is known. Its shape is an array. */
export const ANYTHING: SequenceType = { item: ITEM, occurs: "any" };
export const NOTHING: Code = { js: "undefined", item: ITEM, occurs: "none" };

export function atomic(type: AtomicType): ItemType {
  return { kind: "atomic", type };
}

export function nodeOf(test: NodeTest): ItemType {
  return { kind: "node", test };
}

export function one(js: Js, item: ItemType): Code {
  return { js, item, occurs: "one" };
}

export function stringCode(js: Js): Code {
  return { js, item: atomic(xs.string), occurs: "one", raw: true };
}

export function booleanCode(js: Js): Code {
  return one(js, atomic(xs.boolean));
}

export function doubleCode(js: Js): Code {
  return one(js, atomic(xs.double));
}

/** An xs:integer that `js` gives as a JavaScript number. */
export function intCode(js: Js): Code {
  return { js, item: atomic(xs.integer), occurs: "one", raw: true };
}

/** The same value and type, now found in the variable `js`. */
export function stored({ item, occurs, raw, order }: Code, js: Js): Code {
  return { js, item, occurs, raw, order };
}

export function isArray({ occurs }: { readonly occurs: Occurrence }): boolean {
  return occurs === "any" || occurs === "some";
}

export function mayBeEmpty({ occurs }: { readonly occurs: Occurrence }): boolean {
  return occurs !== "one" && occurs !== "some";
}

export function occurrenceOf(canBeEmpty: boolean, canBeSeveral: boolean): Occurrence {
  if (canBeSeveral) return canBeEmpty ? "any" : "some";
  return canBeEmpty ? "optional" : "one";
}

/** Whether every item is known to be of this atomic type. */
export function holds({ item }: SequenceType, type: AtomicType): boolean {
  return item.kind === "atomic" && derivesFrom(item.type, type);
}

/** Whether every item of the type `inner` is of the type `outer`. */
export function isWithin(inner: ItemType, outer: ItemType): boolean {
  if (outer.kind === "item") return true;
  if (outer.kind === "atomic") return inner.kind === "atomic" && derivesFrom(inner.type, outer.type);
  if (inner.kind !== "node" || outer.kind !== "node" || outer.test.element || outer.test.typeFits === false)
    return false;
  return (["nodeKind", "uri", "local"] as const).every(
    (part) => (outer.test[part] ?? inner.test[part]) === inner.test[part],
  );
}

/** The nearest type that covers both. */
export function commonItemType(one: SequenceType, other: SequenceType): ItemType {
  if (one.occurs === "none" || isWithin(one.item, other.item)) return other.item;
  if (other.occurs === "none" || isWithin(other.item, one.item)) return one.item;
  if (one.item.kind === "node" && other.item.kind === "node") {
    const { nodeKind } = one.item.test;
    return nodeKind === other.item.test.nodeKind ? nodeOf({ nodeKind }) : NODE;
  }
  if (one.item.kind !== "atomic" || other.item.kind !== "atomic") return ITEM;
  return atomic(holds(one, xs.numeric) && holds(other, xs.numeric) ? xs.numeric : xs.anyAtomicType);
}
