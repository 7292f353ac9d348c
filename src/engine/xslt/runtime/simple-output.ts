import { stringValueOf } from "../../xpath/runtime/items.js";
import { currentLimits, outputTooLarge } from "../../../base/limits.js";
import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { ELEMENT, TEXT } from "../../xml/tree.js";
import { ArrayItem, atomizeItem, atomizeSequence } from "../../xpath/values/arrays.js";
import { stringOf } from "../../xpath/values/cast.js";
import type { Item, Sequence } from "../../xpath/values/items.js";
import type { Output } from "./output.js";

/** Constructs simple content (XSLT 2.0, 5.7.2): the string for an attribute, a comment or a text node. */
export class SimpleOutput implements Output {
  value = "";
  readonly #separator: string;
  /** Xalan keeps nothing but text, at any depth. */
  readonly #textOnly: boolean;
  readonly #longest = currentLimits()["output-size"];
  #depth = 0;
  #last: "nothing" | "text" | "atomic" | "node" = "nothing";

  constructor(separator: string, textOnly: boolean) {
    this.#separator = separator;
    this.#textOnly = textOnly;
  }

  doctype(): void {}

  startElement(): void {
    this.#addNode("");
    this.#depth++;
  }

  endElement(): void {
    this.#depth--;
    this.#last = "node";
  }

  startDocument(): void {
    this.startElement();
  }

  endDocument(): void {
    this.endElement();
  }

  attribute(_name: QName, value: string): void {
    this.#addLeaf(value);
  }

  namespace(_prefix: string, uri: string): void {
    this.#addLeaf(uri);
  }

  comment(value: string): void {
    this.#addLeaf(value);
  }

  processingInstruction(_target: string, value: string): void {
    this.#addLeaf(value);
  }

  text(value: string): void {
    if (value === "") return;
    if (this.#last !== "text") this.#separate();
    this.#append(value);
    this.#last = "text";
  }

  rawText(value: string): void {
    this.text(value);
  }

  item(item: Item): void {
    if (item instanceof XmlNode) return this.copy(item);
    if (item instanceof ArrayItem) return atomizeSequence([item]).forEach((each) => this.item(each));
    if (this.#depth > 0 && this.#last === "atomic") this.value += " ";
    this.#addNode(stringOf(atomizeItem(item)));
    this.#last = "atomic";
  }

  copy({ kind, stringValue }: XmlNode): void {
    if (kind === TEXT) this.text(stringValue);
    else if (kind <= ELEMENT) this.#addNode(stringValue);
    else this.#addLeaf(stringValue);
  }

  /** A node that is no part of its parent's string value. */
  #addLeaf(value: string): void {
    this.#addNode(this.#depth > 0 || this.#textOnly ? "" : value);
  }

  #addNode(value: string): void {
    this.#separate();
    this.#append(value);
    this.#last = "node";
  }

  #append(value: string): void {
    this.value += value;
    if (this.value.length > this.#longest) throw outputTooLarge("the value that is being built");
  }

  #separate(): void {
    if (this.#depth === 0 && this.#last !== "nothing") this.value += this.#separator;
  }
}

/** The simple content of a sequence in which text nodes may be adjacent. */
export function simpleContent(items: Sequence, separator: string): string {
  const only = items.length === 1 ? items[0] : undefined;
  if (typeof only === "string" || only instanceof XmlNode) return stringValueOf(only);
  const out = new SimpleOutput(separator, false);
  for (const item of items) out.item(item);
  return out.value;
}
