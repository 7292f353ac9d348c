import { XmlNode as Handle } from "../../engine/xml/node.js";
import { parseXml as parseTree } from "../../engine/xml/parse.js";
import { serializeToString } from "../../engine/xml/serialize/index.js";
import { ATTRIBUTE, type Tree } from "../../engine/xml/tree.js";
import type { XmlName, XmlNode } from "./api.js";

/** By the number that a tree gives each kind. */
const KINDS = ["document", "element", "attribute", "text", "comment", "processing-instruction"] as const;

/** A node as a site's own component sees it. Trees are shared between requests, so theirs stays out of reach. */
class NodeView implements XmlNode {
  readonly #handle: Handle;

  constructor(handle: Handle) {
    this.#handle = handle;
  }

  static handleOf(value: unknown): Handle | undefined {
    return value instanceof NodeView ? value.#handle : undefined;
  }

  get kind(): XmlNode["kind"] {
    return KINDS[this.#handle.kind];
  }

  get name(): XmlName {
    const { local, uri, prefix } = this.#handle.name;
    return { local, uri, prefix };
  }

  get text(): string {
    return this.#handle.stringValue;
  }

  get parent(): XmlNode | undefined {
    const { parent } = this.#handle;
    return parent && viewOf(parent);
  }

  children(): XmlNode[] {
    return this.#handle.children().map(viewOf);
  }

  elements(local?: string): XmlNode[] {
    return this.#handle.elements(local).map(viewOf);
  }

  attributes(): XmlNode[] {
    return this.#handle.attributes().map(viewOf);
  }

  attribute(local: string, uri?: string): string | undefined {
    return this.#handle.attribute(local, uri);
  }

  toString(): string {
    const handle = this.#handle;
    return serializeToString((out) => (handle.kind === ATTRIBUTE ? out.text(this.text) : handle.copyTo(out)));
  }
}

export function viewOf(handle: Handle): XmlNode {
  return new NodeView(handle);
}

export function documentOf(tree: Tree): XmlNode {
  return viewOf(new Handle(tree));
}

/** Undefined for anything but a node. */
export function handleOf(value: unknown): Handle | undefined {
  return NodeView.handleOf(value);
}

/** The document that a text holds. Nothing outside the text is read. */
export function parseXml(text: string): XmlNode {
  return documentOf(parseTree(text, { uri: "parseXml()" }));
}
