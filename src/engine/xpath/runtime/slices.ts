import type { Item, Sequence } from "../values/items.js";

// Parts of long sequences that are not copied. A view is a Proxy of an array, so it goes wherever a sequence goes.

/** Up to this length, a copy costs less than reading through a view does. */
const LONGEST_COPY = 2048;

interface Window {
  readonly items: Sequence;
  readonly start: number;
  readonly length: number;
}

const WINDOW = Symbol("window");

type View = Sequence & { readonly [WINDOW]?: Window };

/** As Array's `slice`, for bounds that are not negative. */
export function slice(items: Sequence, start: number, end: number = Infinity): Sequence {
  const length = Math.min(end, items.length) - start;
  if (!(length > 0)) return [];
  if (length === items.length) return items;
  const outer = items.length > LONGEST_COPY ? (items as View)[WINDOW] : undefined;
  const window = outer ? { items: outer.items, start: outer.start + start, length } : { items, start, length };
  return length > LONGEST_COPY ? (new Proxy([], new WindowHandler(window)) as Sequence) : copyOf(window);
}

function copyOf({ items, start, length }: Window): Sequence {
  return items.slice(start, start + length);
}

/** Reads single items through the window. Whatever takes the whole, such as a loop or `map`, gets a copy. */
class WindowHandler implements ProxyHandler<Item[]> {
  readonly #window: Window;
  #copy: Sequence | undefined;

  constructor(window: Window) {
    this.#window = window;
  }

  get(target: Item[], key: string | symbol): unknown {
    const window = this.#window;
    if (key === "length") return window.length;
    if (key === WINDOW) return window;
    const index = indexIn(key);
    if (index >= 0) return index < window.length ? window.items[window.start + index] : undefined;
    const inherited: unknown = Reflect.get(target, key);
    if (typeof inherited !== "function" || key === "constructor") return inherited;
    return inherited.bind((this.#copy ??= copyOf(window)));
  }

  has(target: Item[], key: string | symbol): boolean {
    const index = indexIn(key);
    return index >= 0 ? index < this.#window.length : key in target;
  }
}

/** NaN for a key that is no index. */
function indexIn(key: string | symbol): number {
  return typeof key === "string" ? Number(key) : Number.NaN;
}
