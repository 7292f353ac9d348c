import { XML_NAMESPACE } from "../../xml/names.js";
import type { XmlNode } from "../../xml/node.js";
import { DOCUMENT, ELEMENT } from "../../xml/tree.js";
import type { DynamicContext } from "../context.js";
import { baseUriOf, nodeId, parentOf, rootOf } from "../runtime/nodes.js";
import type { TextValue } from "../values/items.js";
import { ancestryFunctions } from "./ancestry.js";
import { define, type FunctionDefinition } from "./definition.js";
import { anyUri } from "./uris.js";

// F&O 2 and 13: accessors, and functions on nodes.

function languageOf(node: XmlNode): string | undefined {
  for (let each: XmlNode | undefined = node; each; each = parentOf(each)) {
    const language = each.attribute("lang", XML_NAMESPACE);
    if (language !== undefined) return language;
  }
  return undefined;
}

function lang(wanted = "", node: XmlNode): boolean {
  const language = languageOf(node);
  return language !== undefined && `${language}-`.toLowerCase().startsWith(`${wanted}-`.toLowerCase());
}

function documentUri(node?: XmlNode): TextValue | undefined {
  return node?.kind === DOCUMENT ? anyUri(node.tree.facts.uri) : undefined;
}

function generateId(dynamic: DynamicContext, node?: XmlNode): string {
  return node ? nodeId(node, (tree) => dynamic.numberOf?.(tree) ?? tree.rank) : "";
}

const OF_CONTEXT = { implied: "item" } as const;

export const nodeFunctions: readonly FunctionDefinition[] = [
  define("name([node()?]) as xs:string", (node?: XmlNode) => node?.name.lexical ?? "", OF_CONTEXT),
  define("local-name([node()?]) as xs:string", (node?: XmlNode) => node?.name.local ?? "", OF_CONTEXT),
  define("namespace-uri([node()?]) as xs:anyURI", (node?: XmlNode) => anyUri(node?.name.uri ?? ""), OF_CONTEXT),
  define("lang(xs:string? [, node()]) as xs:boolean", lang, OF_CONTEXT),
  define("root([node()?]) as node()?", (node?: XmlNode) => node && rootOf(node), OF_CONTEXT),
  define("base-uri([node()?]) as xs:anyURI?", (node?: XmlNode) => node && anyUri(baseUriOf(node)), OF_CONTEXT),
  define("document-uri([node()?]) as xs:anyURI?", documentUri, OF_CONTEXT),
  define("generate-id([node()?]) as xs:string", generateId, { ...OF_CONTEXT, needs: ["dynamic"] }),
  // Only validation makes an element nilled.
  define(
    "nilled([node()?]) as xs:boolean?",
    (node?: XmlNode) => (node?.kind === ELEMENT ? false : undefined),
    OF_CONTEXT,
  ),
  ...ancestryFunctions,
];
