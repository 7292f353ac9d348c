import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, type Tree } from "../../xml/tree.js";
import type { Axis } from "../syntax/tree.js";
import { namespaceNodesOf, ownerOf, parentOf } from "./nodes.js";

/** With these masks, `(tree.type(node) & mask) === type` tests for a name, for a kind, and for nothing. */
export const BY_NAME = -1;
export const BY_KIND = 7;
export const ANY_NODE = 0;
/** A limit that is never reached. */
export const ALL = -1;

/** In a smaller tree, scanning is as quick as looking up. */
const INDEXED_SIZE = 512;

type Accept = ((node: XmlNode) => boolean) | undefined;

/** The first `limit` nodes, in the axis's own direction, that pass the test of their type and then `accept`. */
type Walk = (from: XmlNode, mask: number, type: number, accept: Accept, limit: number) => XmlNode[];

/** Adds a node if it is accepted, and says whether that was the last one wanted. */
function take(found: XmlNode[], node: XmlNode, accept: Accept, limit: number): boolean {
  return (accept === undefined || accept(node)) && found.push(node) === limit;
}

function siblings(
  tree: Tree,
  start: number,
  end: number,
  mask: number,
  type: number,
  accept: Accept,
  limit: number,
): XmlNode[] {
  const found: XmlNode[] = [];
  for (let at = start; at < end; at = tree.end(at)) {
    if ((tree.type(at) & mask) === type && take(found, new XmlNode(tree, at), accept, limit)) break;
  }
  return found;
}

/** The rows from `start` to `end`, without attributes. */
function stretch(
  tree: Tree,
  start: number,
  end: number,
  mask: number,
  type: number,
  accept: Accept,
  limit: number,
): XmlNode[] {
  const found: XmlNode[] = [];
  for (let at = start; at < end; at++) {
    if ((tree.type(at) & mask) !== type || tree.kind(at) === ATTRIBUTE) continue;
    if (take(found, new XmlNode(tree, at), accept, limit)) break;
  }
  return found;
}

const indexes = new WeakMap<Tree, Map<number, number[]>>();

/** Stylesheets ask for `//name` again and again, often once for each node. */
function everyNamed(tree: Tree, type: number, accept: Accept, limit: number): XmlNode[] {
  const byType = indexes.get(tree) ?? new Map<number, number[]>();
  let rows = byType.get(type);
  if (!rows) {
    rows = stretch(tree, 1, tree.size, BY_NAME, type, undefined, ALL).map(({ index }) => index);
    indexes.set(tree, byType.set(type, rows));
  }
  const found: XmlNode[] = [];
  for (const row of rows) {
    if (take(found, new XmlNode(tree, row), accept, limit)) break;
  }
  return found;
}

const child: Walk = ({ tree, index }, mask, type, accept, limit) =>
  siblings(tree, tree.content(index), tree.end(index), mask, type, accept, limit);

const attribute: Walk = ({ tree, index }, mask, type, accept, limit) =>
  siblings(tree, index + 1, tree.content(index), mask, type, accept, limit);

const descendant: Walk = ({ tree, index }, mask, type, accept, limit) =>
  index === 0 && mask === BY_NAME && tree.size > INDEXED_SIZE
    ? everyNamed(tree, type, accept, limit)
    : stretch(tree, tree.content(index), tree.end(index), mask, type, accept, limit);

const self: Walk = (node, mask, type, accept) =>
  (node.tree.type(node.index) & mask) === type && (accept === undefined || accept(node)) ? [node] : [];

const descendantOrSelf: Walk = (node, mask, type, accept, limit) => {
  const { tree, index } = node;
  if (node.kind === ATTRIBUTE) return self(node, mask, type, accept, limit);
  return stretch(tree, index, tree.end(index), mask, type, accept, limit);
};

