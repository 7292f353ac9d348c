import type { Configuration } from "./configuration.js";

export interface PoolSizes {
  /** Made at the start. */
  readonly min: number;
  /** The most that are kept. */
  readonly max: number;
  /** How many are added when none is free. */
  readonly grow: number;
}

const DEFAULT_POOL_SIZES: PoolSizes = { min: 0, max: 8, grow: 1 };
const LARGEST = 10_000;

/** Reads pool-min, pool-max and pool-grow. A bad value is reported, and the default is taken. */
export function poolSizesOf({ attributes }: Configuration, warn: (problem: string) => void): PoolSizes {
  const read = (name: keyof PoolSizes, least: number, most: number, otherwise: number): number => {
    const text = attributes[`pool-${name}`]?.trim();
    if (text === undefined) return otherwise;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    warn(`pool-${name}="${text}" is not a whole number from ${least} to ${most}; ${otherwise} is used.`);
    return otherwise;
  };
  const stated = read("max", 0, LARGEST, DEFAULT_POOL_SIZES.max);
  const min = read("min", 0, attributes["pool-max"] === undefined ? LARGEST : stated, DEFAULT_POOL_SIZES.min);
  return { min, max: Math.max(stated, min), grow: read("grow", 1, LARGEST, DEFAULT_POOL_SIZES.grow) };
}
