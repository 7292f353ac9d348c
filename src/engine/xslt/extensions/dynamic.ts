import { qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { toTree } from "../../xml/xml.js";
import { numberOf1, stringValueOf1 } from "../../xpath/runtime/items.js";
import { inDocumentOrder } from "../../xpath/runtime/nodes.js";
import { type Item, isNode, type Sequence } from "../../xpath/values/items.js";
import { isNumeric } from "../../xpath/values/numbers.js";
import { exsltCommon } from "./common.js";

// The functions of EXSLT's dynamic module that evaluate an expression for each of some nodes.

export const DYNAMIC_NAMESPACE = "http://exslt.org/dynamic";

/** A compiled expression, given its focus. */
export type Evaluate = (item: Item | undefined, position: number, size: number) => Sequence;

type Iteration = (items: Sequence, evaluate: Evaluate) => Sequence;

function resultsOf(items: Sequence, evaluate: Evaluate): Sequence[] {
  return items.map((item, index) => evaluate(item, index + 1, items.length));
}

function numbersOf(items: Sequence, evaluate: Evaluate): number[] {
  return resultsOf(items, evaluate).map(([first]) => numberOf1(first));
}

function extreme(choose: (a: number, b: number) => number): Iteration {
  return (items, evaluate) => [
    items.length === 0 ? Number.NaN : numbersOf(items, evaluate).reduce((a, b) => choose(a, b)),
  ];
}

/** A value that is no node is wrapped in an element that is named for its type. */
function asNode(item: Item): XmlNode {
  if (isNode(item)) return item;
  const type = typeof item === "boolean" ? "boolean" : isNumeric(item) ? "number" : "string";
  const tree = toTree((out) => {
    out.startElement(qname(type, exsltCommon.namespace, "exsl"));
    out.text(item === false ? "" : stringValueOf1(item));
    out.endElement();
  });
  return new XmlNode(tree, 1);
}

function closure(items: Sequence, evaluate: Evaluate): Sequence {
  let found: readonly XmlNode[] = [];
  for (let next = items; next.length > 0; ) {
    const reached = inDocumentOrder(resultsOf(next, evaluate).flat().filter(isNode));
    const all = inDocumentOrder([...found, ...reached]);
    next = all.length > found.length ? reached : [];
    found = all;
  }
  return found;
}

export const ITERATIONS: ReadonlyMap<string, Iteration> = new Map<string, Iteration>([
  ["map", (items, evaluate) => inDocumentOrder(resultsOf(items, evaluate).flat().map(asNode))],
  ["sum", (items, evaluate) => [numbersOf(items, evaluate).reduce((sum, each) => sum + each, 0)]],
  ["min", extreme(Math.min)],
  ["max", extreme(Math.max)],
  ["closure", closure],
]);
