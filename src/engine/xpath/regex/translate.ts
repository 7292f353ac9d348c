import { fail } from "../error.js";
import { builtInRegExp } from "./built-in.js";
import { caseVariants, codeOf, escaped, MULTI_CHARACTER_ESCAPES, propertySet } from "./characters.js";

export interface Translation {
  readonly regex: RegExp;
  /** How many groups capture. */
  readonly groups: number;
  /** By the number of each group, that of the group around it, or 0. */
  readonly parents: readonly number[];
}

const CONTROL_ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const METACHARACTERS = "\\|.?*+(){}-[]^$";
const ANY_CHARACTER = "[\\s\\S]";
const LINE_START = "(?:^|(?<=\\n)(?!$))";
const LINE_END = "(?=\\n|$)";
export const MAX_DEPTH = 500;
export const MOST_ROUNDS = 1_000_000;

/** From the dialect of XML Schema 1.1 (appendix G) and F&O (5.6.1). */
export function translate(pattern: string, flags: string): Translation {
  if (!/^[smixq]*$/.test(flags)) {
    fail("FORX0001", `"${flags}" are not flags of a regular expression. Use s, m, i, x or q.`);
  }
  return new Translator(pattern, flags).translate();
}

/** The `x` flag: white space counts only inside a character class. */
function withoutWhiteSpace(pattern: string): string {
  let depth = 0;
  return pattern.replaceAll(/\\[ \t\n\r]*[^ \t\n\r]|[[\]]|[ \t\n\r]/g, (token) => {
    if (token === "[") depth++;
    if (token === "]") depth--;
    return depth > 0 ? token : token.replaceAll(/[ \t\n\r]/g, "");
  });
}

/** A recursive descent in which each method returns JavaScript's spelling of what it has read. */
class Translator {
  readonly #pattern: string;
  readonly #flags: string;
  readonly #characters: readonly string[];
  readonly #closedGroups = new Set<number>();
  readonly #parents = [0];
  #openGroup = 0;
  #at = 0;
  #depth = 0;
  #groups = 0;
  #refersBack = false;

  constructor(pattern: string, flags: string) {
    this.#pattern = pattern;
    this.#flags = flags;
    this.#characters = Array.from(this.#has("x") && !this.#has("q") ? withoutWhiteSpace(pattern) : pattern);
  }

  translate(): Translation {
    const source = this.#has("q") ? this.#characters.map((each) => this.#literal(each)).join("") : this.#whole();
    // Only JavaScript's own flag can make a back-reference ignore case.
    const flags = this.#refersBack && this.#has("i") ? "giv" : "gv";
    const regex = builtInRegExp(source, flags, (cause) => this.#refuse(cause));
    return { regex, groups: this.#groups, parents: this.#parents };
  }

  #whole(): string {
    const source = this.#branches();
    return this.#peek() === "" ? source : this.#refuse('a ")" closes no group');
  }

  #branches(): string {
    let source = "";
    while (this.#peek() !== "" && this.#peek() !== ")") {
      source += this.#skip("|") ? "|" : this.#piece();
    }
    return source;
  }

  #piece(): string {
    const atom = this.#atom();
    const quantifier = this.#quantifier();
    // What may match no text can really be repeated so often, and V8 remembers each round.
    if (/^(?:\(|\\\d)/.test(atom) && Number.parseInt(quantifier.slice(1), 10) > MOST_ROUNDS) {
      this.#refuse(`it asks for a group more than ${MOST_ROUNDS} times`);
    }
    return atom + quantifier;
  }

