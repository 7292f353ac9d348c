import type { XmlNode } from "../../xml/node.js";
import { define, type FunctionDefinition, type FunctionSet } from "../../xpath/functions/definition.js";
import { compareOrder, inDocumentOrder, nodeId } from "../../xpath/runtime/nodes.js";

type Nodes = readonly XmlNode[];

function isAmong(nodes: Nodes): (node: XmlNode) => boolean {
  const ids = new Set(nodes.map((node) => nodeId(node)));
  return (node) => ids.has(nodeId(node));
}

function difference(nodes: Nodes, others: Nodes): Nodes {
  const isOther = isAmong(others);
  return inDocumentOrder(nodes.filter((node) => !isOther(node)));
}

function intersection(nodes: Nodes, others: Nodes): Nodes {
  return inDocumentOrder(nodes.filter(isAmong(others)));
}

/** The first node with each string value. */
function distinct(nodes: Nodes): Nodes {
  const firsts = new Map<string, XmlNode>();
  for (const node of inDocumentOrder(nodes)) {
    const value = node.stringValue;
    if (!firsts.has(value)) firsts.set(value, node);
  }
  return [...firsts.values()];
}

/** The nodes before (-1) or after (1) the first of `marks`; none if that is not among them. */
function beside(side: number): (nodes: Nodes, marks: Nodes) => Nodes {
  return (nodes, marks) => {
    if (marks.length === 0) return inDocumentOrder(nodes);
    const [mark] = inDocumentOrder(marks);
    if (!isAmong(nodes)(mark)) return [];
    return inDocumentOrder(nodes.filter((node) => Math.sign(compareOrder(node, mark)) === side));
  };
}

export function haveSameNodes(nodes: Nodes, others: Nodes): boolean {
  return nodes.every(isAmong(others)) && others.every(isAmong(nodes));
}

/** EXSLT, Xalan and Saxon all have these, by the same names. */
export const setOperations: readonly FunctionDefinition[] = [
  define("difference(node()*, node()*) as node()*", difference, { ordered: true }),
  define("intersection(node()*, node()*) as node()*", intersection, { ordered: true }),
  define("distinct(node()*) as node()*", distinct, { ordered: true }),
];

export const exsltSets: FunctionSet = {
  namespace: "http://exslt.org/sets",
  functions: [
    ...setOperations,
    define("has-same-node(node()*, node()*) as xs:boolean", (nodes: Nodes, others: Nodes) =>
      nodes.some(isAmong(others)),
    ),
    define("leading(node()*, node()*) as node()*", beside(-1), { ordered: true }),
    define("trailing(node()*, node()*) as node()*", beside(1), { ordered: true }),
  ],
};
