import { unescape as decodePercents } from "node:querystring";
import { ImagoError, isNotFound } from "../../../base/errors.js";
import { defineTransformer } from "../../../pipeline/component.js";
import type { Context } from "../../../pipeline/context.js";
import { refusePosted } from "../../../pipeline/posted.js";
import { resolveUri } from "../../../base/uri.js";
import { qname, XML_NAMESPACE } from "../../../engine/xml/names.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { ELEMENT } from "../../../engine/xml/tree.js";
import { expand, fault, holdsInstruction, isInstruction, partsOf, rebuild } from "../instruction.js";
import { siteUri } from "../site-uri.js";
import { contentOf, descend, FROM_INPUT, insertable, textOf, wantsText } from "./content.js";
import { pointAt } from "./xpointer.js";

export const XINCLUDE_NAMESPACE = "http://www.w3.org/2001/XInclude";
const XML_BASE = qname("base", XML_NAMESPACE, "xml");

/** Replaces each xi:include with what it names (XInclude 1.0). */
export const xincludeTransformer = defineTransformer({
  name: "xinclude",
  javaClasses: ["org.apache.cocoon.transformation.XIncludeTransformer"],
  transform(input, _step, context) {
    if (!holdsInstruction(new XmlNode(input), XINCLUDE_NAMESPACE)) return input;
    return rebuild(input, (nodes, out) => new Inclusion(context, out).write(nodes, FROM_INPUT));
  },
});

interface Included {
  readonly nodes: XmlNode[];
  readonly chain: readonly string[];
}

class Inclusion {
  readonly #context: Context;
  readonly #out: Receiver;

  constructor(context: Context, out: Receiver) {
    this.#context = context;
    this.#out = out;
  }

  write(nodes: readonly XmlNode[], chain: readonly string[]): Promise<void> {
    return expand(nodes, XINCLUDE_NAMESPACE, this.#out, (instruction) => this.#include(instruction, chain));
  }

  async #include(instruction: XmlNode, chain: readonly string[]): Promise<void> {
    if (instruction.name.local !== "include") throw fault(instruction, "cannot stand here: an include is expected.");
    let included: Included | string;
    try {
      refusePosted(instruction);
      included = await this.#load(instruction, chain);
    } catch (error) {
      return this.#recover(ImagoError.from(error), instruction, chain);
    }
    if (typeof included === "string") return this.#out.text(included);
    const outerBase = this.#baseOf(instruction.parent ?? instruction);
    for (const node of included.nodes) await this.#writeWithBase(node, outerBase, included.chain);
  }

  async #load(instruction: XmlNode, chain: readonly string[]): Promise<Included | string> {
    const [href, ...fragment] = (instruction.attribute("href") ?? "").split("#");
    const pointer = (instruction.attribute("xpointer") ?? decodePercents(fragment.join("#"))).trim();
    const ownUri = instruction.tree.facts.uri ?? this.#context.sitemap.uri;
    const source = this.#context.open(href || ownUri, this.#baseOf(instruction));
    if (wantsText(instruction)) {
      if (pointer) throw fault(instruction, 'cannot have a pointer together with parse="text".');
      return textOf(source, instruction);
    }
    const longer = descend(chain, siteUri(source.uri, this.#context) + (pointer && `#${pointer}`), instruction);
    const tree = href ? await source.tree() : instruction.tree;
    const nodes = pointer ? insertable(await pointAt(pointer, tree, instruction), instruction) : contentOf(tree, false);
    return { nodes, chain: longer };
  }

  async #recover(error: ImagoError, instruction: XmlNode, chain: readonly string[]): Promise<void> {
    const [fallback] = partsOf(instruction, "fallback");
    if (fallback && (error.status === 404 || error.code === "IMAGO_BAD_REQUEST")) {
      return this.write(fallback.children(), chain);
    }
    if (error.code === "IMAGO_FORBIDDEN_SOURCE" || !isNotFound(error)) throw error;
    // Sites rely on Cocoon leaving out what is missing.
    this.#context.log.warn(`xi:include leaves out "${instruction.attribute("href")}": ${error.message}`);
  }

  /** XInclude 1.0, 4.5.5: an element from elsewhere keeps its base URI. */
  async #writeWithBase(node: XmlNode, outerBase: string, chain: readonly string[]): Promise<void> {
    if (node.kind !== ELEMENT || isInstruction(node, XINCLUDE_NAMESPACE)) return this.write([node], chain);
    const base = this.#baseOf(node);
    this.#out.startElement(node.name, node.namespaces);
    for (const attribute of node.attributes()) {
      if (attribute.name.fingerprint !== XML_BASE.fingerprint) attribute.copyTo(this.#out);
    }
    if (base !== outerBase) this.#out.attribute(XML_BASE, siteUri(base, this.#context));
    await this.write(node.children(), chain);
    this.#out.endElement();
  }

  #baseOf(node: XmlNode): string {
    const start = node.tree.entityUri(node.index) ?? this.#context.sitemap.uri;
    // A client's xml:base must not steer the site's includes.
    if (node.tree.facts.posted) return start;
    const bases: string[] = [];
    for (let at: XmlNode | undefined = node; at && at.tree.entityUri(at.index) === start; at = at.parent) {
      const base = at.attribute("base", XML_NAMESPACE);
      if (base !== undefined) bases.push(base);
    }
    return bases.reduceRight((outer, base) => resolveUri(base, outer), start);
  }
}
