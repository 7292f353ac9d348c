import { TreeBuilder } from "../../xml/builder.js";
import { XmlNode } from "../../xml/node.js";
import { ResultTreeFragment } from "../../xml/result-tree-fragment.js";
import type { StaticContext } from "../../xpath/context.js";
import { define, type FunctionSet } from "../../xpath/functions/definition.js";
import { stringValueOf1 } from "../../xpath/runtime/items.js";
import { isNode, type Sequence } from "../../xpath/values/items.js";
import { isNumeric } from "../../xpath/values/numbers.js";

export function textNode(text: string): XmlNode {
  const builder = new TreeBuilder(undefined, false);
  builder.text(text);
  return new XmlNode(builder.finish());
}

/** A result tree fragment becomes its document node. Any other value becomes a text node. */
export function nodeSet(items: Sequence): Sequence {
  if (items.length === 1 && items[0] instanceof ResultTreeFragment) return [new XmlNode(items[0].tree)];
  return items.every(isNode) ? items : items.map((item) => (isNode(item) ? item : textNode(stringValueOf1(item))));
}

function objectType({ dialect }: StaticContext, [first]: Sequence): string {
  if (dialect.knowsResultTreeFragments && first instanceof ResultTreeFragment) return "RTF";
  if (first === undefined || isNode(first)) return "node-set";
  if (typeof first === "boolean") return "boolean";
  return isNumeric(first) ? "number" : "string";
}

export const exsltCommon: FunctionSet = {
  namespace: "http://exslt.org/common",
  functions: [
    define("node-set(item()*) as node()*", nodeSet),
    define("object-type(item()*) as xs:string", objectType, { needs: ["static"] }),
  ],
};
