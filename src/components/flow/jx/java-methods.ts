import { type JavaValue, JavaException } from "../../../engine/java/definition.js";
import { choose, classOf, type Fitting, invoke, isInstance, membersNamed } from "../../../engine/java/members.js";
import { listOf } from "../../../engine/java/classes/collections/stores.js";
import { narrowed } from "../../../engine/java/objects.js";
import { isCarried } from "../../java/carried.js";
import { DETACHED, dataOf, ForeignValue, javaMap, objectFor } from "../../java/values.js";
import { methodNamed } from "../request-methods.js";
import {
  areEqual,
  Bean,
  entriesOf,
  isMap,
  isNull,
  isNumber,
  isNumeral,
  numberOf,
  propertyOf,
  Real,
  reject,
  textOf,
} from "./values.js";

/** A list or a map that stands in another, and comes back as it went in. */
class Held extends ForeignValue {
  constructor(readonly data: () => unknown) {
    super();
  }
}

type Method = (args: unknown[]) => unknown;

const NUMBERS = ["int", "long", "double", "float", "short", "byte"];

function javaValueOf(value: unknown): JavaValue {
  if (value instanceof Real) return value.value;
  if (Array.isArray(value)) return listOf(value.map(heldValueOf));
  if (value instanceof Date || (isCarried(value) && !isNull(value["java:object"].state))) {
    return objectFor(value, heldValueOf);
  }
  return isMap(value) ? javaMap(entriesOf(value).map(([key, each]) => [key, heldValueOf(each)])) : value;
}

function heldValueOf(value: unknown): JavaValue {
  return typeof value === "object" && value !== null ? new Held(() => value) : value;
}

/** JEXL's values have no declared types, so text passes for a number, and anything for text. */
const fitting: Fitting<unknown> = (value, type) => {
  const rank = NUMBERS.indexOf(type);
  if (rank >= 0) {
    const fits = isNull(value) || isNumber(value) || (typeof value === "string" && isNumeral(value.trim()));
    const cost = isNumber(value) ? Number(value instanceof Real && type !== "double") : 6;
    return fits ? { cost, value: () => narrowed(numberOf(value), type) } : undefined;
  }
  if (type === "boolean") return typeof value === "boolean" ? { cost: 0, value: () => value } : undefined;
  if (type === "java.lang.String" || type === "java.lang.CharSequence") {
    return { cost: typeof value === "string" ? 0 : 5, value: () => textOf(value) };
  }
  const java = javaValueOf(value);
  return isInstance(java, type) ? { cost: 2, value: () => java } : undefined;
};

/** What must see the value as JX does: a lookup that copies nothing, JEXL's equality, and a map as a bean. */
function ownMethod(owner: unknown, name: string): Method | undefined {
  if (name === "toString") return () => textOf(owner);
  if (name === "equals") return ([other]) => (typeof owner === "string" ? owner === other : areEqual(owner, other));
  if (owner instanceof Bean) {
    const method = methodNamed(owner.methods, name);
    return method && ((args) => method(...(args.length > 0 ? args : [""]).map(textOf)));
  }
  if (Array.isArray(owner)) return listMethod(owner, name);
  if (!isMap(owner)) return undefined;
  if (name === "get" && !isCarried(owner)) return ([key]) => propertyOf(owner, key);
  if (name === "containsKey") return ([key]) => entriesOf(owner).some(([each]) => each === textOf(key));
  if (name === "containsValue") return ([wanted]) => entriesOf(owner).some(([, each]) => areEqual(each, wanted));
  // A map also stands for a bean, such as a cookie: `getName()` gives its entry `name`.
  const key = /^(?:get|is)([A-Z].*)/.exec(name)?.[1].replace(/^./, (first) => first.toLowerCase());
  const entry = name === "isEmpty" ? undefined : entriesOf(owner).find(([each]) => each === key);
  return entry && (() => entry[1]);
}

function listMethod(list: readonly unknown[], name: string): Method | undefined {
  switch (name) {
    case "size":
      return () => list.length;
    case "get":
      return ([index]) =>
        numberOf(index) in list
          ? list[numberOf(index)]
          : reject(`the index ${numberOf(index)} is outside 0 to ${list.length - 1}.`);
    case "contains":
      return ([wanted]) => list.some((item) => areEqual(item, wanted));
    case "indexOf":
      return ([wanted]) => list.findIndex((item) => areEqual(item, wanted));
    case "lastIndexOf":
      return ([wanted]) => list.findLastIndex((item) => areEqual(item, wanted));
    case "join":
      return ([separator = ","]) => list.map(textOf).join(textOf(separator));
    default:
      return undefined;
  }
}

/** These would change only a copy of the list or map. */
const CHANGES = /^(?:add|put|remove|retain|set|clear|sort)/;

/** Calls a method of Java's. As in JEXL, a call on null gives null. */
export function callMethod(owner: unknown, name: string, args: unknown[]): unknown {
  if (isNull(owner)) return null;
  const own = ownMethod(owner, name);
  if (own) return own(args) ?? null;
  const target = javaValueOf(owner);
  if (CHANGES.test(name) && (isInstance(target, "java.util.Collection") || isInstance(target, "java.util.Map"))) {
    reject(`a template cannot change a list or a map, as ${name}() would. Do that in flowscript.`);
  }
  const methods = membersNamed(classOf(target), name).filter(({ kind }) => kind === "method");
  const choice = choose(methods, args, fitting);
  if (!choice) return reject(`the value has no method ${name}()${methods.length > 0 ? " with these arguments" : ""}.`);
  try {
    const result = dataOf(invoke(choice, target, DETACHED));
    return /^(?:double|float)$/.test(choice.member.result) ? new Real(Number(result)) : result;
  } catch (thrown) {
    if (thrown instanceof JavaException) reject(`${name}() threw ${thrown.message}`);
    throw thrown;
  }
}
