import type { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, NAMESPACE, TEXT } from "../../xml/tree.js";
import { FN_NAMESPACE } from "../context.js";
import { inDocumentOrder, ownerOf, parentOf } from "../runtime/nodes.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 13.7 to 13.10: where nodes stand in their trees.

function hasChildren(node?: XmlNode): boolean {
  return node !== undefined && node.tree.content(node.index) < node.tree.end(node.index);
}

function isAncestor({ tree, index }: XmlNode, node: XmlNode): boolean {
  const owner = ownerOf(node);
  const inner = owner ?? node;
  return inner.tree === tree && inner.index >= index + (owner ? 0 : 1) && inner.index < tree.end(index);
}

function innermost(nodes: readonly XmlNode[]): XmlNode[] {
  // In document order, what a node contains follows it at once.
  return inDocumentOrder(nodes).filter(
    (node, at, sorted) => at + 1 === sorted.length || !isAncestor(node, sorted[at + 1]),
  );
}

function outermost(nodes: readonly XmlNode[]): XmlNode[] {
  const kept: XmlNode[] = [];
  for (const node of inDocumentOrder(nodes)) {
    if (kept.length === 0 || !isAncestor(kept[kept.length - 1], node)) kept.push(node);
  }
  return kept;
}

function path(node?: XmlNode): string | undefined {
  if (node === undefined) return undefined;
  let steps = "";
  let top = node;
  for (let parent = parentOf(top); parent; top = parent, parent = parentOf(top)) steps = `/${stepTo(top)}${steps}`;
  return top.kind === DOCUMENT ? steps || "/" : `Q{${FN_NAMESPACE}}root()${steps}`;
}

function stepTo(node: XmlNode): string {
  const { uri, local } = node.name;
  switch (node.kind) {
    case ELEMENT:
      return `Q{${uri}}${local}[${positionAmongLike(node)}]`;
    case ATTRIBUTE:
      return uri === "" ? `@${local}` : `@Q{${uri}}${local}`;
    case NAMESPACE:
      return `namespace::${local || `*[Q{${FN_NAMESPACE}}local-name()=""]`}`;
    case TEXT:
      return `text()[${positionAmongLike(node)}]`;
    case COMMENT:
      return `comment()[${positionAmongLike(node)}]`;
    default:
      return `processing-instruction(${local})[${positionAmongLike(node)}]`;
  }
}

function positionAmongLike({ tree, index }: XmlNode): number {
  let position = 1;
  for (let sibling = tree.content(tree.parent(index)); sibling < index; sibling = tree.end(sibling)) {
    if (tree.type(sibling) === tree.type(index)) position++;
  }
  return position;
}

export const ancestryFunctions: readonly FunctionDefinition[] = [
  define("has-children([node()?]) as xs:boolean", hasChildren, { implied: "item" }),
  define("path([node()?]) as xs:string?", path, { implied: "item" }),
  define("innermost(node()*) as node()*", innermost, { ordered: true }),
  define("outermost(node()*) as node()*", outermost, { ordered: true }),
];
