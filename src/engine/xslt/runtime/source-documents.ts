import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { Tree } from "../../xml/tree.js";
import type { StaticContext } from "../../xpath/context.js";
import { fail, XPathError } from "../../xpath/error.js";
import { reading } from "../../xpath/functions/documents.js";
import { indexIds } from "../../xpath/functions/ids.js";
import { absoluteUri } from "../../xpath/functions/uris.js";
import { stringValueOf } from "../../xpath/runtime/items.js";
import type { Sequence } from "../../xpath/values/items.js";
import type { Transformation } from "./transformation.js";

// The documents of xsl:source-document and for-each-source (XSLT 3.0, 18.1).

/** Unlike doc(), this gives new nodes each time, and the transformation does not keep them. */
export function sourceDocument(
  t: Transformation,
  statics: StaticContext,
  href: string,
  accumulators: readonly QName[],
): XmlNode {
  const [uri, id] = absoluteUri(href.trim(), statics.baseUri, "FODC0005").split("#");
  const tree = new Tree(
    t.executable.strip(
      reading(uri, () => t.run.host.document(uri)),
      statics,
    ),
  );
  t.accumulations.restrict(tree, accumulators);
  const row = id ? indexIds(tree).get(id)?.[0] : 0;
  return new XmlNode(tree, row ?? fail("FODC0002", `${uri} has no element with the ID "${id}".`));
}

export function sourceDocuments(
  t: Transformation,
  statics: StaticContext,
  hrefs: Sequence,
  accumulators: readonly QName[],
): XmlNode[] {
  return hrefs.map((href) => sourceDocument(t, statics, stringValueOf(href), accumulators));
}

export function isStreamAvailable(t: Transformation, statics: StaticContext, href?: string): boolean {
  try {
    return href !== undefined && sourceDocument(t, statics, href, []) !== undefined;
  } catch (thrown) {
    if (thrown instanceof XPathError) return false;
    throw thrown;
  }
}
