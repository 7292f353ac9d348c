import { createHash } from "node:crypto";

/** Choices that follow from a seed. Each actor has its own, so that timing does not change what it does. */
export class Dice {
  #name;
  #throws = 0;

  constructor(seed, actor) {
    this.#name = `${seed}-${actor}`;
  }

  below(limit) {
    return createHash("sha256").update(this.token()).digest().readUInt32BE() % limit;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /** A word that is never given twice. */
  token() {
    return `${this.#name}-${this.#throws++}`;
  }
}
