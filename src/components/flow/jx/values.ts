import { ImagoError } from "../../../base/errors.js";
import { doubleText } from "../../../engine/java/objects.js";
import { formatJavaDate, PLAIN_DATE } from "../../../engine/text/java-date-format.js";
import { XmlNode } from "../../../engine/xml/node.js";
import { isCarried } from "../../java/carried.js";
import { beanProperty, type Methods } from "../request-methods.js";

// An expression's value is plain data (null, text, a number, a boolean, a Date, a list, a map), an XmlNode, or one of
// the classes here. It is never a function, and only a map's own entries can be read.

/** A Java double, which is written with a point even when it is whole. */
export class Real {
  constructor(readonly value: number) {}
}

/** An object of Cocoon's, whose properties are read only when they are asked for. */
export class Bean {
  constructor(
    readonly methods: Methods,
    readonly property: (name: string) => unknown = (name) => beanProperty(methods, name),
  ) {}
}

/** The element that called a macro: all that jx:eval will run. */
export class MacroBody {
  constructor(readonly nodes: readonly XmlNode[]) {}
}

export function reject(message: string): never {
  throw new ImagoError("IMAGO_COMPONENT", message);
}

export function isNull(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

/** One of Java's maps is a Map, since an object would put keys that are numerals first. */
type DataMap = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown>;

export function isMap(value: unknown): value is DataMap {
  if (value instanceof Map) return true;
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function entriesOf(map: DataMap): [string, unknown][] {
  return map instanceof Map ? [...map] : Object.entries(map);
}

export function isNumber(value: unknown): value is number | Real {
  return typeof value === "number" || value instanceof Real;
}

export function isNodeList(value: unknown): value is XmlNode[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => item instanceof XmlNode);
}

export function propertyOf(owner: unknown, key: unknown): unknown {
  const name = textOf(key);
  if (owner instanceof Bean) return owner.property(name) ?? null;
  if (owner instanceof Date) return name === "time" ? owner.getTime() : null;
  if (typeof owner === "string") return name === "length" ? owner.length : null;
  if (Array.isArray(owner)) return name === "length" ? owner.length : (owner[Number(name)] ?? null);
  if (owner instanceof Map) return owner.get(name) ?? null;
  return isMap(owner) && Object.hasOwn(owner, name) ? (Reflect.get(owner, name) ?? null) : null;
}

/** Java's toString, except that null is empty. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (value instanceof Real) return doubleText(value.value);
  if (value instanceof XmlNode) return value.stringValue;
  if (value instanceof Date) return formatJavaDate(timeOf(value), PLAIN_DATE, { locale: "en" });
  if (isNodeList(value)) return value.map(textOf).join("");
  if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
  if (isCarried(value)) return value["java:object"].text;
  if (!isMap(value)) return "";
  const entries = entriesOf(value).map(([key, entry]) => `${key}=${textOf(entry)}`);
  return `{${entries.join(", ")}}`;
}

export function timeOf(value: unknown): number {
  const time = value instanceof Date ? value.getTime() : new Date(numberOf(value)).getTime();
  return Number.isNaN(time) ? reject("the date is not valid.") : time;
}

export function isNumeral(text: string): boolean {
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);
}

export function numberOf(value: unknown): number {
  if (isNull(value)) return 0;
  if (isNumber(value)) return value instanceof Real ? value.value : value;
  const text = textOf(value).trim();
  return isNumeral(text) ? Number(text) : reject(`"${text}" is not a number.`);
}

/** JEXL's `==`, which converts one side to the type of the other. */
export function areEqual(left: unknown, right: unknown): boolean {
  if (isNull(left) || isNull(right)) return isNull(left) && isNull(right);
  const isNumeric = (value: unknown) => isNumber(value) || (typeof value === "string" && isNumeral(value));
  if ((isNumber(left) && isNumeric(right)) || (isNumeric(left) && isNumber(right))) {
    return numberOf(left) === numberOf(right);
  }
  if (left instanceof Date && right instanceof Date) return left.getTime() === right.getTime();
  return left === right || (!(left instanceof Bean) && textOf(left) === textOf(right));
}

/** What jx:forEach visits: a list's items, a map's values, or the value alone. */
export function itemsOf(value: unknown): readonly unknown[] {
  if (isNull(value)) return [];
  if (Array.isArray(value)) return value;
  return isMap(value) && !isCarried(value) ? entriesOf(value).map(([, each]) => each) : [value];
}
