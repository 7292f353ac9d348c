import { isNCName, type QName, qname, XML_NAMESPACE } from "../../engine/xml/names.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { ATTRIBUTE, DOCUMENT, ELEMENT } from "../../engine/xml/tree.js";
import { ComponentError, type XmlName, type XmlNode, type XmlWriter } from "./api.js";
import { handleOf } from "./nodes.js";

/** An element that may still get attributes, which are kept by their fingerprints. */
interface Start {
  readonly name: QName;
  readonly namespaces?: Namespaces;
  readonly attributes: Map<number, readonly [QName, string]>;
}

/** Holds a site's own component to what a receiver takes on trust: real names, each attribute once and in time. */
export class CheckedWriter implements XmlWriter {
  readonly #out: Receiver;
  #start: Start | undefined;

  constructor(out: Receiver) {
    this.#out = out;
  }

  element(...[name, attributes = {}, content = ""]: Parameters<XmlWriter["element"]>): void {
    if (typeof attributes !== "object") {
      throw new ComponentError("element() takes a name, attributes and content. For no attributes, give {}.");
    }
    this.#element(nameOf(name), undefined, () => {
      for (const [key, value] of Object.entries(attributes)) {
        if (value !== undefined) this.attribute(key, value);
      }
      if (typeof content === "function") writeNow(content);
      else this.text(content);
    });
  }

  attribute(given: string | XmlName, value: string | number): void {
    const name = nameOf(given);
    if (!this.#start)
      throw new ComponentError(`the attribute "${name.lexical}" must come before an element's content.`);
    this.#start.attributes.set(name.fingerprint, [name, String(value)]);
  }

  text(value: string | number): void {
    this.#sendStart();
    this.#out.text(String(value));
  }

  copy(node: XmlNode, content?: () => void): void {
    const handle = handleOf(node);
    if (!handle) throw new ComponentError("copy() takes a node. To make one from a string, use parseXml().");
    const { kind, tree } = handle;
    if (kind === ATTRIBUTE) return this.attribute(handle.name, handle.stringValue);
    this.#sendStart();
    if (!content || (kind !== DOCUMENT && kind !== ELEMENT)) return tree.copy(handle.index, this.#out);
    if (kind === DOCUMENT) return writeNow(content);
    this.#element(handle.name, handle.namespaces, () => {
      for (const attribute of node.attributes()) this.copy(attribute);
      writeNow(content);
    });
  }

  #element(name: QName, namespaces: Namespaces | undefined, fill: () => void): void {
    this.#sendStart();
    this.#start = { name, namespaces, attributes: new Map() };
    fill();
    this.#sendStart();
    this.#out.endElement();
  }

  #sendStart(): void {
    if (!this.#start) return;
    const { name, namespaces, attributes } = this.#start;
    this.#start = undefined;
    this.#out.startElement(name, namespaces);
    for (const [attribute, value] of attributes.values()) this.#out.attribute(attribute, value);
  }
}

export function writeNow(write: () => unknown): void {
  refuseWaiting(write(), "a function that writes XML cannot be async. Await what it needs before it starts.");
}

export function refuseWaiting(result: unknown, message: string): void {
  if (!(result instanceof Promise)) return;
  // Left unhandled, its failure would end the thread.
  result.catch(() => {});
  throw new ComponentError(message);
}

function nameOf(name: string | Partial<XmlName>): QName {
  const { local = "", uri = "", prefix = "" } = typeof name === "string" ? plainName(name) : name;
  const prefixFits = prefix === "" || (isNCName(prefix) && uri !== "");
  if (isNCName(local) && prefixFits && (prefix || local) !== "xmlns") return qname(local, uri, prefix);
  throw new ComponentError(
    `${JSON.stringify(name)} is no XML name. Give a name in a namespace as { local, uri, prefix }.`,
  );
}

function plainName(name: string): XmlName {
  return name.startsWith("xml:")
    ? { local: name.slice("xml:".length), uri: XML_NAMESPACE, prefix: "xml" }
    : { local: name, uri: "", prefix: "" };
}
