import type { Location } from "../../base/errors.js";
import { type QName, qname } from "./names.js";
import type { Namespaces } from "./namespaces.js";
import type { Receiver } from "./receiver.js";
import { ATTRIBUTE, ELEMENT, nodeType, type Tree } from "./tree.js";

/** A handle on one node of a tree. Handles are made freely, so compare them with `is`, not `===`. */
export class XmlNode {
  // Declared, not defined: field initialisers would slow the most frequent allocation that we make.
  declare readonly tree: Tree;
  declare readonly index: number;

  constructor(tree: Tree, index = 0) {
    this.tree = tree;
    this.index = index;
  }

  get kind(): number {
    return this.tree.kind(this.index);
  }

  get name(): QName {
    return this.tree.name(this.index);
  }

  get stringValue(): string {
    return this.tree.stringValue(this.index);
  }

  get namespaces(): Namespaces {
    return this.tree.namespaces(this.index);
  }

  get location(): Location {
    return this.tree.location(this.index);
  }

  get parent(): XmlNode | undefined {
    const parent = this.tree.parent(this.index);
    return parent < 0 ? undefined : new XmlNode(this.tree, parent);
  }

  is(other: XmlNode): boolean {
    return this.tree === other.tree && this.index === other.index;
  }

  children(): XmlNode[] {
    const { tree, index } = this;
    const children: XmlNode[] = [];
    for (let child = tree.content(index), end = tree.end(index); child < end; child = tree.end(child)) {
      children.push(new XmlNode(tree, child));
    }
    return children;
  }

  /** The child elements, or those with this local name in any namespace. */
  elements(local?: string): XmlNode[] {
    return this.children().filter((child) => child.kind === ELEMENT && (!local || child.name.local === local));
  }

  attributes(): XmlNode[] {
    const { tree, index } = this;
    const attributes: XmlNode[] = [];
    for (let attribute = index + 1, end = tree.content(index); attribute < end; attribute++) {
      attributes.push(new XmlNode(tree, attribute));
    }
    return attributes;
  }

  attribute(local: string, uri = ""): string | undefined {
    const attribute = this.tree.attribute(this.index, nodeType(ATTRIBUTE, qname(local, uri)));
    return attribute < 0 ? undefined : this.tree.stringValue(attribute);
  }

  copyTo(out: Receiver): void {
    this.tree.copy(this.index, out);
  }

  /** Writes an element's start, with its namespaces and attributes. */
  copyStartTo(out: Receiver): void {
    out.startElement(this.name, this.namespaces);
    for (const attribute of this.attributes()) attribute.copyTo(out);
  }
}

/** The document element. */
export function rootElement(tree: Tree): XmlNode | undefined {
  return new XmlNode(tree).elements()[0];
}
