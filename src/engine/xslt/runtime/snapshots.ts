import { TreeBuilder } from "../../xml/builder.js";
import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE } from "../../xml/tree.js";
import { namespaceNodesOf, parentOf } from "../../xpath/runtime/nodes.js";
import type { Item, Sequence } from "../../xpath/values/items.js";
import { buildSequence } from "./construct.js";
import type { Transformation } from "./transformation.js";

// Copies that keep the values of accumulators: copy-of() and snapshot() (XSLT 3.0, 18.3 and 18.4).

export function copiesOf(t: Transformation, items: Sequence, withNamespaces = true): Sequence {
  return items.map((item) => {
    if (!(item instanceof XmlNode)) return item;
    const [copy] = buildSequence(t, (out) => out.copy(item, withNamespaces)) as XmlNode[];
    t.accumulations.copied(copy.tree, (row) => new XmlNode(item.tree, item.index + row));
    return copy;
  });
}

export function snapshotsOf(t: Transformation, items: Sequence): Sequence {
  return items.map((item) => (item instanceof XmlNode ? snapshotOf(t, item) : item));
}

function snapshotOf(t: Transformation, node: XmlNode): Item {
  const parent = parentOf(node);
  if (!parent) return copiesOf(t, [node])[0];
  const { tree } = parent;
  const ancestors: XmlNode[] = [];
  for (let ancestor: XmlNode | undefined = parent; ancestor; ancestor = ancestor.parent) ancestors.push(ancestor);

  const builder = new TreeBuilder(undefined, tree.kind(0) === DOCUMENT);
  const originals = new Map([[0, 0]]);
  let parentRow = 0;
  for (const ancestor of ancestors.reverse().filter(({ kind }) => kind === ELEMENT)) {
    parentRow = builder.size;
    originals.set(parentRow, ancestor.index);
    ancestor.copyStartTo(builder);
  }
  const row = builder.size;
  if (node.kind !== ATTRIBUTE && node.kind !== NAMESPACE) node.copyTo(builder);
  const baseUri = tree.entityUri(parent.index);
  builder.facts.entityUris = baseUri === undefined ? undefined : new Map([[0, baseUri]]);
  builder.facts.unparsedEntities = tree.facts.unparsedEntities;
  const copy = builder.finish();
  t.accumulations.copied(copy, (at) => new XmlNode(tree, originals.get(at) ?? node.index + at - row));

  if (node.kind === ATTRIBUTE) return new XmlNode(copy, parentRow + node.index - parent.index);
  if (node.kind !== NAMESPACE) return new XmlNode(copy, row);
  return namespaceNodesOf(new XmlNode(copy, parentRow)).filter(({ name }) => name === node.name)[0];
}