  #atom(): string {
    const character = this.#next();
    switch (character) {
      case "(":
        return this.#group();
      case "[":
        return this.#characterClass();
      case ".":
        return this.#has("s") ? ANY_CHARACTER : "[^\\n\\r]";
      // In groups, since JavaScript lets no quantifier follow a bare assertion.
      case "^":
        return this.#has("m") ? LINE_START : "(?:^)";
      case "$":
        return this.#has("m") ? `(?:${LINE_END})` : "(?:$)";
      case "\\":
        if (/[1-9]/.test(this.#peek())) return this.#backReference();
        return this.#setEscape() ?? this.#literal(this.#singleEscape());
      default:
        if ("?*+{}]".includes(character))
          this.#refuse(`"${character}" is out of place; write \\${character} to match it`);
        return this.#literal(character);
    }
  }

  #quantifier(): string {
    let quantifier: string;
    if (this.#skip("{")) quantifier = this.#quantity();
    else if (/[?*+]/.test(this.#peek())) quantifier = this.#next();
    else return "";
    return this.#skip("?") ? `${quantifier}?` : quantifier;
  }

  #quantity(): string {
    const quantity = this.#upToBrace();
    const [, least, most] = /^(\d+)(?:,(\d*))?$/.exec(quantity) ?? this.#refuse(`{${quantity}} is not a quantity`);
    if (most && Number(most) < Number(least)) this.#refuse(`the numbers of {${quantity}} are out of order`);
    return `{${quantity}}`;
  }

  #group(): string {
    const captures = !this.#skip("?");
    if (!captures && !this.#skip(":")) this.#refuse('XPath has no group that starts with "(?" except "(?:"');
    const number = captures ? ++this.#groups : 0;
    const outer = this.#openGroup;
    if (captures) {
      this.#parents.push(outer);
      this.#openGroup = number;
    }
    const source = this.#nested(() => this.#branches());
    this.#openGroup = outer;
    if (!this.#skip(")")) this.#refuse('a ")" is missing');
    this.#closedGroups.add(number);
    return captures ? `(${source})` : `(?:${source})`;
  }

  #nested(read: () => string): string {
    if (++this.#depth > MAX_DEPTH) this.#refuse(`its brackets nest more than ${MAX_DEPTH} deep`);
    const source = read();
    this.#depth--;
    return source;
  }

  /** Further digits belong to the number for as long as that many groups have been opened. */
  #backReference(): string {
    let digits = this.#next();
    while (/\d/.test(this.#peek()) && Number(digits + this.#peek()) <= this.#groups) digits += this.#next();
    if (!this.#closedGroups.has(Number(digits))) this.#refuse(`\\${digits} refers to no group that ends before it`);
    this.#refersBack = true;
    return `\\${digits}`;
  }

  #characterClass(): string {
    const opening = this.#skip("^") ? "[^" : "[";
    let members = this.#classMember();
    while (this.#peek() !== "]" && !this.#atSubtraction()) members += this.#classMember();
    const group = `${opening}${members}]`;
    if (this.#skip("]")) return group;
    this.#at += "-[".length;
    const subtracted = this.#nested(() => this.#characterClass());
    if (!this.#skip("]")) this.#refuse('a "]" must follow a subtracted class');
    return `[${group}--${subtracted}]`;
  }

  #classMember(): string {
    const isEscape = this.#skip("\\");
    const set = isEscape ? this.#setEscape() : undefined;
    if (set !== undefined) return set;
    const first = isEscape ? this.#singleEscape() : this.#classCharacter();
    if (!this.#atRange()) return this.#withVariants(escaped(first));
    this.#at++;
    if ((first === "-" && !isEscape) || this.#peek() === "-") this.#refuse('a "-" that bounds a range is written \\-');
    const last = this.#skip("\\") ? this.#singleEscape() : this.#classCharacter();
    if (codeOf(last) < codeOf(first)) this.#refuse(`the range ${first}-${last} runs backwards`);
    return this.#withVariants(`${escaped(first)}-${escaped(last)}`);
  }

  #classCharacter(): string {
    const character = this.#next();
    if (character === "") this.#refuse('a "]" is missing');
    if ("[]".includes(character)) this.#refuse(`inside a class, "${character}" is written \\${character}`);
    return character;
  }

  #atSubtraction(ahead = 0): boolean {
    return this.#peek(ahead) === "-" && this.#peek(ahead + 1) === "[";
  }

  /** A hyphen that ends a group is an ordinary character. */
  #atRange(): boolean {
    return this.#peek() === "-" && this.#peek(1) !== "]" && !this.#atSubtraction() && !this.#atSubtraction(1);
  }

  /** After a backslash: the class that the escape stands for, unless it stands for one character. */
  #setEscape(): string | undefined {
    const letter = this.#peek();
    const small = /[A-Z]/.test(letter) ? letter.toLowerCase() : letter;
    if (small !== "p" && !MULTI_CHARACTER_ESCAPES.has(small)) return undefined;
    this.#at++;
    const members = MULTI_CHARACTER_ESCAPES.get(small) ?? this.#property();
    return letter === small ? `[${members}]` : `[^${members}]`;
  }

  #property(): string {
    if (!this.#skip("{")) this.#refuse("\\p needs a name in braces, as in \\p{L}");
    const name = this.#upToBrace();
    return propertySet(name) ?? this.#refuse(`"${name}" is no category or block of Unicode`);
  }

  #singleEscape(): string {
    const character = this.#next();
    if (character !== "" && METACHARACTERS.includes(character)) return character;
    return CONTROL_ESCAPES[character] ?? this.#refuse(`XPath has no escape \\${character} in this place`);
  }

  #literal(character: string): string {
    return this.#has("i") ? `[${this.#withVariants(escaped(character))}]` : escaped(character);
  }

  #withVariants(set: string): string {
    return this.#has("i") ? set + caseVariants(set) : set;
  }

  #upToBrace(): string {
    let text = "";
    while (!this.#skip("}")) text += this.#next() || this.#refuse('a "}" is missing');
    return text;
  }

  #has(flag: string): boolean {
    return this.#flags.includes(flag);
  }

  /** Empty at the end of the pattern. */
  #peek(ahead = 0): string {
    return this.#characters[this.#at + ahead] ?? "";
  }

  #next(): string {
    return this.#characters[this.#at++] ?? "";
  }

  #skip(character: string): boolean {
    const found = this.#peek() === character;
    if (found) this.#at++;
    return found;
  }

  #refuse(reason: string): never {
    return fail("FORX0002", `the regular expression "${this.#pattern}" is not valid: ${reason}.`);
  }
}
