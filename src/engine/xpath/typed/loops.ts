import { rangeLength } from "../runtime/sequences.js";
import {
  block,
  call,
  computed,
  constant,
  declare,
  FALSE,
  isPresent,
  js,
  mutableVariable,
  newBinder,
  newVariable,
  returning,
  statement,
  statements,
  TRUE,
  use,
  when,
} from "./build.js";
import { type Binder, type Term, term } from "./tree.js";
import { BOOLEAN, INT, isArray, OPAQUE, VOID } from "./types.js";
import { refersTo } from "./uses.js";

// Loops that make items one at a time, so that no array is built, and a search ends at what it finds.

/** Whether the items can be had without an array of them all. */
export function isStream({ kind }: Term): boolean {
  return kind === "range" || kind === "filter" || kind === "map";
}

/** Statements that run `body` for each item. `body` stands in them once. */
export function loopOver(items: Term, binder: Binder, body: Term): Term {
  const { item, position, size } = binder;
  if (!isStream(items) || refersTo(body, [size])) return term("loop", VOID, [items, body], { binder });
  const counter = mutableVariable("n", INT);
  const counts = refersTo(body, [position]);
  const place = counts ? [declare(position, js(INT)`(++${use(counter)})`)] : [];
  const loop = streamed(items, (each) => statements([declare(item, each), ...place, body]));
  return counts ? statements([declare(counter, constant(0)), loop]) : loop;
}

function streamed(items: Term, take: (item: Term) => Term): Term {
  const [base, body] = items.operands;
  if (items.kind === "filter") return loopOver(base, items.binder, when(body, take(use(items.binder.item))));
  if (items.kind === "map") return loopOver(base, items.binder, takeAll(body, take));
  const [next, last] = [mutableVariable("next"), newVariable("last")];
  const isEmpty = js(BOOLEAN)`(${call(OPAQUE, rangeLength, use(next), use(last))} === 0n)`;
  const loop = statement`if (!${isEmpty}) for (; ${use(next)} <= ${use(last)}; ${use(next)}++) {\n${take(use(next))}\n}`;
  return statements([declare(next, base), declare(last, body), loop]);
}

function takeAll(items: Term, take: (item: Term) => Term): Term {
  const binder = newBinder(items.item);
  const taken = take(use(binder.item));
  if (isArray(items)) return loopOver(items, binder, taken);
  return statements([declare(binder.item, items), when(isPresent(use(binder.item)), taken)]);
}

/** An "at" or "exists" of a stream. */
export function searchOf(consumer: Term): Term {
  const [items, position] = consumer.operands;
  if (consumer.kind === "exists") {
    return computed(
      consumer,
      block(
        takeAll(items, () => returning(TRUE)),
        returning(FALSE),
      ),
    );
  }
  const left = mutableVariable("left");
  const loop = takeAll(items, (item) => when(js(BOOLEAN)`(--${use(left)} === 0)`, returning(item)));
  return computed(consumer, block(declare(left, position), loop));
}
