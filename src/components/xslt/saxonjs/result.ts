import { type QName, qname } from "../../../engine/xml/names.js";
import { Namespaces } from "../../../engine/xml/namespaces.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import type { DomNode } from "./library.js";
import { END_UNESCAPED, START_UNESCAPED } from "./markup.js";

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;
const PROCESSING_INSTRUCTION_NODE = 7;
const COMMENT_NODE = 8;

/** Writes the children of a document that SaxonJS built. */
export function writeResult(document: DomNode, out: Receiver): void {
  let unescaped = false;

  function writeChildren(parent: DomNode): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === ELEMENT_NODE) {
        writeStart(node, out);
        writeChildren(node);
        out.endElement();
      } else if (node.nodeType === TEXT_NODE) {
        if (unescaped) out.rawText(node.nodeValue);
        else out.text(node.nodeValue);
      } else if (node.nodeType === COMMENT_NODE) {
        out.comment(node.nodeValue);
      } else if (node.target === START_UNESCAPED || node.target === END_UNESCAPED) {
        unescaped = node.target === START_UNESCAPED;
      } else if (node.nodeType === PROCESSING_INSTRUCTION_NODE) {
        out.processingInstruction(node.target, node.nodeValue);
      }
    }
  }

  writeChildren(document);
}

function writeStart(element: DomNode, out: Receiver): void {
  const bindings: [prefix: string, uri: string][] = [];
  const attributes: [name: QName, value: string][] = [];
  for (const attribute of Array.from(element.attributes)) {
    const { nodeName, value } = attribute;
    if (nodeName === "xmlns" || nodeName.startsWith("xmlns:")) bindings.push([nodeName.slice("xmlns:".length), value]);
    else attributes.push([nameOf(attribute), value]);
  }
  out.startElement(nameOf(element), Namespaces.of(bindings));
  for (const [name, value] of attributes) out.attribute(name, value);
}

function nameOf(node: Pick<DomNode, "localName" | "namespaceURI" | "prefix">): QName {
  return qname(node.localName, node.namespaceURI ?? "", node.prefix ?? "");
}
