import { ImagoError } from "../../base/errors.js";
import { handleOf, viewOf } from "../../components/custom/nodes.js";
import { isNCName, type QName, qname } from "../../engine/xml/names.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import { ArrayItem } from "../../engine/xpath/values/arrays.js";
import { xs } from "../../engine/xpath/values/atomic-types.js";
import { cast } from "../../engine/xpath/values/cast.js";
import { EMPTY, isAtomic, type Item, type Sequence } from "../../engine/xpath/values/items.js";
import { MapItem } from "../../engine/xpath/values/maps.js";
import { IntegerValue, isNumeric, toDouble } from "../../engine/xpath/values/numbers.js";
import type { Value } from "./api.js";

// JavaScript's values as XPath's, and back.

/** `local`, `prefix:local`, `Q{uri}local`, or `{uri}local` as Saxon's command takes it. */
export function nameOf(text: string, namespaces: Namespaces): QName {
  const [, braced, prefix, local] = /^(?:Q?\{([^{}]*)\}|([^:]+):)?([^]*)$/.exec(text) ?? [];
  const uri = prefix === undefined ? (braced ?? "") : namespaces.uriOf(prefix);
  if (uri !== undefined && isNCName(local)) return qname(local, uri, prefix);
  const fault = uri === undefined ? `has a prefix that is not declared. Write Q{URI}${local}` : "is not a name";
  throw new ImagoError("IMAGO_CONFIGURATION", `"${text}" ${fault}.`);
}

/** An array is a sequence here, and an array of XPath inside anything else. */
export function toSequence(value: unknown): Sequence {
  return Array.isArray(value) ? value.flatMap(toMember) : toMember(value);
}

function toMember(value: unknown): Sequence {
  return value === null || value === undefined ? EMPTY : [toItem(value)];
}

export function toItem(value: unknown): Item {
  try {
    return converted(value);
  } catch (thrown) {
    if (!(thrown instanceof RangeError && thrown.message.includes("call stack"))) throw thrown;
    throw new ImagoError("IMAGO_LIMIT", "the data is nested too deeply for XPath, or holds itself.");
  }
}

function converted(value: unknown): Item {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === "string" || typeof value === "boolean" || typeof value === "bigint") return value;
  if (value instanceof Date) return cast(value.toISOString(), xs.dateTime);
  if (Array.isArray(value)) return new ArrayItem(Array.from(value, toMember));
  const node = handleOf(value);
  if (node) return node;
  const entries = value instanceof Map ? [...value] : isPlainObject(value) ? Object.entries(value) : undefined;
  if (!entries) throw new TypeError(`XPath has no value for ${Object.prototype.toString.call(value)}.`);
  return MapItem.of(
    entries.map(([name, member]) => {
      const key = toItem(name);
      if (!isAtomic(key)) throw new TypeError("The key of a map must be a string, a number, a boolean or a date.");
      return [key, toMember(member)];
    }),
  );
}

export function isPlainObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]" && !handleOf(value);
}

export function fromItem(item: Item): Value {
  if (item instanceof XmlNode) return viewOf(item);
  if (item instanceof ArrayItem) return item.members.map(fromMember);
  if (item instanceof MapItem) {
    const entries = item.entries().map(({ key, value }) => [fromItem(key), fromMember(value)] as const);
    return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
  }
  if (!isAtomic(item)) throw new TypeError("The result holds a function, which JavaScript cannot be given.");
  const value = item instanceof IntegerValue ? item.value : item;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (isNumeric(value)) return toDouble(value);
  return typeof value === "object" ? value.toString() : value;
}

function fromMember(items: Sequence): Value {
  if (items.length === 0) return null;
  return items.length === 1 ? fromItem(items[0]) : items.map(fromItem);
}
