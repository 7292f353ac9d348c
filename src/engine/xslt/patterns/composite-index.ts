import type { XmlNode } from "../../xml/node.js";
import { collationKeys } from "../../xpath/collation.js";
import { areSame, hashOf } from "../../xpath/values/compare.js";
import { type Atomic, TextValue } from "../../xpath/values/items.js";
import type { CompareStrings } from "./key-index.js";

interface Entry {
  readonly parts: readonly Atomic[];
  readonly node: XmlNode;
}

/** The nodes of one tree by a key of several parts, compared as deep-equal() does. They are added in document order. */
export class CompositeIndex {
  readonly #collation: CompareStrings | undefined;
  readonly #representative: (text: string) => string;
  readonly #byHash = new Map<string, Entry[]>();

  constructor(collation: CompareStrings | undefined) {
    this.#collation = collation;
    this.#representative = collationKeys({ compare: collation });
  }

  add(parts: readonly Atomic[], node: XmlNode): void {
    const hash = this.#hashOf(parts);
    const entries = this.#byHash.get(hash) ?? [];
    entries.push({ parts, node });
    this.#byHash.set(hash, entries);
  }

  get(wanted: readonly Atomic[]): readonly XmlNode[] {
    const isWanted = ({ parts }: Entry): boolean =>
      parts.length === wanted.length && parts.every((part, at) => areSame(part, wanted[at], this.#collation));
    const entries = this.#byHash.get(this.#hashOf(wanted)) ?? [];
    return [...new Set(entries.filter(isWanted).map(({ node }) => node))];
  }

  #hashOf(parts: readonly Atomic[]): string {
    const isText = (part: Atomic): boolean => typeof part === "string" || part instanceof TextValue;
    return parts.map((part) => (isText(part) ? this.#representative(String(part)) : hashOf(part))).join("\0");
  }
}
