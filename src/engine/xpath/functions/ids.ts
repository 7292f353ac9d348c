import { isNCName, qname, XML_NAMESPACE } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, DOCUMENT, nodeType, type Tree } from "../../xml/tree.js";
import { fail } from "../error.js";
import { rootOf } from "../runtime/nodes.js";
import { collapseWhitespace } from "../values/facets.js";
import { define, type FunctionDefinition } from "./definition.js";
import { tokensOf } from "./strings.js";

// F&O 14.5: finding nodes by ID and by IDREF.

/** The rows of the nodes for each value. */
type Index = Map<string, number[]>;

const XML_ID = nodeType(ATTRIBUTE, qname("id", XML_NAMESPACE));

export function indexIds(tree: Tree): Index {
  const index: Index = new Map();
  for (const [id, element] of tree.facts.ids ?? []) index.set(id, [element]);
  for (let node = 0; node < tree.size; node++) {
    if (tree.type(node) !== XML_ID) continue;
    const id = collapseWhitespace(tree.stringValue(node));
    // Of several elements with one ID, the first counts.
    if (isNCName(id)) index.set(id, [Math.min(tree.parent(node), index.get(id)?.[0] ?? Infinity)]);
  }
  return index;
}

function indexIdrefs(tree: Tree): Index {
  const index: Index = new Map();
  for (const attribute of tree.facts.idrefs ?? []) {
    for (const id of tokensOf(tree.stringValue(attribute)).filter(isNCName)) {
      const rows = index.get(id);
      if (rows) rows.push(attribute);
      else index.set(id, [attribute]);
    }
  }
  return index;
}

/** A function that looks values up in an index, which is built once for each document. */
function lookUp(name: string, build: (tree: Tree) => Index, keysOf: (text: string) => string[]): FunctionDefinition {
  const indexes = new WeakMap<Tree, Index>();

  function find(values: readonly string[], node: XmlNode): XmlNode[] {
    const { kind, tree } = rootOf(node);
    if (kind !== DOCUMENT) fail("FODC0001", `${name}() searches a document, and this node is not part of one.`);
    const index = indexes.get(tree) ?? build(tree);
    indexes.set(tree, index);
    const rows = new Set(values.flatMap(keysOf).flatMap((key) => index.get(key) ?? []));
    return [...rows].sort((a, b) => a - b).map((row) => new XmlNode(tree, row));
  }

  return define(`${name}(xs:string* [, node()]) as node()*`, find, { implied: "item", ordered: true });
}

export const idFunctions: readonly FunctionDefinition[] = [
  lookUp("id", indexIds, tokensOf),
  // It differs from id() only in validated documents.
  lookUp("element-with-id", indexIds, tokensOf),
  lookUp("idref", indexIdrefs, (text) => [collapseWhitespace(text)]),
];
