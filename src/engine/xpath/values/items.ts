import { XmlNode } from "../../xml/node.js";
import { type AtomicType, xs } from "./atomic-types.js";

/** An atomic value of a type that JavaScript has no primitive for. */
export abstract class TypedValue {
  abstract readonly type: AtomicType;
  /** The result of casting to xs:string. */
  abstract toString(): string;
}

/** A value that is text: an xs:untypedAtomic, an xs:anyURI, or of a type derived from xs:string. */
export class TextValue extends TypedValue {
  readonly type: AtomicType;
  readonly text: string;

  constructor(type: AtomicType, text: string) {
    super();
    this.type = type;
    this.text = text;
  }

  override toString(): string {
    return this.text;
  }
}

/** A string is an xs:string, a number an xs:double, and a bigint an xs:integer. */
export type Atomic = string | boolean | number | bigint | TypedValue;
export type Item = XmlNode | Atomic;
/** Never changed once it has been handed on. */
export type Sequence = readonly Item[];

export const EMPTY: readonly never[] = [];

export function untyped(text: string): TextValue {
  return new TextValue(xs.untypedAtomic, text);
}

export function isUntyped(item: Item): item is TextValue {
  return item instanceof TextValue && item.type === xs.untypedAtomic;
}

export function isNode(item: Item | undefined): item is XmlNode {
  return item instanceof XmlNode;
}

export function typeOf(value: Atomic): AtomicType {
  switch (typeof value) {
    case "string":
      return xs.string;
    case "boolean":
      return xs.boolean;
    case "number":
      return xs.double;
    case "bigint":
      return xs.integer;
    default:
      return value.type;
  }
}
