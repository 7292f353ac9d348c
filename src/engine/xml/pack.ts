import { deserialize, serialize } from "node:v8";
import { chargeGrowth } from "./budget.js";
import { nameOfCode, qname } from "./names.js";
import { Namespaces } from "./namespaces.js";
import { NAME_CODE, nodeType, ROW, Tree, type TreeFacts, TYPE } from "./tree.js";

/** A tree as bytes, for the cache and for other threads. */
export interface PackedTree {
  /** Unique, so that a thread can keep what it has unpacked. */
  readonly id: string;
  readonly buffer: Uint8Array;
}

interface Contents {
  readonly rows: Int32Array;
  readonly text: string;
  readonly values: string;
  /** Name codes differ between threads, so the names travel with the tree. */
  readonly names: Map<number, [local: string, uri: string, prefix: string]>;
  readonly scopes: ReadonlyMap<string, string>[];
  readonly facts: TreeFacts;
}

export function packTree(tree: Tree, id: string): PackedTree {
  const { rows, text, values, facts } = tree;
  const names: Contents["names"] = new Map();
  for (let at = NAME_CODE; at < rows.length; at += ROW) {
    if (names.has(rows[at])) continue;
    const { local, uri, prefix } = nameOfCode(rows[at]);
    names.set(rows[at], [local, uri, prefix]);
  }
  const scopes = tree.scopes.map((scope) => scope.bindings);
  const buffer = serialize({ rows, text, values, names, scopes, facts } satisfies Contents);
  chargeGrowth(0, buffer.length);
  return { id, buffer };
}

export function unpackTree({ buffer }: PackedTree): Tree {
  const contents: Contents = deserialize(buffer);
  const names = new Map([...contents.names].map(([code, parts]) => [code, qname(...parts)]));
  // A copy, as the rows may be a view of the packed bytes.
  const rows = new Int32Array(contents.rows);
  for (let at = 0; at < rows.length; at += ROW) {
    const name = names.get(rows[at + NAME_CODE]) ?? nameOfCode(0);
    rows[at + TYPE] = nodeType(rows[at + TYPE] & 7, name);
    rows[at + NAME_CODE] = name.code;
  }
  const { text, values, facts } = contents;
  return new Tree({ rows, text, values, facts, scopes: contents.scopes.map((bindings) => Namespaces.of(bindings)) });
}
