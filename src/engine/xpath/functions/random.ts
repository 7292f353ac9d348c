import { createHash, randomUUID } from "node:crypto";
import type { DynamicContext } from "../context.js";
import { xs } from "../values/atomic-types.js";
import { stringOf } from "../values/cast.js";
import { type Atomic, FunctionValue, type Item, type Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { ANY_SEQUENCE, type FunctionSignature } from "../values/sequence-types.js";

// F&O 3.1, 4.9.1, by the algorithm SplitMix64.

const STEP = 0x9e3779b97f4a7c15n;

const NEXT: FunctionSignature = {
  parameters: [],
  result: { item: { kind: "map", key: xs.string, value: { item: { kind: "item" }, occurs: "one" } }, occurs: "one" },
};
const PERMUTE: FunctionSignature = { parameters: [ANY_SEQUENCE], result: ANY_SEQUENCE };

/** Throughout one evaluation, a call without a seed gives the same numbers. */
const ownSeeds = new WeakMap<DynamicContext, string>();

export function randomNumberGenerator(dynamic: DynamicContext, seed?: Atomic): MapItem {
  const text = seed === undefined ? ownSeed(dynamic) : stringOf(seed);
  return generator(createHash("sha256").update(text).digest().readBigUInt64BE());
}

function ownSeed(dynamic: DynamicContext): string {
  const seed = ownSeeds.get(dynamic) ?? randomUUID();
  ownSeeds.set(dynamic, seed);
  // Asking for the time keeps the result out of the cache.
  return `${seed} ${dynamic.now()}`;
}

function generator(state: bigint): MapItem {
  return MapItem.of([
    ["number", [fractionOf(state)]],
    ["next", [new FunctionValue(NEXT, () => [generator(BigInt.asUintN(64, state + STEP))])]],
    ["permute", [new FunctionValue(PERMUTE, ([items]) => shuffled(items, state))]],
  ]);
}

/** At least 0, and below 1. */
function fractionOf(state: bigint): number {
  let bits = BigInt.asUintN(64, state);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return Number((bits ^ (bits >> 31n)) >> 11n) / 2 ** 53;
}

function shuffled(items: Sequence, state: bigint): Sequence {
  const result: Item[] = items.slice();
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(fractionOf(state - BigInt(last) * STEP) * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}
