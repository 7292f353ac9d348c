import { XmlNode } from "../../xml/node.js";
import { XPathError } from "../../xpath/error.js";
import { countLow } from "../../xpath/runtime/search.js";
import type { Sequence } from "../../xpath/values/items.js";
import { TreeMemory } from "./memory.js";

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

/** Remembers what one expression selects in each tree, so that asking about all its nodes takes linear time. */
export class Selection {
  readonly #rows = new TreeMemory<ReadonlySet<number>>();

  /** `select` must give the same nodes as long as `owner` is the same. Without one, nothing is remembered. */
  has(node: XmlNode, select: () => Sequence, owner?: object): boolean {
    if (!owner) return select().some((item) => item instanceof XmlNode && item.is(node));
    const { tree, index } = node;
    let rows = this.#rows.get(owner, tree);
    if (!rows) {
      const own = select().flatMap((item) => (item instanceof XmlNode && item.tree === tree ? item.index : []));
      rows = this.#rows.set(owner, tree, new Set(own));
    }
    return rows.has(index);
  }
}
