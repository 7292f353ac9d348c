import { fail } from "../error.js";
import { EMPTY, type Item, type Sequence } from "../values/items.js";

// Long sequences that are not made: parts of others, and ranges. A view is a Proxy of an array, so it goes wherever a
// sequence goes. Reading one item through it is slow, so whatever reads all of them asks for `plain` first.

/** Up to this length, a copy costs less than a view does. */
const LONGEST_COPY = 1024;
/** A range is mostly made in order to be read from end to end, so it becomes a view only when memory counts. */
const LONGEST_MADE_RANGE = 1 << 20;
/** About what a thread's heap can hold. */
const LONGEST_SEQUENCE = 20_000_000;

const VIEW = Symbol("view");

abstract class View implements ProxyHandler<Item[]> {
  readonly length: number;

  constructor(length: number) {
    this.length = length;
  }

  abstract at(index: number): Item;
  abstract part(start: number, length: number): Sequence;
  abstract copy(): Sequence;
  /** What stands for one of Array's methods. */
  protected abstract method(inherited: (...args: unknown[]) => unknown): unknown;

  get(target: Item[], key: string | symbol): unknown {
    if (key === "length") return this.length;
    if (key === VIEW) return this;
    const index = indexIn(key);
    if (index >= 0) return index < this.length ? this.at(index) : undefined;
    const inherited = Reflect.get(target, key);
    return typeof inherited === "function" && key !== "constructor" ? this.method(inherited) : inherited;
  }

  has(target: Item[], key: string | symbol): boolean {
    const index = indexIn(key);
    return index >= 0 ? index < this.length : key in target;
  }
}

/** NaN for a key that is no index. */
function indexIn(key: string | symbol): number {
  return typeof key === "string" ? Number(key) : Number.NaN;
}

class Window extends View {
  readonly items: Sequence;
  readonly #start: number;

  constructor(items: Sequence, start: number, length: number) {
    super(length);
    this.items = items;
    this.#start = start;
  }

  override at(index: number): Item {
    return this.items[this.#start + index];
  }

  override part(start: number, length: number): Sequence {
    return partOf(this.items, this.#start + start, length);
  }

  /** It is not kept, or each level of a recursion would hold one. */
  override copy(): Sequence {
    return this.items.slice(this.#start, this.#start + this.length);
  }

  protected override method(inherited: (...args: unknown[]) => unknown): unknown {
    return inherited.bind(this.copy());
  }
}

/** These may stop early, or keep nothing of what they have read, so they can work on what cannot be copied. */
const SEARCHING_METHODS = new Set<unknown>(
  (["values", "some", "every", "find", "at", "reduce"] as const).map((name) => Array.prototype[name]),
);

class Range extends View {
  readonly #first: bigint;

  constructor(first: bigint, length: number) {
    super(length);
    this.#first = first;
  }

  override at(index: number): bigint {
    return this.#first + BigInt(index);
  }

  override part(start: number, length: number): Sequence {
    return integersFrom(this.#first + BigInt(start), length, LONGEST_COPY);
  }

  override copy(): Sequence {
    const { length } = this;
    if (length > LONGEST_SEQUENCE) fail("XPDY0130", `a range of ${length} integers is too long to be held.`);
    // oxlint-disable-next-line unicorn/no-new-array -- Array.from takes several times as long.
    const integers = new Array<bigint>(length);
    for (let at = 0, next = this.#first; at < length; at++) integers[at] = next++;
    return integers;
  }

  protected override method(inherited: (...args: unknown[]) => unknown): unknown {
    return this.length > LONGEST_SEQUENCE && SEARCHING_METHODS.has(inherited) ? inherited : inherited.bind(this.copy());
  }
}

function viewOf(items: Sequence): View | undefined {
  return items.length > LONGEST_COPY ? (items as Sequence & { [VIEW]?: View })[VIEW] : undefined;
}

function partOf(items: Sequence, start: number, length: number): Sequence {
  return length > LONGEST_COPY ? new Proxy([], new Window(items, start, length)) : items.slice(start, start + length);
}

export function integersFrom(first: bigint, length: number, longestMade: number = LONGEST_MADE_RANGE): Sequence {
  if (length > Number.MAX_SAFE_INTEGER) fail("XPDY0130", `a range of ${length} integers is too long to be counted.`);
  const range = new Range(first, length);
  return length > longestMade ? new Proxy([], range) : range.copy();
}

/** As Array's `slice`, for bounds that are not negative. */
export function slice(items: Sequence, start: number, end: number = Infinity): Sequence {
  const length = Math.min(end, items.length) - start;
  if (!(length > 0)) return EMPTY;
  if (length === items.length) return items;
  return viewOf(items)?.part(start, length) ?? partOf(items, start, length);
}

/** The first and the last of a range that is a view. */
export function endsOfRange(items: Sequence): readonly [bigint, bigint] | undefined {
  const view = viewOf(items);
  return view instanceof Range ? [view.at(0), view.at(view.length - 1)] : undefined;
}

/** The same items in an ordinary array. */
export function plain(items: Sequence): Sequence {
  return viewOf(items)?.copy() ?? items;
}

/** An engine takes only so many arguments. */
const MOST_CONCATENATED = 100;

/** The items of all the parts, one after another. */
export function joined(parts: readonly Sequence[]): Sequence {
  if (parts.length === 1) return parts[0];
  if (parts.length <= MOST_CONCATENATED) return (EMPTY as Sequence).concat(...parts.map(plain));
  const items: Item[] = [];
  for (const part of parts) {
    for (const item of part) items.push(item);
  }
  return items;
}

const knownToPass = new WeakMap<Sequence, WeakSet<object>>();

/**
 * Whether every item passes the test for the type `kind`. A long sequence and its parts are tested once, so that a
 * recursion over the rest of a sequence does not test that at each level.
 */
export function allPass<Kind extends object>(
  items: Sequence,
  kind: Kind,
  passes: (item: Item, kind: Kind) => boolean,
): boolean {
  const test = (item: Item): boolean => passes(item, kind);
  if (items.length <= LONGEST_COPY) return items.every(test);
  const view = viewOf(items);
  if (view instanceof Range) return test(view.at(0));
  const whole = view instanceof Window ? view.items : items;
  if (knownToPass.get(whole)?.has(kind)) return true;
  if (!whole.every(test)) return whole !== items && items.every(test);
  knownToPass.set(whole, (knownToPass.get(whole) ?? new WeakSet()).add(kind));
  return true;
}
