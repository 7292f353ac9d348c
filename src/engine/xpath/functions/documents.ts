import { ImagoError, isUnavailable, messageOf } from "../../../base/errors.js";
import { XmlNode } from "../../xml/node.js";
import { type ParseOptions, parseFragment, parseXml } from "../../xml/parse.js";
import type { Tree } from "../../xml/tree.js";
import type { DynamicContext, StaticContext } from "../context.js";
import { fail, XPathError } from "../error.js";
import { define, type FunctionDefinition } from "./definition.js";
import { absoluteUri, anyUri } from "./uris.js";

// F&O 14.6 and 14.7: functions that read and parse documents.

/** XML 1.0, production 77. */
const TEXT_DECLARATION = /^<\?xml(?:\s+version\s*=\s*(["'])1\.\d+\1)?\s+encoding\s*=\s*(["'])[A-Za-z][\w.-]*\2\s*\?>/;
const READS = { needs: ["dynamic", "static"] } as const;

/** Other failures, such as a refusal of access, are not the expression's to recover from. */
export function reading<Result>(uri: string, read: () => Result): Result {
  try {
    return read();
  } catch (thrown) {
    if (!isUnavailable(thrown)) throw thrown;
    return fail("FODC0002", `${uri} cannot be read: ${messageOf(thrown)}`);
  }
}

function documentAt(dynamic: DynamicContext, statics: StaticContext, uri: string): XmlNode {
  return new XmlNode(reading(uri, () => dynamic.document(uri, statics)));
}

function doc(dynamic: DynamicContext, statics: StaticContext, reference?: string): XmlNode | undefined {
  if (reference === undefined) return undefined;
  return documentAt(dynamic, statics, absoluteUri(reference, statics.baseUri, "FODC0005"));
}

function docAvailable(dynamic: DynamicContext, statics: StaticContext, reference?: string): boolean {
  try {
    return doc(dynamic, statics, reference) !== undefined;
  } catch (thrown) {
    if (thrown instanceof XPathError) return false;
    throw thrown;
  }
}

function urisIn(dynamic: DynamicContext, statics: StaticContext, reference?: string): string[] {
  const uri =
    reference === undefined ? dynamic.grants?.defaultCollection : absoluteUri(reference, statics.baseUri, "FODC0004");
  if (uri === undefined) fail("FODC0002", "there is no default collection. Name a folder by its URI.");
  return reading(uri, () => dynamic.collection(uri));
}

function collection(dynamic: DynamicContext, statics: StaticContext, reference?: string): XmlNode[] {
  return urisIn(dynamic, statics, reference).map((member) => documentAt(dynamic, statics, member));
}

function parsing(name: string, parse: (text: string, options: ParseOptions) => Tree): FunctionDefinition {
  function parseText({ grants }: DynamicContext, { baseUri }: StaticContext, text?: string): XmlNode | undefined {
    if (text === undefined) return undefined;
    try {
      return new XmlNode(withoutDocumentUri(parse(text, { uri: baseUri, loadEntity: grants?.loadEntity })));
    } catch (thrown) {
      if (!isUnavailable(thrown)) throw thrown;
      const line = thrown instanceof ImagoError && thrown.location?.line;
      return fail(
        "FODC0006",
        `the text given to ${name}() cannot be parsed${line ? ` at its line ${line}` : ""}: ${messageOf(thrown)}`,
      );
    }
  }
  return define(`${name}(xs:string?) as document-node()?`, parseText, READS);
}

/** The URI stays as the base URI. */
function withoutDocumentUri(tree: Tree): Tree {
  const { facts } = tree;
  if (facts.uri !== undefined) facts.entityUris = (facts.entityUris ?? new Map<number, string>()).set(0, facts.uri);
  facts.uri = undefined;
  return tree;
}

export const documentFunctions: readonly FunctionDefinition[] = [
  define("doc(xs:string?) as document-node()?", doc, READS),
  define("doc-available(xs:string?) as xs:boolean", docAvailable, READS),
  define("collection([xs:string?]) as node()*", collection, READS),
  define(
    "uri-collection([xs:string?]) as xs:anyURI*",
    (...args: Parameters<typeof urisIn>) => urisIn(...args).map(anyUri),
    READS,
  ),
  parsing("parse-xml", parseXml),
  parsing("parse-xml-fragment", (text, options) => parseFragment(text.replace(TEXT_DECLARATION, ""), options)),
  define("load-xquery-module(xs:string [, map(*)]) as map(*)", () => fail("FOQM0006", "Imago does not run XQuery.")),
];
