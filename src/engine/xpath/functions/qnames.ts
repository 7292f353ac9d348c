import { qname } from "../../xml/names.js";
import type { XmlNode } from "../../xml/node.js";
import { fail } from "../error.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import { collapseWhitespace } from "../values/facets.js";
import { TextValue } from "../values/items.js";
import { parseQName, QNameValue, splitQName } from "../values/qnames.js";
import { define, type FunctionDefinition } from "./definition.js";

function notAQName(text: string): never {
  return fail("FOCA0002", `"${text}" is not a valid QName`);
}

/** F&O 11.1.2. */
function makeQName(uri: string | undefined, lexical: string): QNameValue {
  const { prefix, local } = splitQName(lexical) ?? notAQName(lexical);
  if (prefix !== "" && !uri) fail("FOCA0002", `"${lexical}" has a prefix, so it needs a namespace URI`);
  return new QNameValue(qname(local, uri, prefix));
}

/** F&O 11.1.1. */
function resolveQName(lexical: string | undefined, element: XmlNode): QNameValue | undefined {
  if (lexical === undefined) return undefined;
  return parseQName(collapseWhitespace(lexical), element.namespaces) ?? notAQName(lexical);
}

/** F&O 2.1. Text, comments, documents and the default namespace's node have no name. */
function nodeName(node: XmlNode | undefined): QNameValue | undefined {
  const name = node?.name;
  return name?.local ? new QNameValue(name) : undefined;
}

function unlessEmpty(type: AtomicType, text: string | undefined): TextValue | undefined {
  return text ? new TextValue(type, text) : undefined;
}

export const qnameFunctions: readonly FunctionDefinition[] = [
  define("QName(xs:string?, xs:string) as xs:QName", makeQName),
  define("resolve-QName(xs:string?, element()) as xs:QName?", resolveQName),
  define("node-name([node()?]) as xs:QName?", nodeName, { implied: "item" }),
  define("prefix-from-QName(xs:QName?) as xs:NCName?", (value: QNameValue | undefined) =>
    unlessEmpty(xs.NCName, value?.name.prefix),
  ),
  define("local-name-from-QName(xs:QName?) as xs:NCName?", (value: QNameValue | undefined) =>
    unlessEmpty(xs.NCName, value?.name.local),
  ),
  define(
    "namespace-uri-from-QName(xs:QName?) as xs:anyURI?",
    (value: QNameValue | undefined) => value && new TextValue(xs.anyURI, value.name.uri),
  ),
  define(
    "namespace-uri-for-prefix(xs:string?, element()) as xs:anyURI?",
    (prefix: string | undefined, element: XmlNode) => unlessEmpty(xs.anyURI, element.namespaces.uriOf(prefix ?? "")),
  ),
  define("in-scope-prefixes(element()) as xs:string*", (element: XmlNode) => [
    "xml",
    ...element.namespaces.bindings.keys(),
  ]),
];
