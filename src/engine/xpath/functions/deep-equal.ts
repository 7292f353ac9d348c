import type { XmlNode } from "../../xml/node.js";
import { DOCUMENT, ELEMENT, TEXT } from "../../xml/tree.js";
import { type CompareText, collationIn } from "../collation.js";
import type { StaticContext } from "../context.js";
import { areSame } from "../values/compare.js";
import { type Item, isNode, type Sequence } from "../values/items.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 15.3.1.

function sameSequences(a: Sequence, b: Sequence, compare: CompareText | undefined): boolean {
  return a.length === b.length && a.every((item, index) => sameItems(item, b[index], compare));
}

function sameItems(a: Item, b: Item, compare: CompareText | undefined): boolean {
  if (isNode(a)) return isNode(b) && sameNodes(a, b, compare);
  return !isNode(b) && areSame(a, b, compare);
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
