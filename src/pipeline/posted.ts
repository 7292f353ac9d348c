import { ImagoError } from "../base/errors.js";
import { addPosted, type Dependencies } from "../sources/dependencies.js";
import type { XmlNode } from "../engine/xml/node.js";
import { ELEMENT, Tree } from "../engine/xml/tree.js";
import type { Xml } from "../engine/xml/xml.js";

// A site's stylesheet may turn a posted document into instructions, but a client may not send its own. After a
// stylesheet the two look alike, so the namespaces that the client used are noted first, and travel with the result.

const INSTRUCTION_NAMESPACES = [
  "http://www.w3.org/2001/XInclude",
  "http://apache.org/cocoon/include/1.0",
  "http://apache.org/cocoon/source/1.0",
  "http://apache.org/cocoon/SQL/2.0",
  "http://apache.org/cocoon/templates/jx/1.0",
  "http://apache.org/cocoon/zip-archive/1.0",
];

/** Records what a stage gave, if that is a document straight from the client. */
export function notePosted(xml: Xml, dependencies: Dependencies): void {
  if (!(xml instanceof Tree) || !xml.facts.posted || xml.facts.postedNamespaces) return;
  const namespaces = new Set<string>();
  for (let node = 0; node < xml.size; node++) {
    if (xml.kind(node) === ELEMENT) namespaces.add(xml.name(node).uri);
  }
  addPosted(dependencies, namespaces);
}

/** Marks a tree that was made after a posted document was read. The tree itself may be shared, and stays as it is. */
export function markPosted(tree: Tree, { postedNamespaces }: Dependencies): Tree {
  if (!postedNamespaces) return tree;
  const { rows, text, values, scopes, facts } = tree;
  return new Tree({ rows, text, values, scopes, facts: { ...facts, posted: true, postedNamespaces } });
}

/** Throws if a client may have written this instruction. */
export function refusePosted(instruction: XmlNode): void {
  const { postedNamespaces } = instruction.tree.facts;
  // With the instruction's own namespace, since a sitemap can choose another.
  const sent = [instruction.name.uri, ...INSTRUCTION_NAMESPACES].find((uri) => postedNamespaces?.has(uri));
  if (sent === undefined) return;
  throw new ImagoError(
    "IMAGO_BAD_REQUEST",
    `${instruction.name.lexical} is refused: the posted document holds elements of the namespace "${sent}", and ` +
      "only the site may give instructions. Post the document without them.",
  );
}
