import { ImagoError, isUnavailable, messageOf } from "../../../base/errors.js";
import { XmlNode } from "../../xml/node.js";
import type { StaticContext } from "../../xpath/context.js";
import { fail, XPathError } from "../../xpath/error.js";
import { absoluteUri } from "../../xpath/functions/uris.js";
import { stringValueOf } from "../../xpath/runtime/items.js";
import { baseUriOf, inDocumentOrder } from "../../xpath/runtime/nodes.js";
import type { Item, Sequence } from "../../xpath/values/items.js";
import type { Transformation } from "./transformation.js";

// Reading further documents and text (XSLT 2.0, 16.1 and 16.2).

export function documents(
  t: Transformation,
  statics: StaticContext,
  references: Sequence,
  base?: XmlNode,
): readonly XmlNode[] {
  const nodes = references.flatMap((reference: Item) => {
    const text = stringValueOf(reference).trim();
    const owner = base ?? (reference instanceof XmlNode ? reference : undefined);
    if (!owner) return documentAt(t, text, statics.baseUri) ?? [];
    // In Cocoon, a pipeline's nodes may lose their base URI, and Xalan then looks beside the stylesheet.
    return (
      documentAt(t, text, baseUriOf(owner)) ??
      (t.dialect.looksBesideStylesheet ? documentAt(t, text, statics.baseUri) : undefined) ??
      []
    );
  });
  return inDocumentOrder(nodes);
}

/** Undefined for one that cannot be read, from which both Xalan and Saxon recover. */
function documentAt(t: Transformation, reference: string, base: string | undefined): XmlNode | undefined {
  const [resource, fragment] = reference.split("#");
  try {
    const tree = t.document(absoluteUri(resource, base, "FODC0005"));
    const row = fragment ? tree.facts.ids?.get(fragment) : 0;
    return row === undefined ? undefined : new XmlNode(tree, row);
  } catch (thrown) {
    if (isUnavailable(thrown) || thrown instanceof XPathError) return undefined;
    throw thrown;
  }
}

// oxlint-disable-next-line no-control-regex -- These are the characters that XML forbids.
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/;

export function unparsedText(
  t: Transformation,
  statics: StaticContext,
  reference?: string,
  encoding?: string,
): string | undefined {
  if (reference === undefined) return undefined;
  if (reference.includes("#")) fail("XTDE1170", `the URI "${reference}" of a text cannot have a fragment.`);
  const uri = absoluteUri(reference, statics.baseUri, "XTDE1170");
  try {
    const text = t.run.host.text(uri, encoding);
    return NOT_XML.test(text) ? fail("XTDE1190", `${uri} has characters that XML does not allow.`) : text;
  } catch (thrown) {
    if (!isUnavailable(thrown)) throw thrown;
    const isEncoding = thrown instanceof ImagoError && thrown.code === "IMAGO_ENCODING";
    return fail(isEncoding ? "XTDE1190" : "XTDE1170", `${uri} cannot be read: ${messageOf(thrown)}`);
  }
}

export function isTextAvailable(
  t: Transformation,
  statics: StaticContext,
  reference?: string,
  encoding?: string,
): boolean {
  try {
    return unparsedText(t, statics, reference, encoding) !== undefined;
  } catch (thrown) {
    if (thrown instanceof XPathError) return false;
    throw thrown;
  }
}
