import { TreeBuilder } from "../../xml/builder.js";
import { XmlNode } from "../../xml/node.js";
import { define, type FunctionSet } from "../../xpath/functions/definition.js";
import { stringValueOf1 } from "../../xpath/runtime/items.js";
import { isNode, type Sequence } from "../../xpath/values/items.js";
import { isNumeric } from "../../xpath/values/numbers.js";

export function textNode(text: string): XmlNode {
  const builder = new TreeBuilder(undefined, false);
  builder.text(text);
  return new XmlNode(builder.finish());
}

/** A result tree fragment is a document node already. Any other value becomes a text node. */
export function nodeSet(items: Sequence): Sequence {
  return items.every(isNode) ? items : items.map((item) => (isNode(item) ? item : textNode(stringValueOf1(item))));
}

function objectType([first]: Sequence): string {
  if (first === undefined || isNode(first)) return "node-set";
  if (typeof first === "boolean") return "boolean";
  return isNumeric(first) ? "number" : "string";
}

export const exsltCommon: FunctionSet = {
  namespace: "http://exslt.org/common",
  functions: [define("node-set(item()*) as node()*", nodeSet), define("object-type(item()*) as xs:string", objectType)],
};
