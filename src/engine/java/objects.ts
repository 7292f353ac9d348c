// What every value can do, for the classes that hold other values.
import { type JavaClass, type JavaEnvironment, JavaObject, type JavaValue } from "./definition.js";

/** Double.toString. `digits` gives the shortest digits that identify the number, with an exponent. */
export function doubleText(number: number, digits = number.toExponential()): string {
  if (!Number.isFinite(number)) return String(number);
  if (number === 0) return Object.is(number, -0) ? "-0.0" : "0.0";
  const withPoint = (text: string) => (text.includes(".") ? text : `${text}.0`);
  if (Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7) return withPoint(String(Number(digits)));
  const [mantissa, exponent] = digits.split("e");
  return `${withPoint(mantissa)}E${Number(exponent)}`;
}

export function stringHash(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

export function longHash(bits: bigint): number {
  return Number(BigInt.asIntN(32, bits ^ (BigInt.asUintN(64, bits) >> 32n)));
}

type Lookup = (name: string, environment?: JavaEnvironment) => JavaClass | undefined;

let lookUp: Lookup = () => undefined;

/** The table imports the classes, and they import this file, so the table hands itself in. */
export function useTable(lookup: Lookup): void {
  lookUp = lookup;
}

/** The class and all its supertypes by name, nearest first. */
export function lineageOf(className: string, environment?: JavaEnvironment): string[] {
  const names = new Set([className]);
  for (const name of names) for (const parent of lookUp(name, environment)?.supertypes ?? []) names.add(parent);
  return [...names];
}

export function ownMethod(
  { className }: JavaObject,
  signature: string,
  environment?: JavaEnvironment,
): ((...args: JavaValue[]) => JavaValue) | undefined {
  for (const name of lineageOf(className, environment)) {
    const method = lookUp(name, environment)?.methods?.[signature];
    if (method) return method;
  }
  return undefined;
}

/** String.valueOf. */
export function javaText(value: JavaValue, environment?: JavaEnvironment): string {
  if (typeof value === "number") return doubleText(value);
  if (!(value instanceof JavaObject)) return String(value);
  const method = ownMethod(value, "String toString()", environment);
  return method ? String(method(value.state, environment)) : value.className;
}

export function javaEquals(a: JavaValue, b: JavaValue): boolean {
  if (Object.is(a, b)) return true;
  return a instanceof JavaObject && ownMethod(a, "boolean equals(Object)")?.(a.state, b) === true;
}

/** An object without a hashCode of its own has that of its class's name, so that pages are the same in every run. */
export function javaHash(value: JavaValue): number {
  if (typeof value === "string") return stringHash(value);
  if (typeof value === "boolean") return value ? 1231 : 1237;
  if (typeof value === "number") return longHash(new BigInt64Array(Float64Array.of(value).buffer)[0]);
  if (!(value instanceof JavaObject)) return 0;
  return Number(ownMethod(value, "int hashCode()")?.(value.state) ?? stringHash(value.className));
}

/** Comparable.compareTo. Undefined if the two cannot be compared. */
export function javaCompare(a: JavaValue, b: JavaValue): number | undefined {
  if (a instanceof JavaObject) {
    if (!(b instanceof JavaObject)) return undefined;
    for (const type of lineageOf(b.className)) {
      const method = ownMethod(a, `int compareTo(${type.replace(/^java\.lang\./, "")})`);
      if (method) return Number(method(a.state, b));
    }
    return undefined;
  }
  if (typeof a === "string" && typeof b === "string") return Number(a > b) - Number(a < b);
  const isPlain = typeof a === typeof b && (typeof a === "number" || typeof a === "boolean");
  return isPlain ? Math.sign(Number(a) - Number(b)) : undefined;
}

const BITS: Readonly<Record<string, number>> = { byte: 8, short: 16, int: 32, long: 64 };

/** Java's cast of a double to a primitive number. */
export function narrowed(number: number, type: string): number {
  if (type === "double") return number;
  if (type === "float") return Math.fround(number);
  const limit = type === "long" ? 2 ** 63 : 2 ** 31;
  const whole = Math.max(-limit, Math.min(limit - 1, Math.trunc(number))) || 0;
  const spare = 32 - BITS[type];
  return spare > 0 ? (whole << spare) >> spare : whole;
}
