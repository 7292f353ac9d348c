import { currentLimits, type Limits, pastLimit } from "../../base/limits.js";

/** A built-in search for a string, or clearing memory, gets through about this many bytes in the time of one step. */
const BYTES_A_STEP = 16;

/**
 * The work that all the wildcards and regular expressions of one request may do together. It is counted and not timed,
 * so a request fares the same on a busy machine as on an idle one.
 */
export class MatchBudget {
  readonly #limits: Limits;
  #left: number;

  constructor(limits: Limits = currentLimits()) {
    this.#limits = limits;
    this.#left = limits["match-steps"];
  }

  spend(steps: number, pattern: string): void {
    this.#left -= steps;
    if (this.#left >= 0) return;
    // The site's error handlers have patterns too.
    this.#left = this.#limits["match-steps"];
    throw pastLimit("match-steps", this.#limits, `matching the pattern "${pattern}"`);
  }

  spendOnScan(bytes: number, pattern: string): void {
    this.spend(Math.ceil(bytes / BYTES_A_STEP), pattern);
  }
}
