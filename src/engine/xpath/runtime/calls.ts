import { fail } from "../error.js";
import { xs } from "../values/atomic-types.js";
import { type Atomic, FunctionItem, FunctionValue, type Item, type Sequence } from "../values/items.js";
import type { FunctionSignature, ItemType, SequenceType } from "../values/sequence-types.js";
import { atomizeAll } from "./atomize.js";
import { atMostOne, converted, nothing, notEmpty, ofType, type Requirement } from "./checks.js";
import { describe, isInstance } from "./items.js";
import { allPass } from "./slices.js";
import { isSubtype } from "./subtypes.js";

// Calls of functions that are known only at run time: XPath 3.1, 3.1.5 and 3.2.2.

const ARGUMENT: Requirement = { errorCode: "XPTY0004", what: "an argument of a function" };
const RESULT: Requirement = { errorCode: "XPTY0004", what: "the result of a function" };

/** The function conversion rules. */
export function convertSequence(items: Sequence, type: SequenceType, requirement: Requirement): Sequence {
  const result = convertItems(items, type.item, requirement);
  const { occurs } = type;
  if (occurs === "none") nothing(result, requirement);
  if (occurs === "one" || occurs === "optional") atMostOne(result, requirement);
  return occurs === "one" || occurs === "some" ? notEmpty(result, requirement) : result;
}

/** Gives the very same sequence where nothing needs to change. */
export function convertItems(items: Sequence, type: ItemType, requirement: Requirement): Sequence {
  if (type.kind === "item") return items;
  const signature = type.kind === "function" ? type.signature : undefined;
  if (signature) return items.map((item) => coerceFunction(item, signature, requirement));
  if (allPass(items, type, isInstance)) return items;
  if (type.kind !== "atomic") return items.map((item) => ofType(item, type, requirement));
  const values = atomizeAll(items);
  if (type.type === xs.anyAtomicType) return values;
  return values.map((value: Atomic) => converted(value, type.type, requirement));
}

/** Function coercion: the same function under another signature, whose types are checked at each call. */
export function coerceFunction(item: Item, signature: FunctionSignature, requirement: Requirement): FunctionItem {
  const { parameters, result } = signature;
  const inner = functionOfArity(item, parameters.length, requirement);
  const own = inner.signature;
  const keepsResult = isSubtype(own.result, result);
  const keepsArguments = parameters.every((type, index) => isSameType(type, own.parameters[index]));
  if (keepsArguments && isSameType(own.result, result) && inner instanceof FunctionValue) return inner;
  const call = (args: readonly Sequence[]): Sequence => {
    const passed = keepsArguments ? args : args.map((arg, index) => convertSequence(arg, parameters[index], ARGUMENT));
    return keepsResult ? inner.call(passed) : convertSequence(inner.call(passed), result, RESULT);
  };
  return new FunctionValue(signature, call, inner.name);
}

function isSameType(one: SequenceType, other: SequenceType): boolean {
  return one === other || (isSubtype(one, other) && isSubtype(other, one));
}

function functionOfArity(item: Item, arity: number, { errorCode, what }: Requirement): FunctionItem {
  if (item instanceof FunctionItem && item.arity === arity) return item;
  const found = item instanceof FunctionItem ? `${describe(item)}, which takes ${item.arity}` : describe(item);
  return fail(errorCode, `${what} must be a function of ${arity} argument${arity === 1 ? "" : "s"}, but is ${found}.`);
}

const CALLED: Requirement = { errorCode: "XPTY0004", what: "what is called" };

export function callFunction(item: Item, args: readonly Sequence[]): Sequence {
  return functionOfArity(item, args.length, CALLED).call(args);
}

/** Partial application. A placeholder is undefined. */
export function applyPartially(item: Item, args: readonly (Sequence | undefined)[]): FunctionItem {
  const inner = functionOfArity(item, args.length, CALLED);
  const { parameters, result } = inner.signature;
  const fixed = args.map((arg, index) => arg && convertSequence(arg, parameters[index], ARGUMENT));
  return new FunctionValue({ parameters: parameters.filter((_, index) => !args[index]), result }, (rest) => {
    let next = 0;
    return inner.call(fixed.map((arg) => arg ?? rest[next++]));
  });
}
