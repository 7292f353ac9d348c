import { XmlNode } from "../../xml/node.js";
import { type SerializeOptions, serializeToString, serializeXml } from "../../xml/serialize/index.js";
import { Tree } from "../../xml/tree.js";
import { toTree, type Xml } from "../../xml/xml.js";
import type { Sequence } from "../values/items.js";
import { adaptiveText } from "./adaptive.js";
import { jsonText } from "./json.js";
import { writeNormalized } from "./normalize.js";
import { isRawMethod, type SerializationParameters } from "./parameters.js";
import { checkedOptions } from "./trees.js";

// Serialization 3.1 of a document or of any sequence. The default method is xml. Errors are IMAGO_SERIALIZE, with the
// specification's code first in the message.

export function serializeToBytes(value: Tree | Sequence, parameters: SerializationParameters): Uint8Array {
  return serializeXml(...prepare(value, parameters));
}

/** The encoding still decides which characters are escaped. */
export function serializeToText(value: Tree | Sequence, parameters: SerializationParameters): string {
  const [xml, options] = prepare(value, parameters);
  return serializeToString(xml, { omitXmlDeclaration: false, ...options });
}

/** The document that the methods for trees write. */
export function normalized(value: Tree | Sequence, separator: string | undefined): Tree {
  return value instanceof Tree ? value : toTree((out) => writeNormalized(value, separator, out));
}

function prepare(value: Tree | Sequence, parameters: SerializationParameters): [Xml, SerializeOptions] {
  const { method, encoding, byteOrderMark } = parameters;
  if (!isRawMethod(method)) {
    const tree = normalized(value, parameters.itemSeparator);
    return [tree, checkedOptions(tree, { ...parameters, method })];
  }
  const items = value instanceof Tree ? [new XmlNode(value)] : value;
  const text = (method === "json" ? jsonText : adaptiveText)(items, parameters, serializeToText);
  return [(out) => out.text(text), { method: "text", encoding, byteOrderMark, substitutes: true }];
}
