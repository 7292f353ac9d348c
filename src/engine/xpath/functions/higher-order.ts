import { type CompareText, collationIn } from "../collation.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { atomizeAll } from "../runtime/atomize.js";
import { joined, slice } from "../runtime/slices.js";
import type { ArrayItem } from "../values/arrays.js";
import { areSame, orderOf } from "../values/compare.js";
import type { Atomic, FunctionItem, Sequence } from "../values/items.js";
import { QNameValue } from "../values/qnames.js";
import { define, type FunctionDefinition } from "./definition.js";
import { randomNumberGenerator } from "./random.js";

// F&O 3.1, 16. These work on members, each a sequence, so that they serve for arrays too.

type Members = readonly Sequence[];

export function filterMembers(members: Members, test: FunctionItem): Members {
  return members.filter((member) => test.call([member])[0] === true);
}

export function foldLeft(members: Members, start: Sequence, action: FunctionItem): Sequence {
  return members.reduce((sofar, member) => action.call([sofar, member]), start);
}

export function foldRight(members: Members, start: Sequence, action: FunctionItem): Sequence {
  return members.reduceRight((sofar, member) => action.call([member, sofar]), start);
}

export function mapPairs(left: Members, right: Members, action: FunctionItem): Members {
  return left.slice(0, right.length).map((member, index) => action.call([member, right[index]]));
}

export function sortMembers(statics: StaticContext, members: Members, uri?: string, key?: FunctionItem): Members {
  const { compare } = collationIn(statics, uri);
  return members
    .map((member) => ({ member, keys: atomizeAll(key ? key.call([member]) : member) }))
    .sort((a, b) => orderOfKeys(a.keys, b.keys, compare))
    .map(({ member }) => member);
}

function orderOfKeys(a: readonly Atomic[], b: readonly Atomic[], compare: CompareText | undefined): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    // Values of a type without order, such as xs:QName, may still be equal.
    const order = typeof a[at] === "object" && areSame(a[at], b[at], compare) ? 0 : orderOf(a[at], b[at], compare);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function singly(items: Sequence): Members {
  return items.map((item) => [item]);
}

function apply(action: FunctionItem, args: ArrayItem): Sequence {
  if (action.arity === args.size) return action.call(args.members);
  return fail("FOAP0001", `apply() is given ${args.size} arguments for a function that takes ${action.arity}.`);
}

export const higherOrderFunctions: readonly FunctionDefinition[] = [
  define("function-name(function(*)) as xs:QName?", ({ name }: FunctionItem) => name && new QNameValue(name)),
  define("function-arity(function(*)) as int", ({ arity }: FunctionItem) => arity),
  define("for-each(item()*, function(item()) as item()*) as item()*", (items: Sequence, action: FunctionItem) =>
    joined(items.map((item) => action.call([[item]]))),
  ),
  define("filter(item()*, function(item()) as xs:boolean) as item()*", (items: Sequence, test: FunctionItem) =>
    joined(filterMembers(singly(items), test)),
  ),
  define(
    "fold-left(item()*, item()*, function(item()*, item()) as item()*) as item()*",
    (items: Sequence, start: Sequence, action: FunctionItem) => foldLeft(singly(items), start, action),
  ),
  define(
    "fold-right(item()*, item()*, function(item(), item()*) as item()*) as item()*",
    (items: Sequence, start: Sequence, action: FunctionItem) => foldRight(singly(items), start, action),
  ),
  define(
    "for-each-pair(item()*, item()*, function(item(), item()) as item()*) as item()*",
    (left: Sequence, right: Sequence, action: FunctionItem) =>
      joined(mapPairs(singly(slice(left, 0, right.length)), singly(slice(right, 0, left.length)), action)),
  ),
  define(
    "sort(item()* [, xs:string?, function(item()) as xs:anyAtomicType*]) as item()*",
    (statics: StaticContext, items: Sequence, uri?: string, key?: FunctionItem) =>
      joined(sortMembers(statics, singly(items), uri, key)),
    { needs: ["static"] },
  ),
  define("apply(function(*), array(*)) as item()*", apply),
  define("random-number-generator([xs:anyAtomicType?]) as map(xs:string, item())", randomNumberGenerator, {
    needs: ["dynamic"],
  }),
];
