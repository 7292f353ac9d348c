import { currentLimits, pastLimit } from "../limits.js";

// A thread's heap limit does not count typed arrays and buffers, so whoever grows one charges it here.

/** Smaller buffers are temporary values, which the collector frees long before they add up. */
const LARGE = 1 << 20;

let allowed = Number.POSITIVE_INFINITY;
let spent = 0;

/** Starts the account of one request on this thread. */
export function openBudget(bytes: number): void {
  allowed = bytes;
  spent = 0;
}

/** Call before replacing a buffer of `from` bytes with one of `to` bytes. */
export function chargeGrowth(from: number, to: number): void {
  if (to < LARGE) return;
  spent += to - from;
  if (spent > allowed) throw pastLimit("memory", currentLimits(), "the sum of the request's trees and output");
}
