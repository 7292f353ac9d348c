import { LRUCache } from "lru-cache";
import { badRegexp, type Token } from "./jakarta-dialect.js";

/** Counted repeats are written out, so a short pattern can make a long program. */
const LONGEST = 20_000;

/** Distances are from the instruction itself, so that a stretch of code can be copied. */
export type Instruction =
  | { readonly op: "character"; readonly fits: CharacterTest }
  | { readonly op: "place"; readonly test: RegExp }
  /** `repeatable`: the outcome from here depends on more than the place in the text, so it is worth trying again. */
  | { readonly op: "fork"; readonly first: number; readonly second: number; readonly repeatable?: boolean }
  | { readonly op: "jump"; readonly distance: number }
  | { readonly op: "save" | "forget" | "progress" | "same"; readonly slot: number }
  | { readonly op: "ahead"; readonly code: Code; readonly wanted: boolean };

export type Code = readonly Instruction[];

export interface RegexpProgram {
  readonly pattern: string;
  readonly code: Code;
  /** With the whole match. Group n starts at slot 2n and ends at slot 2n + 1; repeats use the slots after those. */
  readonly groups: number;
  readonly slots: number;
  /** Text that every match holds. */
  readonly needs: string;
  readonly isAnchored: boolean;
}

interface Part {
  readonly code: Code;
  readonly mayBeEmpty: boolean;
}

/** The tokens must be those of a valid expression. */
export function compileProgram(pattern: string, tokens: readonly Token[]): RegexpProgram {
  return new Compiler(pattern, tokens).program();
}

class Compiler {
  readonly #pattern: string;
  readonly #tokens: readonly Token[];
  #next = 0;
  #groups = 1;
  #slots: number;

  constructor(pattern: string, tokens: readonly Token[]) {
    this.#pattern = pattern;
    this.#tokens = tokens;
    this.#slots = 2 + 2 * tokens.filter(({ source }) => source === "(").length;
  }

