import type { AtomicType } from "./atomic-types.js";

/** What is left out matches anything. A name test has the principal node kind of its axis. */
export interface NodeTest {
  /** One of the kinds of xml/tree.ts. */
  readonly nodeKind?: number;
  readonly uri?: string;
  readonly local?: string;
  /** In place of `uri`, under `namesAsWritten`. */
  readonly prefix?: string;
  /** The test names a type, as in `element(a, xs:untyped)`: whether nodes that were not validated have that type. */
  readonly typeFits?: boolean;
  /** For `document-node(element(…))`. */
  readonly element?: NodeTest;
}

export type ItemType =
  | { readonly kind: "item" }
  | { readonly kind: "node"; readonly test: NodeTest }
  | { readonly kind: "atomic"; readonly type: AtomicType }
  /** `function(*)` has no signature. */
  | { readonly kind: "function"; readonly signature?: FunctionSignature }
  /** `map(*)` is `map(xs:anyAtomicType, item()*)`, and `array(*)` is `array(item()*)`. */
  | { readonly kind: "map"; readonly key: AtomicType; readonly value: SequenceType }
  | { readonly kind: "array"; readonly member: SequenceType };

export interface FunctionSignature {
  readonly parameters: readonly SequenceType[];
  readonly result: SequenceType;
}

/** `empty-sequence()`, no indicator, `?`, `*` and `+`. */
export type Occurrence = "none" | "one" | "optional" | "any" | "some";

export interface SequenceType {
  readonly item: ItemType;
  readonly occurs: Occurrence;
}

export const ANY_SEQUENCE: SequenceType = { item: { kind: "item" }, occurs: "any" };
