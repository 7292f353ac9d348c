import { XmlNode } from "../../xml/node.js";
import { NAMESPACE } from "../../xml/tree.js";
import { stringValueOf } from "../../xpath/runtime/items.js";
import { type Item, type Sequence, TypedValue } from "../../xpath/values/items.js";
import { QNameValue } from "../../xpath/values/qnames.js";
import { JavaItem } from "../java/values.js";
import { isDeferred } from "./tail-calls.js";
import type { Transformation } from "./transformation.js";

// The results of functions with cache="yes" or new-each-time="no" (XSLT 3.0, 10.3.7 and 10.3.8).

/** A tree with a step for each part of the arguments. */
interface Memo {
  next?: Map<unknown, Memo>;
  known?: { readonly result: unknown };
}

const memos = new WeakMap<Transformation, Memo>();

/** What `routine` gave for these arguments earlier in the transformation, or else what `compute` gives. */
export function remembered(
  t: Transformation,
  routine: unknown,
  args: readonly Sequence[],
  compute: () => unknown,
): unknown {
  const root = memos.get(t) ?? {};
  memos.set(t, root);
  let memo = step(root, routine);
  for (const items of args) memo = items.reduce(stepByItem, step(memo, items.length));
  if (memo.known) return memo.known.result;
  const result = compute();
  // A long chain of tail calls is remembered at its end.
  if (!isDeferred(result)) memo.known = { result };
  return result;
}

function step(memo: Memo, key: unknown): Memo {
  memo.next ??= new Map();
  const next = memo.next.get(key) ?? {};
  memo.next.set(key, next);
  return next;
}

/** Values that are merely equal, as 1 and 1.0 are, can give different results. */
function stepByItem(memo: Memo, item: Item): Memo {
  if (item instanceof XmlNode) {
    const row = step(step(memo, item.tree), item.index);
    return item.kind === NAMESPACE ? step(row, item.name) : row;
  }
  if (item instanceof JavaItem) return step(memo, item.value);
  if (item instanceof TypedValue) {
    return step(step(memo, item.type), item instanceof QNameValue ? item.name : stringValueOf(item));
  }
  return step(memo, Object.is(item, -0) ? NEGATIVE_ZERO : item);
}

/** A Map takes -0 for 0. */
const NEGATIVE_ZERO = Symbol("-0");
