import { XHTML_NAMESPACE } from "../xml/names.js";
import { XmlNode } from "../xml/node.js";
import { ELEMENT, TEXT, type Tree } from "../xml/tree.js";
import { normalized, serializeToBytes } from "../xpath/serialize/index.js";
import { isRawMethod } from "../xpath/serialize/parameters.js";
import type { Sequence } from "../xpath/values/items.js";
import type { OutputDefinition } from "./output.js";

/** Serializes a result, a document or raw, as its stylesheet asks. Throws IMAGO_SERIALIZE. */
export function serializeResult(result: Tree | Sequence, output: OutputDefinition = {}): Uint8Array {
  return serializeToBytes(...withDefaults(result, output));
}

/** The arguments for a serializer, with the defaults of XSLT (section 26), of which the method depends on the result. */
export function withDefaults(result: Tree | Sequence, output: OutputDefinition): [Tree | Sequence, OutputDefinition] {
  if (isRawMethod(output.method)) return [result, output];
  const tree = normalized(result, output.itemSeparator);
  const method = output.method ?? defaultMethod(tree);
  const version = output.version ?? (method === "html" && output.oldHtml ? "4.0" : undefined);
  return [tree, { ...output, method, version, indent: output.indent ?? (method === "html" || method === "xhtml") }];
}

export function defaultMethod(result: Tree): "xml" | "html" | "xhtml" {
  const first = new XmlNode(result)
    .children()
    .find((node) => node.kind === ELEMENT || (node.kind === TEXT && node.stringValue.trim()));
  const { uri, local = "" } = first?.name ?? {};
  if (uri === XHTML_NAMESPACE && local === "html") return "xhtml";
  return uri === "" && local.toLowerCase() === "html" ? "html" : "xml";
}
