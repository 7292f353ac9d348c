import { isUnavailable, messageOf } from "../../../base/errors.js";
import { XmlNode } from "../../xml/node.js";
import type { DynamicContext, StaticContext } from "../context.js";
import { fail, XPathError } from "../error.js";
import { define, type FunctionDefinition } from "./definition.js";
import { absoluteUri } from "./uris.js";

// F&O 15.5.4 to 15.5.6: functions that read documents.

/** Other failures, such as a refusal of access, are not the expression's to recover from. */
function reading<Result>(uri: string, read: () => Result): Result {
  try {
    return read();
  } catch (thrown) {
    if (!isUnavailable(thrown)) throw thrown;
    return fail("FODC0002", `${uri} cannot be read: ${messageOf(thrown)}`);
  }
}

function documentAt(dynamic: DynamicContext, uri: string): XmlNode {
  return new XmlNode(reading(uri, () => dynamic.document(uri)));
}

function doc(dynamic: DynamicContext, statics: StaticContext, reference?: string): XmlNode | undefined {
  if (reference === undefined) return undefined;
  return documentAt(dynamic, absoluteUri(reference, statics.baseUri, "FODC0005"));
}

function docAvailable(dynamic: DynamicContext, statics: StaticContext, reference?: string): boolean {
  try {
    return doc(dynamic, statics, reference) !== undefined;
  } catch (thrown) {
    if (thrown instanceof XPathError) return false;
    throw thrown;
  }
}

function collection(dynamic: DynamicContext, statics: StaticContext, reference?: string): XmlNode[] {
  if (reference === undefined) fail("FODC0002", "there is no default collection. Give collection() a folder's URI.");
  const uri = absoluteUri(reference, statics.baseUri, "FODC0004");
  return reading(uri, () => dynamic.collection(uri)).map((member) => documentAt(dynamic, member));
}

const READS = { needs: ["dynamic", "static"] } as const;

export const documentFunctions: readonly FunctionDefinition[] = [
  define("doc(xs:string?) as document-node()?", doc, READS),
  define("doc-available(xs:string?) as xs:boolean", docAvailable, READS),
  define("collection([xs:string?]) as node()*", collection, READS),
];
