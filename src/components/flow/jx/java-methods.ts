import { messageOf } from "../../../base/errors.js";
import { methodNamed } from "../request-methods.js";
import { areEqual, Bean, isMap, isNull, isNumber, numberOf, propertyOf, Real, reject, textOf } from "./values.js";

type Table<Owner> = Readonly<Record<string, (owner: Owner, ...args: unknown[]) => unknown>>;

function regexOf(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "g");
  } catch (thrown) {
    return reject(`${messageOf(thrown)}.`);
  }
}

function indexWithin(index: unknown, first: number, last: number): number {
  const number = numberOf(index);
  return number >= first && number <= last ? number : reject(`the index ${number} is outside ${first} to ${last}.`);
}

/** In Java's replacements only `$1` and a backslash are special. */
function replaced(text: string, regex: RegExp, replacement: unknown): string {
  return text.replace(regex, (...groups: unknown[]) =>
    textOf(replacement).replace(/\\(.)|\$(\d)/g, (_all, escaped?: string, group?: string) => {
      return escaped ?? textOf(groups[Number(group)]);
    }),
  );
}

function split(text: string, pattern: unknown): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const { 0: separator, index } of text.matchAll(regexOf(textOf(pattern)))) {
    if (index + separator.length > 0) pieces.push(text.slice(start, index));
    start = index + separator.length;
  }
  pieces.push(text.slice(start));
  // Java drops the empty pieces at the end.
  return text === "" ? [""] : pieces.slice(0, pieces.findLastIndex(Boolean) + 1);
}

const STRING: Table<string> = {
  length: (text) => text.length,
  isEmpty: (text) => text === "",
  charAt: (text, index) => text.charAt(indexWithin(index, 0, text.length - 1)),
  substring(text, from, to = text.length) {
    const start = indexWithin(from, 0, text.length);
    return text.slice(start, indexWithin(to, start, text.length));
  },
  indexOf: (text, part, from) => text.indexOf(textOf(part), numberOf(from)),
  lastIndexOf: (text, part, from = text.length) => text.lastIndexOf(textOf(part), numberOf(from)),
  contains: (text, part) => text.includes(textOf(part)),
  startsWith: (text, part, from) => text.startsWith(textOf(part), numberOf(from)),
  endsWith: (text, part) => text.endsWith(textOf(part)),
  equals: (text, other) => text === other,
  equalsIgnoreCase: (text, other) => !isNull(other) && text.toLowerCase() === textOf(other).toLowerCase(),
  compareTo: (text, other) => Number(text > textOf(other)) - Number(text < textOf(other)),
  toUpperCase: (text) => text.toUpperCase(),
  toLowerCase: (text) => text.toLowerCase(),
  trim: (text) => text.trim(),
  concat: (text, other) => text + textOf(other),
  replace: (text, part, replacement) => text.replaceAll(textOf(part), () => textOf(replacement)),
  replaceAll: (text, pattern, replacement) => replaced(text, regexOf(textOf(pattern)), replacement),
  replaceFirst: (text, pattern, replacement) => replaced(text, new RegExp(regexOf(textOf(pattern)), ""), replacement),
  matches: (text, pattern) => regexOf(`^(?:${textOf(pattern)})$`).test(text),
  split,
};

const LIST: Table<readonly unknown[]> = {
  size: (list) => list.length,
  isEmpty: (list) => list.length === 0,
  get: (list, index) => list[indexWithin(index, 0, list.length - 1)],
  contains: (list, wanted) => list.some((item) => areEqual(item, wanted)),
  indexOf: (list, wanted) => list.findIndex((item) => areEqual(item, wanted)),
  lastIndexOf: (list, wanted) => list.findLastIndex((item) => areEqual(item, wanted)),
  subList: (list, from, to) => list.slice(indexWithin(from, 0, list.length), indexWithin(to, 0, list.length)),
  join: (list, separator = ",") => list.map(textOf).join(textOf(separator)),
  iterator: (list) => list,
  toArray: (list) => list,
};

const MAP: Table<Readonly<Record<string, unknown>>> = {
  size: (map) => Object.keys(map).length,
  isEmpty: (map) => Object.keys(map).length === 0,
  get: propertyOf,
  containsKey: (map, key) => Object.hasOwn(map, textOf(key)),
  containsValue: (map, wanted) => Object.values(map).some((value) => areEqual(value, wanted)),
  keySet: (map) => Object.keys(map),
  values: (map) => Object.values(map),
  entrySet: (map) => Object.entries(map).map(([key, value]) => ({ key, value })),
};

const NUMBER: Table<number> = {
  intValue: Math.trunc,
  longValue: Math.trunc,
  doubleValue: (number) => new Real(number),
};

const DATE: Table<Date> = {
  getTime: (date) => date.getTime(),
  before: (date, other) => other instanceof Date && date < other,
  after: (date, other) => other instanceof Date && date > other,
};

const ANY: Table<unknown> = { toString: textOf, equals: areEqual };

function bound<Owner>(table: Table<Owner>, owner: Owner, name: string) {
  return Object.hasOwn(table, name) ? (args: unknown[]) => table[name](owner, ...args) : undefined;
}

function ownMethod(owner: unknown, name: string): ((args: unknown[]) => unknown) | undefined {
  if (typeof owner === "string") return bound(STRING, owner, name);
  if (Array.isArray(owner)) return bound(LIST, owner, name);
  if (isNumber(owner)) return bound(NUMBER, numberOf(owner), name);
  if (owner instanceof Date) return bound(DATE, owner, name);
  if (isMap(owner)) return bound(MAP, owner, name) ?? getterOf(owner, name);
  const method = owner instanceof Bean ? methodNamed(owner.methods, name) : undefined;
  return method && ((args) => method(...(args.length > 0 ? args : [""]).map(textOf)));
}

/** A map also stands for a bean, such as a cookie: `getName()` gives its entry `name`. */
function getterOf(map: Readonly<Record<string, unknown>>, name: string) {
  const key = /^(?:get|is)([A-Z].*)/.exec(name)?.[1].replace(/^./, (first) => first.toLowerCase());
  return key !== undefined && Object.hasOwn(map, key) ? () => map[key] : undefined;
}

/** Calls one of the methods listed here. As in JEXL, a call on null gives null. */
export function callMethod(owner: unknown, name: string, args: unknown[]): unknown {
  if (isNull(owner)) return null;
  const method = ownMethod(owner, name) ?? bound(ANY, owner, name);
  if (!method) return reject(`the value has no method ${name}(). The manual's page on flow lists the methods.`);
  return method(args) ?? null;
}
