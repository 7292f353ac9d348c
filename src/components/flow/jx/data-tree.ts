import { TreeBuilder } from "../../../engine/xml/builder.js";
import { isNCName, qname } from "../../../engine/xml/names.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import type { Item } from "../../../engine/xpath/values/items.js";
import { isCarried } from "../../java/carried.js";
import { Bean, entriesOf, isMap, isNull, isNumber, numberOf, textOf } from "./values.js";

// JXPath sees data as XML: a property is a child element, repeated for each item of a list.

/** For each tree made here, the value that each node stands for. */
const valuesByTree = new WeakMap<Tree, ReadonlyMap<number, unknown>>();
/** Where a map stands in a tree, so that `..` works inside jx:forEach. */
const places = new WeakMap<object, XmlNode>();

class DataTreeWriter {
  readonly #builder = new TreeBuilder();
  readonly #values = new Map<number, unknown>();
  readonly #ancestors = new Set<unknown>();

  /** Of a bean only the properties in `names` are read, so that the page depends on no others. */
  constructor(private readonly names: readonly string[]) {}

  write(value: unknown): XmlNode {
    this.#builder.startElement(qname("data"));
    this.#values.set(1, value);
    this.#writeContent(value);
    this.#builder.endElement();
    const tree = this.#builder.finish();
    valuesByTree.set(tree, this.#values);
    for (const [index, each] of this.#values) {
      if (isMap(each) && !places.has(each)) places.set(each, new XmlNode(tree, index));
    }
    return new XmlNode(tree, 1);
  }

  #writeContent(value: unknown): void {
    if (this.#ancestors.has(value)) return;
    // A Java object without properties is its text.
    const isText = isCarried(value) && Object.keys(value).length === 1;
    if (isText || (!(value instanceof Bean) && !isMap(value))) return this.#builder.text(textOf(value));
    const entries =
      value instanceof Bean ? this.names.map((name) => [name, value.property(name)] as const) : entriesOf(value);
    const properties = entries.filter(([name, each]) => isNCName(name) && !isNull(each));
    this.#ancestors.add(value);
    // JXPath lets @name stand for a property too.
    for (const [name, each] of properties) {
      if (typeof each === "object") continue;
      this.#values.set(this.#builder.size, each);
      this.#builder.attribute(qname(name), textOf(each));
    }
    for (const [name, each] of properties) {
      for (const item of [each].flat()) this.#writeElement(name, item);
    }
    this.#ancestors.delete(value);
  }

  #writeElement(name: string, value: unknown): void {
    this.#values.set(this.#builder.size, value);
    this.#builder.startElement(qname(name));
    this.#writeContent(value);
    this.#builder.endElement();
  }
}

export function toItems(value: unknown, names: readonly string[]): Item[] {
  return [value].flat().flatMap((each): Item[] => {
    if (isNull(each)) return [];
    if (typeof each === "string" || typeof each === "boolean" || each instanceof XmlNode) return [each];
    if (isNumber(each)) return [numberOf(each)];
    return [places.get(each) ?? new DataTreeWriter(names).write(each)];
  });
}

/** The value that a node stands for, or the node itself where it is real XML. */
export function valueOfNode(node: XmlNode): unknown {
  const values = valuesByTree.get(node.tree);
  return values ? (values.get(node.index) ?? node.stringValue) : node;
}
