import { type Collation, type CompareText, collationIn, placeAmong } from "../collation.js";
import type { DynamicContext, StaticContext } from "../context.js";
import { xs } from "../values/atomic-types.js";
import { BinaryValue } from "../values/binary.js";
import { define } from "./definition.js";

// F&O 5.3.8. Intl has no sort keys, but keys need only agree within one evaluation. So each new text is given a key
// between those of its neighbours among the texts that came before it.

/** The digits of a fraction, in base RADIX. The last is never zero. */
type Key = readonly number[];

const RADIX = 2 ** 32;
/** Texts that come in order go on in small steps, where halving would soon need another digit. */
const STEP = 2 ** 12;

class KeyRegister {
  readonly #texts: string[] = [];
  readonly #keys: Key[] = [];

  keyOf(text: string, compare: CompareText): Key {
    const { index, isFound } = placeAmong(this.#texts, text, compare);
    if (!isFound) {
      this.#texts.splice(index, 0, text);
      this.#keys.splice(index, 0, between(this.#keys[index - 1] ?? [], this.#keys[index] ?? []));
    }
    return this.#keys[index];
  }
}

/** An empty bound is open. */
function between(low: Key, high: Key): Key {
  const [floor = 0, ceiling = RADIX] = [low.at(0), high.at(0)];
  const half = Math.floor((ceiling - floor) / 2);
  if (half === 0) return [floor, ...between(low.slice(1), floor === ceiling ? high.slice(1) : [])];
  if (low.length > 0 === high.length > 0) return [floor + half];
  return [low.length > 0 ? floor + Math.min(half, STEP) : ceiling - Math.min(half, STEP)];
}

/** By the collation's URI. */
const registers = new WeakMap<DynamicContext, Map<string, KeyRegister>>();

function bytesOf(text: string, { compare, fold }: Collation, dynamic: DynamicContext, uri: string): Buffer {
  // UTF-8 keeps the order of code points.
  if (fold || !compare) return Buffer.from(fold ? fold(text) : text);
  const known = registers.get(dynamic) ?? new Map<string, KeyRegister>();
  const register = known.get(uri) ?? new KeyRegister();
  registers.set(dynamic, known.set(uri, register));
  const key = register.keyOf(text, compare);
  const bytes = Buffer.alloc(key.length * 4);
  for (const [index, digit] of key.entries()) bytes.writeUInt32BE(digit, index * 4);
  return bytes;
}

export const collationKeyFunction = define(
  "collation-key(xs:string [, xs:string]) as xs:base64Binary",
  (dynamic: DynamicContext, statics: StaticContext, text: string, uri: string = statics.defaultCollation) =>
    new BinaryValue(xs.base64Binary, bytesOf(text, collationIn(statics, uri), dynamic, uri)),
  { needs: ["dynamic", "static"] },
);
