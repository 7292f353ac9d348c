// Java's values as plain data, which can leave the thread, and back.
import { Cursor, LinkedStore, listOf, MapStore, type Store } from "../../engine/java/classes/collections/stores.js";
import { type JavaEnvironment, JavaObject, type JavaValue } from "../../engine/java/definition.js";
import { invoke, isInstance, type Member, membersNamed } from "../../engine/java/members.js";
import { javaText, lineageOf } from "../../engine/java/objects.js";
import { classNamed } from "../../engine/java/table.js";
import { type CarriedObject, isCarried } from "./carried.js";

/** The copies that have been made, by their originals. Data may hold cycles. */
export type Copies = Map<unknown, unknown>;

/** A value of the caller's that Java only holds. */
export abstract class ForeignValue {
  abstract readonly data: (copies?: Copies) => unknown;
}

const PLAIN_TYPES = /^(?:int|long|short|double|float|boolean|java\.lang\.String)$/;
const BOXES = /^java\.lang\.(?:Integer|Long|Short|Byte|Double|Float|Boolean|Character)$/;

/** For data, which comes from flowscript and so is never cached. */
export const DETACHED: JavaEnvironment = { now: Date.now, random: Math.random, file: () => undefined };

function run(member: Member, target: JavaValue, args: JavaValue[], environment = DETACHED): JavaValue {
  return invoke({ member, cost: 0, fits: args.map((value) => ({ cost: 0, value: () => value })) }, target, environment);
}

export function javaDate(time: number): JavaValue {
  const [member] = membersNamed("java.util.Date", "new").filter(({ parameters }) => parameters.join() === "long");
  return run(member, null, [time]);
}

export function javaMap(entries: Iterable<readonly [JavaValue, JavaValue]>): JavaObject {
  const store = new LinkedStore();
  for (const [key, value] of entries) store.put(key, value);
  return new JavaObject("java.util.LinkedHashMap", store);
}

function isPlain(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "function";
  return (
    [Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value)) && Object.values(value).every(isPlain)
  );
}

function gettersOf(className: string, environment: JavaEnvironment): [property: string, getter: Member][] {
  const signatures = lineageOf(className, environment).flatMap((name) =>
    Object.keys(classNamed(name, environment)?.methods ?? {}),
  );
  return signatures.flatMap((signature): [string, Member][] => {
    const [, name, first, rest] = / ((?:get|is)([A-Z])(\w*))\(\)/.exec(signature) ?? [];
    const getter = name && membersNamed(className, name, environment).find(({ parameters }) => parameters.length === 0);
    // An object of the table may lead on for ever, as a file does to its parent.
    const isWanted = getter && (PLAIN_TYPES.test(getter.result) || !classNamed(className));
    return isWanted ? [[first.toLowerCase() + rest, getter]] : [];
  });
}

function carried(object: JavaObject, environment: JavaEnvironment, copies: Copies): CarriedObject {
  const { className, state } = object;
  const keepsState = classNamed(className) !== undefined && isPlain(state);
  const java = { className, text: javaText(object, environment), state: keepsState ? state : undefined };
  const copy: CarriedObject & Record<string, unknown> = { "java:object": java };
  copies.set(object, copy);
  for (const [property, getter] of gettersOf(className, environment)) {
    try {
      copy[property] = dataOf(run(getter, object, [], environment), environment, copies);
    } catch {
      // The page may never ask for it, and JX takes a getter that fails for null.
    }
  }
  return copy;
}

/** A collection becomes an array, a map a Map by its keys' texts, a date a Date and a box its number. */
export function dataOf(value: JavaValue, environment = DETACHED, copies: Copies = new Map()): unknown {
  if (copies.has(value)) return copies.get(value);
  const inner = (each: JavaValue) => dataOf(each, environment, copies);
  const listed = (items: readonly JavaValue[]) => {
    const copy: unknown[] = [];
    copies.set(value, copy);
    for (const item of items) copy.push(inner(item));
    return copy;
  };
  if (value instanceof ForeignValue) return value.data(copies);
  if (Array.isArray(value)) return listed(value);
  if (!(value instanceof JavaObject)) return value;
  const { className, state } = value;
  if (BOXES.test(className)) return state;
  if (state instanceof Cursor) return listed(state.rest());
  if (isInstance(value, "java.util.Collection")) return listed((state as Store).items());
  if (isInstance(value, "java.util.Date")) {
    return new Date(Number(run(membersNamed(className, "getTime")[0], value, [])));
  }
  if (className === "java.util.Map$Entry") return { key: inner(state.key), value: inner(state.value) };
  if (!(state instanceof MapStore)) return carried(value, environment, copies);
  const copy = new Map<string, unknown>();
  copies.set(value, copy);
  for (const entry of state.entries()) {
    copy.set(typeof entry.key === "number" ? String(entry.key) : javaText(entry.key), inner(entry.value));
  }
  return copy;
}

/** The Java object that plain data stands for, if any. `inner` converts what it holds. */
export function objectFor(data: unknown, inner: (each: unknown) => JavaValue): JavaValue {
  if (typeof data !== "object" || data === null) return data ?? null;
  if (data instanceof Date) return javaDate(data.getTime());
  if (Array.isArray(data) || data instanceof Set) return listOf(Array.from(data, inner));
  if (isCarried(data) && data["java:object"].state !== undefined) {
    return new JavaObject(data["java:object"].className, data["java:object"].state);
  }
  const entries = data instanceof Map ? [...data] : Object.entries(data);
  return javaMap(entries.map(([key, value]) => [inner(key), inner(value)]));
}
