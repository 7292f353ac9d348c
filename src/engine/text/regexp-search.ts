import type { MatchBudget } from "./match-budget.js";
import type { Code, RegexpProgram } from "./regexp-program.js";

// The built-in engine cannot count its steps or be stopped cheaply, and RE2 has no back-references or look-ahead.

/** Most searches end sooner, and need no record of what they have tried. */
const STEPS_UNRECORDED = 500;

export type Captures = (string | undefined)[];

export function search(program: RegexpProgram, text: string, budget: MatchBudget): Captures | undefined {
  const { needs, isAnchored, pattern } = program;
  budget.spendOnScan(needs ? text.length : 0, pattern);
  if (!text.includes(needs)) return undefined;
  const attempt = new Search(program, text, budget);
  for (let start = 0; start <= (isAnchored ? 0 : text.length); start += widthOf(text.codePointAt(start))) {
    if (attempt.run(program.code, start)) return attempt.captures();
  }
  return undefined;
}

function widthOf(code = 0): number {
  return code > 0xffff ? 2 : 1;
}

/** Backtracks, but never twice from the same fork and place, so that as a rule the time grows as the text does. */
class Search {
  readonly #program: RegexpProgram;
  readonly #text: string;
  readonly #budget: MatchBudget;
  readonly #slots: number[];
  /** Pairs: an instruction and a place to resume from, or the complement of a slot and the value to put back. */
  readonly #trail: number[] = [];
  /** A bit for each instruction and place. */
  #tried: Uint8Array | undefined;
  #steps = 0;

  constructor(program: RegexpProgram, text: string, budget: MatchBudget) {
    budget.spendOnScan(program.slots, program.pattern);
    this.#program = program;
    this.#text = text;
    this.#budget = budget;
    this.#slots = Array(program.slots).fill(-1);
  }

  captures(): Captures {
    return Array.from({ length: this.#program.groups }, (_, group) => this.#captured(2 * group));
  }

  /** Whether the code matches from `start`. If not, the slots are as they were. */
  run(code: Code, start: number): boolean {
    const trail = this.#trail;
    const bottom = trail.length;
    trail.push(0, start);
    while (trail.length > bottom) {
      const at = trail.pop() as number;
      const next = trail.pop() as number;
      if (next < 0) this.#slots[~next] = at;
      else if (this.#follow(code, next, at)) return true;
    }
    return false;
  }

  /** Goes one way to its end, and leaves the others on the trail. */
  #follow(code: Code, first: number, start: number): boolean {
    const text = this.#text;
    let at = start;
    for (let next = first; next < code.length; next++) {
      this.#steps++;
      this.#budget.spend(1, this.#program.pattern);
      const instruction = code[next];
      switch (instruction.op) {
        case "character": {
          const character = text.codePointAt(at);
          if (character === undefined || !instruction.fits(character)) return false;
          at += widthOf(character);
          break;
        }
        case "fork":
          if (!instruction.repeatable && this.#wasTried(next, at)) return false;
          this.#trail.push(next + instruction.second, at);
          next += instruction.first - 1;
          break;
        case "jump":
          next += instruction.distance - 1;
          break;
        case "save":
        case "forget":
          this.#trail.push(~instruction.slot, this.#slots[instruction.slot]);
          this.#slots[instruction.slot] = instruction.op === "save" ? at : -1;
          break;
        case "progress":
          if (this.#slots[instruction.slot] === at) return false;
          break;
        case "place":
          instruction.test.lastIndex = at;
          if (!instruction.test.test(text)) return false;
          break;
        case "same": {
          const wanted = this.#captured(instruction.slot) ?? "";
          this.#budget.spendOnScan(wanted.length, this.#program.pattern);
          if (!text.startsWith(wanted, at)) return false;
          at += wanted.length;
          break;
        }
        case "ahead":
          if (this.#looksAhead(instruction.code, at) !== instruction.wanted) return false;
      }
    }
    return true;
  }

  /** A look-ahead is never entered again to match in another way, but what it captured can be undone. */
  #looksAhead(code: Code, at: number): boolean {
    const trail = this.#trail;
    let kept = trail.length;
    if (!this.run(code, at)) return false;
    for (let pair = kept; pair < trail.length; pair += 2) {
      if (trail[pair] >= 0) continue;
      trail[kept++] = trail[pair];
      trail[kept++] = trail[pair + 1];
    }
    trail.length = kept;
    return true;
  }

  #wasTried(instruction: number, at: number): boolean {
    if (this.#steps < STEPS_UNRECORDED) return false;
    const { code, pattern } = this.#program;
    const row = (this.#text.length >>> 3) + 1;
    if (!this.#tried) {
      this.#budget.spendOnScan(code.length * row, pattern);
      this.#tried = new Uint8Array(code.length * row);
    }
    const byte = instruction * row + (at >>> 3);
    const before = this.#tried[byte];
    this.#tried[byte] |= 1 << (at & 7);
    return this.#tried[byte] === before;
  }

  #captured(slot: number): string | undefined {
    const end = this.#slots[slot + 1];
    return end < 0 ? undefined : this.#text.slice(this.#slots[slot], end);
  }
}
