import { numberOf1, stringValueOf1 } from "../../xpath/runtime/items.js";
import type { Sequence } from "../../xpath/values/items.js";

// These extensions were made for XPath 1.0, where any argument converts to the type that is wanted. So they declare
// item()*, and convert in that way whatever the stylesheet's version.

export function text(argument: Sequence): string {
  return stringValueOf1(argument[0]);
}

export function number(argument: Sequence): number {
  return numberOf1(argument[0]);
}
