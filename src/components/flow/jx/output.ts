import { TreeBuilder } from "../../../engine/xml/builder.js";
import type { QName } from "../../../engine/xml/names.js";
import type { Namespaces } from "../../../engine/xml/namespaces.js";
import { XmlNode } from "../../../engine/xml/node.js";
import { ATTRIBUTE, type Tree } from "../../../engine/xml/tree.js";
import { isNodeList, reject, textOf } from "./values.js";

/** Builds a template's result. It holds back attributes and the white space after them, for jx:attribute. */
export class TemplateOutput {
  readonly #builder: TreeBuilder;
  #attributes: Map<string, readonly [QName, string]> | undefined;
  #space = "";

  constructor(uri?: string) {
    this.#builder = new TreeBuilder(uri);
  }

  /** The receiver for content, after which the open element takes no more attributes. */
  get content(): TreeBuilder {
    for (const [name, value] of this.#attributes?.values() ?? []) this.#builder.attribute(name, value);
    if (this.#space !== "") this.#builder.text(this.#space);
    this.#attributes = undefined;
    this.#space = "";
    return this.#builder;
  }

  startElement(name: QName, namespaces: Namespaces): void {
    this.content.startElement(name, namespaces);
    this.#attributes = new Map();
  }

  attribute(name: QName, value: string): void {
    if (!this.#attributes) reject(`the attribute "${name.lexical}" must come before its element's content.`);
    this.#attributes.set(`${name.local} ${name.uri}`, [name, value]);
  }

  /** Nodes are copied. Anything else is text. */
  value(value: unknown): void {
    if (isNodeList(value)) return value.forEach((node) => this.value(node));
    if (value instanceof XmlNode && value.kind !== ATTRIBUTE) return value.copyTo(this.content);
    const text = textOf(value);
    if (this.#attributes && text.trim() === "") this.#space += text;
    else if (text !== "") this.content.text(text);
  }

  finish(): Tree {
    return this.content.finish();
  }
}
