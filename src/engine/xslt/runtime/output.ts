import type { QName } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import type { XmlNode } from "../../xml/node.js";
import type { Receiver } from "../../xml/receiver.js";
import { Relay } from "../../xml/relay.js";
import { ELEMENT, NAMESPACE } from "../../xml/tree.js";
import type { Item } from "../../xpath/values/items.js";

/** Where a sequence constructor writes. Events may come in any order that a stylesheet can ask for. */
export interface Output extends Receiver {
  /** `baseUri` counts only for an element that gets no parent. */
  startElement(name: QName, namespaces?: Namespaces, baseUri?: string): void;
  startDocument(baseUri: string | undefined): void;
  endDocument(): void;
  namespace(prefix: string, uri: string): void;
  /** The item itself, as xsl:sequence gives it. */
  item(item: Item): void;
  /** A deep copy, as xsl:copy-of gives it. `baseUri` is that of the instruction. */
  copy(node: XmlNode, withNamespaces: boolean, baseUri?: string): void;
}

/** Writes any node but a document as events; for a document, its children. */
export function writeNode(node: XmlNode, out: Output, withNamespaces: boolean): void {
  const { tree, index } = node;
  if (tree.kind(index) === NAMESPACE) out.namespace(node.name.local, node.stringValue);
  else if (withNamespaces || tree.kind(index) > ELEMENT) tree.copy(index, out);
  else tree.copy(index, new WithoutNamespaces(out));
}

/**
 * `xmlns=""` is no namespace node, so a copy inherits the default namespace of its new parent (5.7.1, rule 12). Only
 * an undeclaration of a default that is itself copied stays.
 */
export class InheritingDefault extends Relay {
  /** Of each open element, whether the original has a default namespace. */
  readonly #hadDefault: boolean[] = [];

  override startElement(name: QName, namespaces = Namespaces.NONE): void {
    this.out.startElement(name, this.#hadDefault.at(-1) ? namespaces : namespaces.withoutUndeclaration());
    this.#hadDefault.push(namespaces.defaultUri !== "");
  }

  override endElement(): void {
    this.#hadDefault.pop();
    this.out.endElement();
  }
}

class WithoutNamespaces extends Relay {
  override startElement(name: QName): void {
    this.out.startElement(name, Namespaces.NONE);
  }
}
