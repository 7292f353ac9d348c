import type { XmlNode } from "../../xml/node.js";
import { XPathError } from "../../xpath/error.js";
import { countLow } from "../../xpath/runtime/search.js";

// What compiled patterns call while they run.

/** A circular definition, and xsl:message with terminate="yes". */
const FATAL_CODES = ["XTDE0640", "XTMM9000"];

/** An error while matching means that the node does not match (XSLT 2.0, 5.5.4). */
export function recoverFromMatch(thrown: unknown): false {
  // What comes out of a stylesheet's function or variable is wrapped, with the trail that it took.
  const error = thrown instanceof Error ? thrown : (thrown as { readonly cause?: unknown }).cause;
  if (error instanceof XPathError && !FATAL_CODES.includes(error.code)) return false;
  throw thrown;
}

/** The nodes are of the row's tree, in document order. */
export function isAmong(nodes: readonly XmlNode[], row: number): boolean {
  return nodes[countLow(nodes, (node) => node.index < row)]?.index === row;
}
