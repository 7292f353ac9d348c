import type { ItemType, NodeTest, Occurrence, SequenceType } from "../syntax/tree.js";
import { type AtomicType, derivesFrom, xs } from "../values/atomic-types.js";

/**
 * What is known of a value, and so how it is held.
 *
 * The occurrence decides the shape of the JavaScript value: "one" is the item itself; "optional" and "none" are the
 * item or undefined; "any" and "some" are an array. So an expression that is known to be one string is just a string.
 */
export interface Type extends SequenceType {
  /** Held as a primitive: an xs:integer as a number, an xs:string or xs:untypedAtomic as a string. Never in an array. */
  readonly raw?: boolean;
  /** Nodes in document order, each once. With "peers", none is an ancestor of another either. */
  readonly order?: "document" | "peers";
  /** It is run for what it does, and has no value. */
  readonly isVoid?: boolean;
}

export function atomic(type: AtomicType): ItemType {
  return { kind: "atomic", type };
}

export function nodeOf(test: NodeTest): ItemType {
  return { kind: "node", test };
}

export function one(item: ItemType): Type {
  return { item, occurs: "one" };
}

export function optional(item: ItemType): Type {
  return { item, occurs: "optional" };
}

export const ITEM: ItemType = { kind: "item" };
export const NODE: ItemType = nodeOf({});

/** A value of which nothing is known. Its shape is an array. */
export const ANYTHING: Type = { item: ITEM, occurs: "any" };
export const BOOLEAN: Type = one(atomic(xs.boolean));
export const DOUBLE: Type = one(atomic(xs.double));
export const STRING: Type = { ...one(atomic(xs.string)), raw: true };
export const UNTYPED: Type = { ...one(atomic(xs.untypedAtomic)), raw: true };
/** An xs:integer that is held as a JavaScript number. */
export const INT: Type = { ...one(atomic(xs.integer)), raw: true };
/** A value of JavaScript that only the runtime understands. */
export const OPAQUE: Type = one(ITEM);
export const VOID: Type = { item: ITEM, occurs: "none", isVoid: true };

/** The type alone, of something that has more members. */
export function typeOfValue({ item, occurs, raw, order }: Type): Type {
  return { item, occurs, raw, order };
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

export function isRawText(type: Type): boolean {
  return type.raw === true && !holds(type, xs.integer);
}

export function isRawNumber(type: Type): boolean {
  return holds(type, xs.double) || (type.raw === true && holds(type, xs.integer));
}

/** Atomizing an array changes the number of items. */
export function mayHoldArrays({ item }: SequenceType): boolean {
  return item.kind !== "atomic" && item.kind !== "node";
}

/** Whether every item of the type `inner` is known to be of the type `outer`. */
export function isWithin(inner: ItemType, outer: ItemType): boolean {
  if (outer.kind === "item" || inner === outer) return true;
  if (outer.kind === "atomic") return inner.kind === "atomic" && derivesFrom(inner.type, outer.type);
  if (inner.kind !== "node" || outer.kind !== "node") return false;
  if (outer.test.element || outer.test.typeFits === false) return false;
  return (["nodeKind", "uri", "local"] as const).every(
    (part) => (outer.test[part] ?? inner.test[part]) === inner.test[part],
  );
}

/** The nearest type that covers both. */
export function commonItemType(first: SequenceType, second: SequenceType): ItemType {
  if (first.occurs === "none") return second.item;
  if (second.occurs === "none" || isWithin(second.item, first.item)) return first.item;
  if (isWithin(first.item, second.item)) return second.item;
  if (first.item.kind === "node" && second.item.kind === "node") {
    const { nodeKind } = first.item.test;
    return nodeKind === second.item.test.nodeKind ? nodeOf({ nodeKind }) : NODE;
  }
  if (first.item.kind !== "atomic" || second.item.kind !== "atomic") return ITEM;
  return atomic(holds(first, xs.numeric) && holds(second, xs.numeric) ? xs.numeric : xs.anyAtomicType);
}