  program(): RegexpProgram {
    const { code } = captured(this.#choice(), 0);
    const outermost = outermostOf(this.#tokens);
    const hasChoice = outermost.some(({ source }) => source === "|");
    return {
      pattern: this.#pattern,
      code: code.some(refersBack) ? repeatable(code) : code,
      groups: this.#groups,
      slots: this.#slots,
      needs: hasChoice ? "" : longestLiteral(outermost),
      isAnchored: !hasChoice && outermost.at(0)?.source === "^",
    };
  }

  #choice(): Part {
    const first = this.#sequence();
    if (this.#tokens[this.#next++]?.source !== "|") return first;
    const rest = this.#choice();
    const code: Code = [
      { op: "fork", first: 1, second: first.code.length + 2 },
      ...first.code,
      { op: "jump", distance: rest.code.length + 1 },
      ...rest.code,
    ];
    this.#checkLength(code.length);
    return { code, mayBeEmpty: first.mayBeEmpty || rest.mayBeEmpty };
  }

  #sequence(): Part {
    const code: Instruction[] = [];
    let mayBeEmpty = true;
    while (!["|", ")"].includes(this.#tokens[this.#next]?.source ?? ")")) {
      const firstGroup = this.#groups;
      let part = this.#atom();
      if (this.#tokens[this.#next]?.kind === "repeat") part = this.#repeat(part, firstGroup);
      this.#checkLength(code.push(...part.code));
      mayBeEmpty &&= part.mayBeEmpty;
    }
    return { code, mayBeEmpty };
  }

  #atom(): Part {
    const token = this.#tokens[this.#next++];
    const { kind, source } = token;
    const empty = (instruction: Instruction): Part => ({ code: [instruction], mayBeEmpty: true });
    if (kind === "character") return { code: [{ op: "character", fits: testOf(token) }], mayBeEmpty: false };
    if (kind === "reference") return empty({ op: "same", slot: 2 * Number(source.replace(/\D/g, "")) });
    if (!source.startsWith("(")) return empty({ op: "place", test: new RegExp(source, "uy") });
    const group = source === "(" ? this.#groups++ : undefined;
    const inner = this.#choice();
    if (group !== undefined) return captured(inner, group);
    return source === "(?:" ? inner : empty({ op: "ahead", code: repeatable(inner.code), wanted: source === "(?=" });
  }

  /** ECMAScript's RepeatMatcher: each round forgets the groups inside, and an optional one must take some text. */
  #repeat(part: Part, firstGroup: number): Part {
    const { least, most, isLazy } = boundsOf(this.#tokens[this.#next++].source);
    const round: Instruction[] = [];
    for (let group = firstGroup; group < this.#groups; group++) round.push({ op: "forget", slot: 2 * group + 1 });
    round.push(...part.code);
    const slot = part.mayBeEmpty ? this.#slots++ : undefined;
    const optional: Code = slot ? [{ op: "save", slot }, ...repeatable(round), { op: "progress", slot }] : round;
    const fork = (past: number): Instruction => ({ op: "fork", first: isLazy ? past : 1, second: isLazy ? 1 : past });
    const { length } = optional;
    this.#checkLength((most ?? least) * (length + 1));
    const code = Array.from({ length: least }, () => round).flat();
    if (most === undefined) code.push(fork(length + 2), ...optional, { op: "jump", distance: -length - 1 });
    for (let left = (most ?? least) - least; left > 0; left--) code.push(fork(left * (length + 1)), ...optional);
    return { code, mayBeEmpty: part.mayBeEmpty || least === 0 };
  }

  #checkLength(length: number): void {
    if (length > LONGEST) throw badRegexp(this.#pattern, "it is too large. Repeat with + or * in place of a count");
  }
}

function boundsOf(repeat: string): { least: number; most: number | undefined; isLazy: boolean } {
  const counted = { "*": "{0,}", "+": "{1,}", "?": "{0,1}" }[repeat[0]] ?? repeat;
  const [least, most = least] = counted.slice(1, counted.indexOf("}")).split(",");
  return { least: Number(least), most: most ? Number(most) : undefined, isLazy: repeat.slice(1).endsWith("?") };
}

function captured({ code, mayBeEmpty }: Part, group: number): Part {
  return { code: [{ op: "save", slot: 2 * group }, ...code, { op: "save", slot: 2 * group + 1 }], mayBeEmpty };
}

function repeatable(code: Code): Code {
  return code.map((each) => (each.op === "fork" ? { ...each, repeatable: true } : each));
}

function refersBack(instruction: Instruction): boolean {
  return instruction.op === "same" || (instruction.op === "ahead" && instruction.code.some(refersBack));
}

type CharacterTest = (code: number) => boolean;

const classTests = new LRUCache<string, CharacterTest>({
  max: 200,
  memoMethod(source) {
    const regexp = new RegExp(source, "u");
    const fits: CharacterTest = (code) => regexp.test(String.fromCodePoint(code));
    const ascii = Array.from({ length: 0x80 }, (_, code) => fits(code));
    return (code) => (code < 0x80 ? ascii[code] : fits(code));
  },
});

function testOf({ source, text }: Token): CharacterTest {
  const only = text?.codePointAt(0);
  return only === undefined ? classTests.memo(source) : (code) => code === only;
}

/** Without the groups' content. */
function outermostOf(tokens: readonly Token[]): Token[] {
  let depth = 0;
  return tokens.filter(({ kind, source }) => {
    if (kind === "sign") depth += source === ")" ? -1 : source.startsWith("(") ? 1 : 0;
    return depth === 0;
  });
}

function longestLiteral(tokens: readonly Token[]): string {
  let longest = "";
  let run = "";
  for (const [at, { text }] of tokens.entries()) {
    run = text === undefined || tokens[at + 1]?.kind === "repeat" ? "" : run + text;
    if (run.length > longest.length) longest = run;
  }
  return longest;
}
