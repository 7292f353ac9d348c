import { ImagoError, isNotFound, messageOf } from "../../../base/errors.js";
import { currentLimits, pastDepth } from "../../../base/limits.js";
import type { Context } from "../../../pipeline/context.js";
import { schemeOf } from "../../../base/uri.js";
import type { Source } from "../../../sources/source.js";
import { charsetOf } from "../../../engine/xml/encoding.js";
import { withPlainLineEnds } from "../../../engine/xml/input.js";
import { XmlNode } from "../../../engine/xml/node.js";
import { decodeText } from "../../../engine/xml/plain-text.js";
import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE, type Tree } from "../../../engine/xml/tree.js";
import { fault } from "../instruction.js";

// What the three include transformers insert.

/** Of both include and cinclude. */
export const INCLUDE_NAMESPACE = "http://apache.org/cocoon/include/1.0";

/** Where a transformer's chain starts. It is no URI: a document that a step has changed may include its own source. */
export const FROM_INPUT: readonly string[] = ["the input"];

/** The chain of includes that leads to `name`, unless it loops or is too long. */
export function descend(chain: readonly string[], name: string, instruction: XmlNode): string[] {
  const longer = [...chain, name];
  if (chain.includes(name)) {
    throw new ImagoError("IMAGO_CYCLE", `a document includes itself: ${longer.join(" → ")}`, instruction.location);
  }
  const tooDeep = pastDepth("include-depth", currentLimits(), longer, instruction.location);
  if (tooDeep) throw tooDeep;
  return longer;
}

export function wantsText(instruction: XmlNode): boolean {
  const parse = instruction.attribute("parse") ?? "xml";
  if (parse !== "xml" && parse !== "text") throw fault(instruction, `has parse="${parse}". Write "xml" or "text".`);
  return parse === "text";
}

/** XInclude 1.0, 4.3: the source's own charset comes first, then the encoding attribute, then UTF-8. */
export async function textOf(source: Source, instruction: XmlNode): Promise<string> {
  const { bytes, contentType } = await source.content();
  const encoding = charsetOf(contentType) ?? instruction.attribute("encoding");
  const naming = "in the include's encoding attribute";
  return withPlainLineEnds(decodeText(bytes, { uri: source.uri, encoding, naming }));
}

export function contentOf(tree: Tree, stripsRoot: boolean): XmlNode[] {
  const nodes = new XmlNode(tree).children();
  return stripsRoot ? nodes.flatMap((node) => (node.kind === ELEMENT ? node.children() : [node])) : nodes;
}

/** Selected nodes as content: a document stands for its children. */
export function insertable(nodes: readonly XmlNode[], instruction: XmlNode): XmlNode[] {
  if (nodes.some(({ kind }) => kind === ATTRIBUTE || kind === NAMESPACE)) {
    throw fault(instruction, "selects an attribute or a namespace, which cannot be included. Select its element.");
  }
  return nodes.flatMap((node) => (node.kind === DOCUMENT ? node.children() : [node]));
}

/** Adds parameters to the query of a pipeline or a URL. No other source has one. */
export function withParameters(uri: string, parameters: [name: string, value: string][]): string {
  if (parameters.length === 0 || !["cocoon", "http", "https"].includes(schemeOf(uri) ?? "")) return uri;
  return `${uri}${uri.includes("?") ? "&" : "?"}${new URLSearchParams(parameters).toString()}`;
}

/** For a source that a page does without. A missing file is watched, but another failure may pass unseen. */
export function noteFailure(src: string, error: unknown, context: Context): void {
  if (isNotFound(error)) return;
  context.holdsFailure(`the include of "${src}" failed`);
  context.log.warn(`the include of "${src}" failed: ${messageOf(error)}`);
}
