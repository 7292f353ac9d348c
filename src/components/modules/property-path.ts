import { isCarried } from "../java/carried.js";

/** A name, `@name`, `[@name='any text']` or a position from 1: the steps by which JXPath goes into objects. */
const STEP = /\[@name=(?:'([^']*)'|"([^"]*)")\]|\[(\d+)\]|@?([^/[\]]+)/g;

export function stepsOf(path: string): (string | number)[] {
  return Array.from(path.matchAll(STEP), ([, single, double, position, name]) =>
    position ? Number(position) - 1 : (single ?? double ?? name),
  ).filter((step) => step !== ".");
}

/** The text at the end of the steps. A list that is given no position stands for its first member. */
export function textAt(start: unknown, steps: readonly (string | number)[]): string | undefined {
  let value = start;
  for (const step of steps) {
    value = typeof step === "number" ? [value].flat()[step] : property(first(value), step);
  }
  const found = first(value);
  return isCarried(found) ? found["java:object"].text : found?.toString();
}

function first(value: unknown): { toString(): string } | null | undefined {
  return Array.isArray(value) ? value[0] : (value as object | undefined);
}

function property(value: unknown, name: string): unknown {
  if (value instanceof Map) return value.get(name);
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, name)) return undefined;
  return (value as Record<string, unknown>)[name];
}
