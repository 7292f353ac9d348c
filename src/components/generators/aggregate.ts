import { ImagoError } from "../../base/errors.js";
import { defineGenerator } from "../../pipeline/component.js";
import type { Part } from "../../pipeline/plan.js";
import { isNCName, type QName, qname } from "../../engine/xml/names.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { Relay } from "../../engine/xml/relay.js";
import { ELEMENT, type Tree } from "../../engine/xml/tree.js";

/** Puts the documents of map:aggregate's parts under one root. */
export const aggregateGenerator = defineGenerator({
  name: "aggregate",
  javaClasses: ["org.apache.cocoon.sitemap.ContentAggregator"],
  async generate({ parameters, parts = [] }, context) {
    const root = wrapperName(parameters.element ?? "", parameters.ns ?? "", parameters.prefix ?? "");
    const trees: Tree[] = [];
    for (const part of parts) trees.push(await context.open(part.src).tree());
    return (out) => {
      out.startElement(root);
      for (const [index, part] of parts.entries()) writePart(part, trees[index], root, out);
      out.endElement();
    };
  },
});

function wrapperName(element: string, ns: string, prefix: string): QName {
  if (!isNCName(element) || (prefix !== "" && !isNCName(prefix))) {
    throw new ImagoError("IMAGO_COMPONENT", `"${prefix && `${prefix}:`}${element}" cannot be the name of an element.`);
  }
  return qname(element, ns, ns && prefix);
}

function writePart(part: Part, tree: Tree, root: QName, out: Receiver): void {
  const wrapper = part.element
    ? wrapperName(part.element, part.ns || root.uri, part.ns ? part.prefix : root.prefix)
    : undefined;
  const nearest = wrapper ?? root;
  const inner = nearest.uri === "" ? out : new NamespaceLender(out, nearest);
  if (wrapper) out.startElement(wrapper);
  for (const node of new XmlNode(tree).children()) {
    for (const kept of part.stripRoot && node.kind === ELEMENT ? node.children() : [node]) kept.copyTo(inner);
  }
  if (wrapper) out.endElement();
}

/** Gives elements without a namespace that of their wrapper. */
class NamespaceLender extends Relay {
  readonly #wrapper: QName;

  constructor(out: Receiver, wrapper: QName) {
    super(out);
    this.#wrapper = wrapper;
  }

  override startElement(name: QName, namespaces?: Namespaces): void {
    super.startElement(name.uri ? name : qname(name.local, this.#wrapper.uri, this.#wrapper.prefix), namespaces);
  }
}
