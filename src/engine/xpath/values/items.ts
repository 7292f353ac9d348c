import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import type { FunctionSignature } from "./sequence-types.js";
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

/** A function as a value. Maps and arrays are functions too. */
export abstract class FunctionItem {
  abstract get signature(): FunctionSignature;

  /** Takes as many arguments as its arity, and converts them to the types of its parameters itself. */
  abstract call(args: readonly Sequence[]): Sequence;

  get name(): QName | undefined {
    return undefined;
  }

  get arity(): number {
    return this.signature.parameters.length;
  }
}

/** A function that is neither a map nor an array. */
export class FunctionValue extends FunctionItem {
  readonly call: (args: readonly Sequence[]) => Sequence;
  readonly #signature: FunctionSignature;
  readonly #name: QName | undefined;

  constructor(signature: FunctionSignature, call: FunctionValue["call"], name?: QName) {
    super();
    this.call = call;
    this.#signature = signature;
    this.#name = name;
  }

  override get signature(): FunctionSignature {
    return this.#signature;
  }

  override get name(): QName | undefined {
    return this.#name;
  }
}

/** A string is an xs:string, a number an xs:double, and a bigint an xs:integer. */
export type Atomic = string | boolean | number | bigint | TypedValue;
export type Item = XmlNode | Atomic | FunctionItem;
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

export function isAtomic(item: Item): item is Atomic {
  return typeof item !== "object" || item instanceof TypedValue;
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
