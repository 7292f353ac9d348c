import { stringValueOf1 } from "../../xpath/runtime/items.js";
import type { Item, Sequence } from "../../xpath/values/items.js";
import { isNumeric, stringToDouble1, toDouble } from "../../xpath/values/numbers.js";

// These extensions were made for XPath 1.0, where any argument converts to the type that is wanted. So they declare
// item()*, and convert in that way whatever the stylesheet's version.

export function text(argument: Sequence): string {
  return argument.length === 0 ? "" : stringValueOf1(argument[0]);
}

export function number(argument: Sequence): number {
  return argument.length === 0 ? Number.NaN : numberOf(argument[0]);
}

export function numberOf(item: Item): number {
  if (typeof item === "boolean") return Number(item);
  return isNumeric(item) ? toDouble(item) : stringToDouble1(stringValueOf1(item));
}
