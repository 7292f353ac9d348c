import { XmlNode } from "../../xml/node.js";
import { TEXT } from "../../xml/tree.js";
import { fail } from "../error.js";
import type { ItemType, SequenceType } from "../syntax/tree.js";
import { derivesFrom, xs } from "../values/atomic-types.js";
import { stringOf } from "../values/cast.js";
import { type Atomic, type Item, type Sequence, TextValue, typeOf, untyped } from "../values/items.js";
import { doubleToString1, isNumeric, stringToDouble, stringToDouble1, toDouble } from "../values/numbers.js";
import { passesTest } from "./nodes.js";

const SMALL_INTEGERS = Array.from({ length: 1024 }, (_, number) => BigInt(number));
const KIND_TESTS = [
  "document-node",
  "element",
  "attribute",
  "text",
  "comment",
  "processing-instruction",
  "namespace-node",
];

export function integerOf(number: number): bigint {
  return number >= 0 && number < SMALL_INTEGERS.length ? SMALL_INTEGERS[number] : BigInt(number);
}

export function atomizeItem(item: Item): Atomic {
  if (!(item instanceof XmlNode)) return item;
  return item.kind <= TEXT ? untyped(item.stringValue) : item.stringValue;
}

export function stringValueOf(item: Item | undefined): string {
  if (typeof item === "string") return item;
  if (item instanceof XmlNode) return item.stringValue;
  return item === undefined ? "" : stringOf(item);
}

/** As XPath 1.0 has it. */
export function stringValueOf1(item: Item | undefined): string {
  return typeof item === "number" ? doubleToString1(item) : stringValueOf(item);
}

/** fn:number. */
export function numberOf(item: Item | undefined): number {
  return numberBy(item, stringToDouble);
}

/** As XPath 1.0 has it. */
export function numberOf1(item: Item | undefined): number {
  return numberBy(item, stringToDouble1);
}

function numberBy(item: Item | undefined, parse: (text: string) => number): number {
  if (typeof item === "number") return item;
  if (typeof item === "bigint" || typeof item === "boolean") return Number(item);
  if (typeof item === "string" || item instanceof XmlNode) return parse(stringValueOf(item));
  if (item instanceof TextValue && item.type !== xs.anyURI) return parse(item.text);
  return item !== undefined && isNumeric(item) ? toDouble(item) : Number.NaN;
}

/** XPath 2.0, section 2.4.3. */
export function effectiveBoolean(items: Sequence): boolean {
  if (items.length === 0) return false;
  if (items.length === 1 || items[0] instanceof XmlNode) return itemBoolean(items[0]);
  return fail(
    "FORG0006",
    `a sequence of ${items.length} values, starting with ${describe(items[0])}, is neither true nor false.`,
  );
}

export function itemBoolean(item: Item | undefined): boolean {
  if (typeof item !== "object") return Boolean(item);
  if (item instanceof XmlNode) return true;
  if (item instanceof TextValue) return item.text !== "";
  return isNumeric(item) ? Boolean(toDouble(item)) : fail("FORG0006", `${describe(item)} is neither true nor false.`);
}

export function isInstance(item: Item, type: ItemType): boolean {
  if (type.kind === "item") return true;
  if (item instanceof XmlNode) return type.kind === "node" && passesTest(item, type.test);
  return type.kind === "atomic" && derivesFrom(typeOf(item), type.type);
}

export function matchesType(items: Sequence, { item, occurs }: SequenceType): boolean {
  if (items.length === 0) return occurs !== "one" && occurs !== "some";
  if (occurs === "none" || (items.length > 1 && occurs !== "any" && occurs !== "some")) return false;
  return items.every((each) => isInstance(each, item));
}

/** For messages. */
export function describe(item: Item): string {
  if (item instanceof XmlNode) return `${KIND_TESTS[item.kind]}(${item.name.lexical})`;
  const text = stringOf(item);
  return `the xs:${typeOf(item).name} "${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

export function describeType(type: ItemType): string {
  if (type.kind !== "node") return type.kind === "item" ? "item()" : `xs:${type.type.name}`;
  const { nodeKind, local = "" } = type.test;
  return `${nodeKind === undefined ? "node" : KIND_TESTS[nodeKind]}(${local})`;
}
