const BITS = 5;
const WIDTH = 1 << BITS;
const MASK = WIDTH - 1;

/** Holds values on the lowest level, and branches on the others. */
type Branch = readonly unknown[];

const passedBranches = new WeakMap<object, WeakSet<Branch>>();

/** An array with holes that never changes: `with` copies one path of a shallow tree, and shares the rest. */
export class SparseVector<Value> {
  readonly #root: Branch;
  /** The bits of an index that the levels below the root take. */
  readonly #shift: number;

  private constructor(root: Branch, shift: number) {
    this.#root = root;
    this.#shift = shift;
  }

  /** Takes the array over. */
  static of<Value>(values: readonly Value[]): SparseVector<Value> {
    let level: Branch = values;
    let shift = 0;
    for (; level.length > WIDTH; shift += BITS) {
      const above: Branch[] = [];
      for (let at = 0; at < level.length; at += WIDTH) above.push(level.slice(at, at + WIDTH));
      level = above;
    }
    return new SparseVector(level, shift);
  }

  get(index: number): Value | undefined {
    let found = this.#root[index >>> this.#shift];
    for (let shift = this.#shift - BITS; shift >= 0 && found !== undefined; shift -= BITS) {
      found = (found as Branch)[(index >>> shift) & MASK];
    }
    return found as Value | undefined;
  }

  with(index: number, value: Value | undefined): SparseVector<Value> {
    let root = this.#root;
    let shift = this.#shift;
    for (; index >>> shift >= WIDTH; shift += BITS) root = [root];
    return new SparseVector(replaced(root, shift, index, value), shift);
  }

  /** What has passed the test for one `kind` is not tested for it again, in any vector that shares it. */
  every(kind: object, test: (value: Value) => boolean): boolean {
    if (this.#shift === 0) return this.#root.every((value) => value === undefined || test(value as Value));
    const passed = passedBranches.get(kind) ?? new WeakSet();
    passedBranches.set(kind, passed);
    const passes = (part: unknown, shift: number): boolean => {
      if (part === undefined) return true;
      if (shift < 0) return test(part as Value);
      const branch = part as Branch;
      if (passed.has(branch)) return true;
      if (!branch.every((each) => passes(each, shift - BITS))) return false;
      passed.add(branch);
      return true;
    };
    return passes(this.#root, this.#shift);
  }

  /** A new array, without the holes. */
  values(): Value[] {
    const found: Value[] = [];
    collect(this.#root, this.#shift, found);
    return found;
  }
}

function replaced(branch: Branch | undefined, shift: number, index: number, value: unknown): Branch {
  const copy = branch ? branch.slice() : [];
  const at = (index >>> shift) & MASK;
  copy[at] = shift === 0 ? value : replaced(copy[at] as Branch | undefined, shift - BITS, index, value);
  return copy;
}

function collect(branch: Branch, shift: number, found: unknown[]): void {
  for (const each of branch) {
    if (each === undefined) continue;
    if (shift === 0) found.push(each);
    else collect(each as Branch, shift - BITS, found);
  }
}
