import { JavaObject, type JavaEnvironment, type JavaValue } from "../../../engine/java/definition.js";
import { listOf } from "../../../engine/java/classes/collections/stores.js";
import { type Fit, type Fitting, isInstance, OBJECT, STRING } from "../../../engine/java/members.js";
import { javaText, narrowed } from "../../../engine/java/objects.js";
import { ForeignValue, javaDate } from "../../java/values.js";
import type { ScriptKind } from "./java-guest.js";

/** Ends a call of Java during which the script's own code threw. The script's context holds what it threw. */
export class ScriptThrew extends Error {}

/** A script's own object, which Java can hold and ask about. */
export class ScriptValue extends ForeignValue {
  constructor(
    readonly script: number,
    readonly kind: ScriptKind,
    readonly ask: (question: string, ...args: JavaValue[]) => JavaValue,
    readonly data: (done?: Map<unknown, unknown>) => unknown,
  ) {
    super();
  }

  override toString(): string {
    return String(this.ask("text"));
  }
}

/** In the order in which Rhino prefers them for a JavaScript number. */
const NUMBERS = ["double", "float", "long", "int", "short", "char", "byte"];

const fit = (cost: number, value: () => JavaValue): Fit => ({ cost, value });
const isText = (type: string) => type === STRING || type === "java.lang.CharSequence";

function asNumber(number: number, type: string, cost: number): Fit | undefined {
  const rank = NUMBERS.indexOf(type);
  if (rank < 0 || (rank > 1 && Number.isNaN(number))) return undefined;
  return fit(cost + rank, () => (type === "char" ? String.fromCharCode(number) : narrowed(number, type)));
}

/**
 * Rhino's rules for choosing among overloads (LiveConnect 3). `afterwards` gets what must be done when the call has
 * returned: Java may have changed the copy that it got of a script's array.
 */
export function rhinoFitting(environment: JavaEnvironment, afterwards: (() => void)[]): Fitting<JavaValue> {
  function asArray(items: readonly JavaValue[], type: string): JavaValue[] | undefined {
    const fits = items.map((item) => fitting(item, type.slice(0, -2)));
    return fits.every((each) => each !== undefined) ? fits.map((each) => each.value()) : undefined;
  }

  function fitArray(value: ScriptValue, type: string): Fit | undefined {
    const items = () => value.ask("items") as JavaValue[];
    if (type === "java.util.Collection" || type === "java.util.List") return fit(2, () => listOf(items()));
    const given = type.endsWith("[]") ? asArray(items(), type) : undefined;
    if (!given) return undefined;
    return fit(1, () => {
      const copy = [...given];
      afterwards.push(() => copy.some((item, at) => !Object.is(item, given[at])) && value.ask("fill", ...copy));
      return copy;
    });
  }

  function fitScriptValue(value: ScriptValue, type: string): Fit | undefined {
    const { kind } = value;
    if (type === OBJECT) return fit(3, () => value);
    if (isText(type)) return fit(kind === "undefined" ? 1 : 4, () => value.toString());
    if (kind === "array") return fitArray(value, type);
    if (kind === "date") {
      const time = Number(value.ask("number"));
      return type === "java.util.Date" ? fit(1, () => javaDate(time)) : asNumber(time, type, 5);
    }
    if (kind === "undefined" || type !== "java.util.Comparator") return undefined;
    return fit(1, () => new JavaObject(type, (a: JavaValue, b: JavaValue) => value.ask("compare", a, b)));
  }

  const fitting: Fitting<JavaValue> = (value, type) => {
    if (value instanceof ScriptValue) return fitScriptValue(value, type);
    if (value === null) return /^[a-z]+$/.test(type) ? undefined : fit(type === OBJECT ? 1 : 2, () => null);
    if (typeof value === "number") {
      if (isText(type)) return fit(9, () => String(value));
      return isInstance(value, type) ? fit(10, () => value) : asNumber(value, type, 1);
    }
    if (typeof value === "boolean") {
      if (isText(type)) return fit(4, () => String(value));
      return type === "boolean" || isInstance(value, type) ? fit(type === "boolean" ? 1 : 3, () => value) : undefined;
    }
    if (typeof value === "string") {
      if (isText(type) || isInstance(value, type)) return fit(type === STRING ? 1 : 2, () => value);
      if (type === "char" && value.length === 1) return fit(3, () => value);
      return value.trim() === "" || Number.isNaN(Number(value)) ? undefined : asNumber(Number(value), type, 4);
    }
    if (isInstance(value, type, environment)) return fit(type === OBJECT ? 1 : 0, () => value);
    if (isText(type)) return fit(12, () => javaText(value, environment));
    const isNumber = isInstance(value, "java.lang.Number");
    if (!isNumber) return undefined;
    // A box goes to its own primitive type first.
    const own = (value as JavaObject).className.replace("java.lang.", "").replace("Integer", "int").toLowerCase();
    return asNumber(Number(javaText(value)), type, own === type ? 2 - NUMBERS.indexOf(type) : 3);
  };
  return fitting;
}
