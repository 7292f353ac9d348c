import type { XmlNode } from "../../xml/node.js";
import { DOCUMENT, ELEMENT, TEXT } from "../../xml/tree.js";
import { type CompareText, collationIn } from "../collation.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { ArrayItem } from "../values/arrays.js";
import { areSame } from "../values/compare.js";
import { FunctionValue, type Item, isAtomic, isNode, type Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 3.1, 14.2.3.

function sameSequences(a: Sequence, b: Sequence, compare: CompareText | undefined): boolean {
  return a.length === b.length && a.every((item, index) => sameItems(item, b[index], compare));
}

function sameItems(a: Item, b: Item, compare: CompareText | undefined): boolean {
  if (isNode(a)) return isNode(b) && sameNodes(a, b, compare);
  if (a instanceof FunctionValue || b instanceof FunctionValue) fail("FOTY0015", "functions cannot be compared.");
  if (a instanceof MapItem) return b instanceof MapItem && sameMaps(a, b, compare);
  if (a instanceof ArrayItem) return b instanceof ArrayItem && sameArrays(a, b, compare);
  return isAtomic(a) && isAtomic(b) && areSame(a, b, compare);
}

function sameMaps(a: MapItem, b: MapItem, compare: CompareText | undefined): boolean {
  if (a.size !== b.size) return false;
  return a.entries().every(({ key, value }) => {
    const other = b.get(key);
    return other !== undefined && sameSequences(value, other, compare);
  });
}

function sameArrays(a: ArrayItem, b: ArrayItem, compare: CompareText | undefined): boolean {
  return a.size === b.size && a.members.every((member, index) => sameSequences(member, b.get(index + 1), compare));
}

function sameNodes(a: XmlNode, b: XmlNode, compare: CompareText | undefined): boolean {
  if (a.kind !== b.kind || a.name.fingerprint !== b.name.fingerprint) return false;
  if (a.kind !== DOCUMENT && a.kind !== ELEMENT) return areSame(a.stringValue, b.stringValue, compare);
  return (
    sameSequences(sortedAttributes(a), sortedAttributes(b), compare) &&
    sameSequences(contentOf(a), contentOf(b), compare)
  );
}

function sortedAttributes(node: XmlNode): XmlNode[] {
  return node.attributes().sort((a, b) => a.name.fingerprint - b.name.fingerprint);
}

/** Comments and processing instructions do not count. */
function contentOf(node: XmlNode): XmlNode[] {
  return node.children().filter(({ kind }) => kind === ELEMENT || kind === TEXT);
}

function deepEqual(statics: StaticContext, a: Sequence, b: Sequence, uri?: string): boolean {
  return sameSequences(a, b, collationIn(statics, uri).compare);
}

export const deepEqualFunction: FunctionDefinition = define(
  "deep-equal(item()*, item()* [, xs:string]) as xs:boolean",
  deepEqual,
  { needs: ["static"] },
);
