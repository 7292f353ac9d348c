import { TreeBuilder } from "./builder.js";
import type { Receiver } from "./receiver.js";
import { Tree } from "./tree.js";

/** Writes a document, once. */
export type XmlWriter = (out: Receiver) => void;

/** What a stage gives. A writer in the last stage goes straight to the serializer, with no tree between. */
export type Xml = Tree | XmlWriter;

export function writeXml(xml: Xml, out: Receiver): void {
  if (!(xml instanceof Tree)) return xml(out);
  if (xml.facts.doctype) out.doctype(xml.facts.doctype);
  xml.copy(0, out);
}

/** `uri` is the base URI of a tree that has yet to be built. */
export function toTree(xml: Xml, uri?: string): Tree {
  if (xml instanceof Tree) return xml;
  const builder = new TreeBuilder(uri);
  xml(builder);
  return builder.finish();
}
