import { fail } from "../error.js";
import { ANY_SEQUENCE, type FunctionSignature } from "./sequence-types.js";
import { xs } from "./atomic-types.js";
import { atomizeSequence } from "./arrays.js";
import { type Atomic, EMPTY, FunctionItem, type Sequence } from "./items.js";
import { identityOf, type KeyIdentity } from "./same-key.js";
import { SparseVector } from "./sparse-vector.js";

export interface MapEntry {
  readonly key: Atomic;
  readonly value: Sequence;
}

interface RankedEntry extends MapEntry {
  /** Its place in the order of the keys. */
  readonly rank: number;
}

/** Gives the value for a key that has come before. */
export type OnDuplicate = (earlier: Sequence, later: Sequence, key: Atomic) => Sequence;

const MOST_SPARE_SLOTS = 256;

const SIGNATURE: FunctionSignature = {
  parameters: [{ item: { kind: "atomic", type: xs.anyAtomicType }, occurs: "one" }],
  result: ANY_SEQUENCE,
};

/**
 * A map, which never changes and keeps its keys in the order in which they came.
 *
 * Maps that are made from one another share a table, which only grows, that gives each key a slot. Each has its own
 * vector of what is in the slots. So `put` and `remove` copy little, and JavaScript does the hashing.
 */
export class MapItem extends FunctionItem {
  readonly size: number;
  #slots: Map<KeyIdentity, number>;
  #entries: SparseVector<RankedEntry>;
  readonly #nextRank: number;

  private constructor(slots: Map<KeyIdentity, number>, entries: SparseVector<RankedEntry>, size: number, rank: number) {
    super();
    this.size = size;
    this.#slots = slots;
    this.#entries = entries;
    this.#nextRank = rank;
  }

  /** Of two values for one key the later stays, unless `onDuplicate` says otherwise. */
  static of(pairs: Iterable<readonly [Atomic, Sequence]> = EMPTY, onDuplicate?: OnDuplicate): MapItem {
    const slots = new Map<KeyIdentity, number>();
    const entries: RankedEntry[] = [];
    for (const [key, value] of pairs) {
      const identity = identityOf(key);
      const slot = slots.get(identity);
      if (slot === undefined) {
        slots.set(identity, entries.length);
        entries.push({ key, value, rank: entries.length });
      } else {
        const earlier = entries[slot].value;
        const kept = onDuplicate ? onDuplicate(earlier, value, key) : value;
        if (!onDuplicate || kept !== earlier) entries[slot] = { key, value: kept, rank: slot };
      }
    }
    return new MapItem(slots, SparseVector.of(entries), entries.length, entries.length);
  }

  override get signature(): FunctionSignature {
    return SIGNATURE;
  }

  override call([key]: readonly Sequence[]): Sequence {
    const values = atomizeSequence(key);
    if (values.length !== 1) fail("XPTY0004", `the key of a map must be one value, but is ${values.length}.`);
    return this.get(values[0]) ?? EMPTY;
  }

  /** Undefined if the key is not there. */
  get(key: Atomic): Sequence | undefined {
    return this.entryFor(key)?.value;
  }

  entryFor(key: Atomic): MapEntry | undefined {
    const slot = this.#slots.get(identityOf(key));
    return slot === undefined ? undefined : this.#entries.get(slot);
  }

  /** A key that is there already keeps its place, unless it is to come first. */
  put(key: Atomic, value: Sequence, comesFirst = false): MapItem {
    if (this.size === 0) return MapItem.of([[key, value]]);
    if (this.#slots.size > 2 * this.size + MOST_SPARE_SLOTS) this.#takeOwnSlots();
    const identity = identityOf(key);
    const slot = this.#slots.get(identity) ?? this.#slots.size;
    if (slot === this.#slots.size) this.#slots.set(identity, slot);
    const known = this.#entries.get(slot);
    const rank = comesFirst ? -this.#nextRank : (known?.rank ?? this.#nextRank);
    const entries = this.#entries.with(slot, { key, value, rank });
    return new MapItem(this.#slots, entries, known ? this.size : this.size + 1, this.#nextRank + 1);
  }

  remove(key: Atomic): MapItem {
    const slot = this.#slots.get(identityOf(key));
    if (slot === undefined || !this.#entries.get(slot)) return this;
    return new MapItem(this.#slots, this.#entries.with(slot, undefined), this.size - 1, this.#nextRank);
  }

  /** Keeps the keys of other maps from piling up in the table of one that lives long. */
  #takeOwnSlots(): void {
    const entries = this.#entries.values();
    this.#slots = new Map(entries.map(({ key }, slot) => [identityOf(key), slot]));
    this.#entries = SparseVector.of(entries);
  }

  /** A test for the type `kind`. Of a map that is made from one that has passed it, little is tested again. */
  every(kind: object, test: (entry: MapEntry) => boolean): boolean {
    return this.#entries.every(kind, test);
  }

  entries(): readonly MapEntry[] {
    return this.#entries.values().sort((a, b) => a.rank - b.rank);
  }
}
