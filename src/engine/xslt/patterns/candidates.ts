import { nameOfCode } from "../../xml/names.js";

/** The nodes that a pattern can match, as far as their kind and name tell. What is left out may be anything. */
export interface Candidates {
  /** Kinds of xml/tree.ts. */
  readonly kinds: readonly number[];
  readonly uri?: string;
  readonly local?: string;
}

/** Whether the nodes with this `tree.type(node)` are among the candidates. */
export function admits({ kinds, uri, local }: Candidates, type: number): boolean {
  const name = nameOfCode(type >> 3);
  return kinds.includes(type & 7) && (local ?? name.local) === name.local && (uri ?? name.uri) === name.uri;
}

/** Finds those of a list's entries that admit a type of node, in the list's order, with one look into an array. */
export class CandidateTable<Entry extends { readonly candidates: Candidates }> {
  readonly #entries: readonly Entry[];
  readonly #byType: (readonly Entry[] | undefined)[] = [];

  constructor(entries: readonly Entry[]) {
    this.#entries = entries;
  }

  for(type: number): readonly Entry[] {
    return this.#byType[type] ?? this.#fill(type);
  }

  #fill(type: number): readonly Entry[] {
    // A wide gap would make V8 turn the array into a hash table.
    while (this.#byType.length < type) this.#byType.push(undefined);
    this.#byType[type] = this.#entries.filter((entry) => admits(entry.candidates, type));
    return this.#byType[type];
  }
}
