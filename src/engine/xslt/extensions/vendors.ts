import type { XmlNode } from "../../xml/node.js";
import { define, type FunctionDefinition, type FunctionSet } from "../../xpath/functions/definition.js";
import { isNode, type Item, type Sequence } from "../../xpath/values/items.js";
import { nodeSet, textNode } from "./common.js";
import { extremes } from "./math.js";
import { haveSameNodes, setOperations } from "./sets.js";
import { tokenElements, tokensOf } from "./strings.js";

/** Of the node given, or of the context node. A position that was not kept is -1. */
function locator(
  name: string,
  type: string,
  read: (node: XmlNode | undefined) => string | number,
): FunctionDefinition[] {
  return [
    define(`${name}() as ${type}`, (item: Item) => read(isNode(item) ? item : undefined), { needs: ["item"] }),
    define(`${name}(node()*) as ${type}`, (nodes: readonly XmlNode[]) => read(nodes[0])),
  ];
}

const systemId = (name: string): FunctionDefinition[] => locator(name, "xs:string", (node) => node?.location.uri ?? "");
const lineNumber = (name: string): FunctionDefinition[] => locator(name, "int", (node) => node?.location.line ?? -1);

const xalanFunctions = [
  ...setOperations,
  define("nodeset(item()*) as node()*", nodeSet),
  define("hasSameNodes(node()*, node()*) as xs:boolean", haveSameNodes),
  define(
    "tokenize(item()* [, item()*]) as text()*",
    (source: Sequence, delimiters?: Sequence) => tokensOf(source, delimiters).map(textNode),
    { ordered: true },
  ),
];

/** Saxon 6 takes a name in either style: line-number or lineNumber. */
const saxonFunctions = [
  ...setOperations,
  ...extremes,
  ...["node-set", "nodeSet", "nodeset"].map((name) => define(`${name}(item()*) as node()*`, nodeSet)),
  ...["has-same-nodes", "hasSameNodes"].map((name) => define(`${name}(node()*, node()*) as xs:boolean`, haveSameNodes)),
  ...["system-id", "systemId"].flatMap(systemId),
  ...["line-number", "lineNumber"].flatMap(lineNumber),
  ...locator("column-number", "int", (node) => node?.location.column ?? -1),
  define(
    "tokenize(item()* [, item()*]) as element()*",
    (source: Sequence, delimiters?: Sequence) => tokenElements(tokensOf(source, delimiters)),
    { ordered: true },
  ),
];

export const vendorFunctions: FunctionSet[] = [
  { namespace: "http://xml.apache.org/xalan", functions: xalanFunctions },
  { namespace: "http://xml.apache.org/xslt", functions: xalanFunctions },
  { namespace: "http://icl.com/saxon", functions: saxonFunctions },
  { namespace: "http://saxon.sf.net/", functions: saxonFunctions },
];
