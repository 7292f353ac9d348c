import type { XmlNode } from "../../xml/node.js";
import { XPathError } from "../../xpath/error.js";
import { effectiveBoolean } from "../../xpath/runtime/items.js";
import type { Sequence } from "../../xpath/values/items.js";
import { isNumeric, toDouble } from "../../xpath/values/numbers.js";
import { countLow } from "./search.js";

// What compiled patterns call while they run.

/** A circular definition, and xsl:message with terminate="yes". */
const FATAL_CODES = ["XTDE0640", "XTMM9000"];

/** An error while matching means that the node does not match (XSLT 2.0, 5.5.4). */
export function recoverFromMatch(error: unknown): false {
  if (error instanceof XPathError && !FATAL_CODES.includes(error.code)) return false;
  throw error;
}

/** The nodes are of the row's tree, in document order. */
export function isAmong(nodes: readonly XmlNode[], row: number): boolean {
  return nodes[countLow(nodes, (node) => node.index < row)]?.index === row;
}

/** The truth of a predicate with this value (XPath 2.0, 3.2.2). */
export function isSatisfied(value: Sequence, position: () => number): boolean {
  const [first] = value;
  return value.length === 1 && isNumeric(first) ? toDouble(first) === position() : effectiveBoolean(value);
}
