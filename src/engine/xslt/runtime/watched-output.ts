import type { QName } from "../../xml/names.js";
import type { Namespaces } from "../../xml/namespaces.js";
import type { XmlNode } from "../../xml/node.js";
import type { Item } from "../../xpath/values/items.js";
import type { Output } from "./output.js";

/** Passes everything on, and tells whether there was anything. */
export class WatchedOutput implements Output {
  isWritten = false;
  readonly #out: Output;

  constructor(out: Output) {
    this.#out = out;
  }

  doctype(): void {}

  startElement(name: QName, namespaces?: Namespaces, baseUri?: string): void {
    this.#writing().startElement(name, namespaces, baseUri);
  }

  endElement(): void {
    this.#out.endElement();
  }

  startDocument(baseUri: string | undefined): void {
    this.#writing().startDocument(baseUri);
  }

  endDocument(): void {
    this.#out.endDocument();
  }

  attribute(name: QName, value: string): void {
    this.#writing().attribute(name, value);
  }

  namespace(prefix: string, uri: string): void {
    this.#writing().namespace(prefix, uri);
  }

  text(value: string): void {
    this.#writing().text(value);
  }

  rawText(value: string): void {
    this.#writing().rawText(value);
  }

  comment(value: string): void {
    this.#writing().comment(value);
  }

  processingInstruction(target: string, value: string): void {
    this.#writing().processingInstruction(target, value);
  }

  item(item: Item): void {
    this.#writing().item(item);
  }

  copy(node: XmlNode, withNamespaces: boolean, baseUri?: string): void {
    this.#writing().copy(node, withNamespaces, baseUri);
  }

  #writing(): Output {
    this.isWritten = true;
    return this.#out;
  }
}
