import { defineTransformer } from "../../pipeline/component.js";
import { type QName, qname } from "../../engine/xml/names.js";
import { Relay } from "../../engine/xml/relay.js";
import { writeXml } from "../../engine/xml/xml.js";

/** Leaves elements and attributes their local names alone. */
export const stripNamespacesTransformer = defineTransformer({
  name: "strip-namespaces",
  javaClasses: ["org.apache.cocoon.transformation.StripNameSpacesTransformer"],
  transform: (input) => (out) => writeXml(input, new NamespaceStripper(out)),
});

class NamespaceStripper extends Relay {
  readonly #attributes = new Set<string>();

  override startElement(name: QName): void {
    this.#attributes.clear();
    super.startElement(qname(name.local));
  }

  /** Of `lang` and `xml:lang`, the first stays. */
  override attribute({ local }: QName, value: string): void {
    if (!this.#attributes.has(local)) super.attribute(qname(local), value);
    this.#attributes.add(local);
  }
}
