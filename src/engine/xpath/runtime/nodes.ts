import { resolveUri } from "../../../base/uri.js";
import { qname, XML_NAMESPACE } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { XmlNode } from "../../xml/node.js";
import {
  CONTENT,
  DOCUMENT,
  ELEMENT,
  END,
  NAME_CODE,
  NAMESPACE,
  nodeType,
  PARENT,
  ROW,
  TEXT,
  Tree,
  TYPE,
  VALUE_END,
} from "../../xml/tree.js";
import type { NodeTest } from "../syntax/tree.js";

// Trees have no rows for namespace nodes. Each one that is asked for becomes a tree of its own, tied to its element.
const owners = new WeakMap<Tree, XmlNode>();
const namespaceNodes = new WeakMap<Tree, Map<number, XmlNode[]>>();

export function namespaceNode(prefix: string, uri: string): XmlNode {
  const name = qname(prefix);
  const rows = new Int32Array(ROW);
  rows[TYPE] = nodeType(NAMESPACE, name);
  rows[NAME_CODE] = name.code;
  rows[PARENT] = -1;
  rows[END] = 1;
  rows[CONTENT] = 1;
  rows[VALUE_END] = uri.length;
  return new XmlNode(new Tree({ rows, text: "", values: uri, scopes: [Namespaces.NONE], facts: {} }));
}

export function namespaceNodesOf(element: XmlNode): XmlNode[] {
  if (element.kind !== ELEMENT) return [];
  const ofTree = namespaceNodes.get(element.tree) ?? new Map<number, XmlNode[]>();
  let nodes = ofTree.get(element.index);
  if (!nodes) {
    nodes = [["xml", XML_NAMESPACE], ...element.namespaces.bindings].map(([prefix, uri]) => namespaceNode(prefix, uri));
    for (const { tree } of nodes) owners.set(tree, element);
    namespaceNodes.set(element.tree, ofTree.set(element.index, nodes));
  }
  return nodes;
}

/** The element of a namespace node. */
export function ownerOf(node: XmlNode): XmlNode | undefined {
  return node.index === 0 && node.kind === NAMESPACE ? owners.get(node.tree) : undefined;
}

export function parentOf(node: XmlNode): XmlNode | undefined {
  return node.parent ?? ownerOf(node);
}

export function rootOf(node: XmlNode): XmlNode {
  return new XmlNode((ownerOf(node) ?? node).tree);
}

export function compareOrder(one: XmlNode, other: XmlNode): number {
  if (one.tree === other.tree) return one.index - other.index;
  const a = ownerOf(one) ?? one;
  const b = ownerOf(other) ?? other;
  if (a.tree !== b.tree) return a.tree.rank - b.tree.rank;
  // An element comes before its namespace nodes, and those before its attributes.
  return a.index - b.index || (a === one ? -1 : b === other ? 1 : one.tree.rank - other.tree.rank);
}

/** Most sequences are in order already, and cost one pass. */
export function inDocumentOrder(nodes: readonly XmlNode[]): readonly XmlNode[] {
  for (let at = 1; at < nodes.length; at++) {
    if (compareOrder(nodes[at - 1], nodes[at]) >= 0) {
      return nodes.toSorted(compareOrder).filter((node, place, sorted) => place === 0 || !node.is(sorted[place - 1]));
    }
  }
  return nodes;
}

/** For generate-id(). Number the trees within a transformation, and a page gets the same ids each time. */
export function nodeId(node: XmlNode, numberOf: (tree: Tree) => number = (tree) => tree.rank): string {
  const owner = ownerOf(node);
  if (owner) return `${nodeId(owner, numberOf)}n${namespaceNodesOf(owner).findIndex((each) => each.is(node))}`;
  return `d${numberOf(node.tree)}e${node.index}`;
}

/** XML Base, section 4.2. */
export function baseUriOf(node: XmlNode): string | undefined {
  const { tree, index, kind, parent } = node;
  if (!parent && (kind === NAMESPACE || (kind > ELEMENT && tree.facts.uri === undefined))) return undefined;
  const outer = tree.facts.entityUris?.get(index) ?? (parent ? baseUriOf(parent) : tree.facts.uri);
  const own = kind === ELEMENT ? node.attribute("base", XML_NAMESPACE) : undefined;
  if (own === undefined) return outer;
  return outer === undefined || !URL.canParse(own, "file:///") ? own : resolveUri(own, outer);
}

export function passesTest(node: XmlNode, test: NodeTest): boolean {
  if (test.typeFits === false || (test.nodeKind ?? node.kind) !== node.kind) return false;
  if (test.element) {
    const content = node.children().filter(({ kind }) => kind === ELEMENT || kind === TEXT);
    return node.kind === DOCUMENT && content.length === 1 && passesTest(content[0], test.element);
  }
  const { uri, local, prefix } = node.name;
  return (test.uri ?? uri) === uri && (test.local ?? local) === local && (test.prefix ?? prefix) === prefix;
}