const followingSibling: Walk = ({ tree, index }, mask, type, accept, limit) =>
  index === 0 || tree.kind(index) === ATTRIBUTE
    ? []
    : siblings(tree, tree.end(index), tree.end(tree.parent(index)), mask, type, accept, limit);

const following: Walk = (node, mask, type, accept, limit) => {
  const owner = ownerOf(node);
  const { tree, index } = owner ?? node;
  return stretch(tree, owner ? index + 1 : tree.end(index), tree.size, mask, type, accept, limit);
};

const namespace: Walk = (node, mask, type, accept, limit) => {
  const found = namespaceNodesOf(node).flatMap((each) => self(each, mask, type, accept, limit));
  return limit === ALL ? found : found.slice(0, limit);
};

const parent: Walk = (node, mask, type, accept, limit) => {
  const above = parentOf(node);
  return above ? self(above, mask, type, accept, limit) : [];
};

const ancestorOrSelf: Walk = (node, mask, type, accept, limit) => {
  const found: XmlNode[] = [];
  const owner = ownerOf(node);
  if (owner && (node.tree.type(0) & mask) === type && take(found, node, accept, limit)) return found;
  const { tree, index } = owner ?? node;
  for (let at = index; at >= 0; at = tree.parent(at)) {
    if ((tree.type(at) & mask) === type && take(found, new XmlNode(tree, at), accept, limit)) break;
  }
  return found;
};

const ancestor: Walk = (node, mask, type, accept, limit) => {
  const above = parentOf(node);
  return above ? ancestorOrSelf(above, mask, type, accept, limit) : [];
};

const precedingSibling: Walk = ({ tree, index }, mask, type, accept, limit) => {
  const found: XmlNode[] = [];
  for (let at = tree.previousSibling(index); at >= 0; at = tree.previousSibling(at)) {
    if ((tree.type(at) & mask) === type && take(found, new XmlNode(tree, at), accept, limit)) break;
  }
  return found;
};

const preceding: Walk = (node, mask, type, accept, limit) => {
  const { tree, index } = ownerOf(node) ?? node;
  const found: XmlNode[] = [];
  for (let at = index - 1; at > 0; at--) {
    if ((tree.type(at) & mask) !== type || tree.end(at) > index || tree.kind(at) === ATTRIBUTE) continue;
    if (take(found, new XmlNode(tree, at), accept, limit)) break;
  }
  return found;
};

export const WALKS: Readonly<Record<Axis, Walk>> = {
  child,
  attribute,
  descendant,
  "descendant-or-self": descendantOrSelf,
  self,
  "following-sibling": followingSibling,
  following,
  namespace,
  parent,
  ancestor,
  "ancestor-or-self": ancestorOrSelf,
  "preceding-sibling": precedingSibling,
  preceding,
};

// The commonest steps need no array.

export function firstChild({ tree, index }: XmlNode, mask: number, type: number): XmlNode | undefined {
  for (let at = tree.content(index), end = tree.end(index); at < end; at = tree.end(at)) {
    if ((tree.type(at) & mask) === type) return new XmlNode(tree, at);
  }
  return undefined;
}

export function lastChild({ tree, index }: XmlNode, mask: number, type: number, accept: Accept): XmlNode | undefined {
  let at = tree.end(index) - 1;
  if (at < tree.content(index)) return undefined;
  while (tree.parent(at) !== index) at = tree.parent(at);
  for (; at >= 0; at = tree.previousSibling(at)) {
    if ((tree.type(at) & mask) === type && (accept?.(new XmlNode(tree, at)) ?? true)) return new XmlNode(tree, at);
  }
  return undefined;
}

export function namedAttribute({ tree, index }: XmlNode, type: number): XmlNode | undefined {
  const at = tree.attribute(index, type);
  return at < 0 ? undefined : new XmlNode(tree, at);
}

export function attributeValue({ tree, index }: XmlNode, type: number): string | undefined {
  const at = tree.attribute(index, type);
  return at < 0 ? undefined : tree.stringValue(at);
}
