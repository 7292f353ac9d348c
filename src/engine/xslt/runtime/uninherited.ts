import type { QName } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { XmlNode } from "../../xml/node.js";
import { Relay } from "../../xml/relay.js";
import { ELEMENT } from "../../xml/tree.js";
import { flatten } from "../../xpath/values/arrays.js";
import type { Item } from "../../xpath/values/items.js";
import { type Output, writeNode } from "./output.js";

/** Where the content of an element with inherit-namespaces="no" is written: its children keep to their own. */
export function withoutInheritance(out: Output): Output {
  return new Uninherited(out);
}

class Uninherited extends Relay implements Output {
  declare protected readonly out: Output;
  #depth = 0;

  override startElement(name: QName, namespaces = Namespaces.NONE): void {
    this.out.startElement(name, this.#depth++ === 0 ? namespaces.alone() : namespaces);
  }

  override endElement(): void {
    this.#depth--;
    this.out.endElement();
  }

  startDocument(baseUri: string | undefined): void {
    this.out.startDocument(baseUri);
  }

  endDocument(): void {
    this.out.endDocument();
  }

  namespace(prefix: string, uri: string): void {
    this.out.namespace(prefix, uri);
  }

  item(item: Item): void {
    for (const each of flatten([item])) {
      if (each instanceof XmlNode) this.copy(each, true);
      else this.out.item(each);
    }
  }

  copy(node: XmlNode, withNamespaces: boolean): void {
    if (this.#depth > 0 || node.kind > ELEMENT) return this.out.copy(node, withNamespaces);
    // Even a document without children parts the atomic values around it.
    this.out.text("");
    writeNode(node, this, withNamespaces);
  }
}
