import { fail } from "../error.js";
import { builtInRegExp } from "./built-in.js";
import { caseVariants, codeOf, escaped } from "./characters.js";
import { withHiddenGroups } from "./hidden-groups.js";
import { javaClass, javaProperty } from "./java-classes.js";
import { MAX_DEPTH, MOST_ROUNDS, type Translation } from "./translate.js";

const CONTROLS: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", f: "\f", a: "\x07", e: "\x1b" };
const LINE_ENDS = "\\n\\r\\x85\\u2028\\u2029";
const NOT_WITHIN_CRLF = "(?!(?<=\\r)\\n)";
/** Unlike `\w`, a word's boundary knows every script. */
const WORD = "[\\p{L}\\p{Nd}\\p{Mn}_]";
const BOUNDARY = `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;

/** From the dialect of java.util.regex.Pattern. */
export function translateJava(pattern: string, flags: string): Translation {
  if (!/^[smixqdu]*$/.test(flags)) {
    fail("FORX0001", `"${flags}" are not flags of Java's regular expressions. Use s, m, i, x, q, d or u.`);
  }
  return new JavaTranslator(pattern, flags).translate();
}

function quoted(text: string): string {
  return Array.from(text, (character) => `\\x{${codeOf(character).toString(16)}}`).join("");
}

/** A recursive descent in which each method returns JavaScript's spelling of what it has read. */
class JavaTranslator {
  readonly #pattern: string;
  readonly #text: string;
  /** By number. Every group is named, since those that stand in for atomic ones shift the numbers. */
  readonly #names = [""];
  readonly #parents = [0];
  #flags: string;
  #openGroup = 0;
  #atomicGroups = 0;
  #at = 0;
  #depth = 0;
  #refersBackInAnyCase = false;

  constructor(pattern: string, flags: string) {
    this.#pattern = pattern;
    this.#flags = flags;
    this.#text = this.#has("q")
      ? quoted(pattern)
      : pattern.replaceAll(/\\Q(.*?)(?:\\E|$)|\\./gs, (all, text) => (text === undefined ? all : quoted(text)));
  }

  translate(): Translation {
    const source = this.#branches();
    if (this.#at < this.#text.length) this.#refuse('a ")" closes no group');
    const regex = builtInRegExp(source, this.#refersBackInAnyCase ? "giv" : "gv", (cause) => this.#refuse(cause));
    const names = source.match(/(?<=\(\?<)[$\w]+/g) ?? [];
    const hidden = names.flatMap((name, index) => (this.#names.includes(name) ? [] : index + 1));
    return { regex: withHiddenGroups(regex, hidden), groups: this.#names.length - 1, parents: this.#parents };
  }

  #branches(): string {
    let source = "";
    while (!this.#token(/(?=\))|$/y)) source += this.#token(/\|/y) ? "|" : this.#piece();
    return source;
  }

  #piece(): string {
    const switches = this.#token(/\(\?([idmsuxU]*)(?:-([idmsuxU]*))?\)/y);
    if (switches) {
      this.#switchFlags(switches);
      return "";
    }
    const atom = this.#atom();
    const quantifier = this.#token(/([?*+]|\{(\d+)(?:,(\d*))?\})([?+]?)/y);
    if (!quantifier) return atom;
    const [all, count, least, most, manner] = quantifier;
    if (most && Number(most) < Number(least)) this.#refuse(`the numbers of ${count} are out of order`);
    if (Number(least) > MOST_ROUNDS) this.#refuse(`it asks for something more than ${MOST_ROUNDS} times`);
    return manner === "+" ? this.#atomic(`(?:${atom})${count}`) : `(?:${atom})${all}`;
  }

  #switchFlags([, on, off = ""]: RegExpExecArray): void {
    this.#flags = Array.from(this.#flags + on)
      .filter((flag) => !off.includes(flag))
      .join("");
  }

  /** JavaScript never goes back into a look-ahead. */
  #atomic(source: string): string {
    const name = `$atomic${++this.#atomicGroups}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  #atom(): string {
    const character = this.#next();
    const ends = this.#has("d") ? "\\n" : LINE_ENDS;
    const between = this.#has("d") ? "" : NOT_WITHIN_CRLF;
    switch (character) {
      case "(":
        return this.#nested(() => this.#group());
      case "[":
        return this.#characterClass();
      case ".":
        return this.#has("s") ? "[\\s\\S]" : `[^${ends}]`;
      case "^":
        return this.#has("m") ? `(?<![^${ends}])${between}(?!$)` : "^";
      case "$":
        return this.#has("m") ? `(?![^${ends}])${between}` : this.#endOfLastLine();
      case "\\":
        return this.#assertion() ?? this.#backReference() ?? this.#setEscape() ?? this.#literal(this.#singleEscape());
      default:
        if ("?*+{".includes(character)) this.#refuse(`"${character}" is out of place; write \\${character} for it`);
        return this.#literal(character);
    }
  }

  #endOfLastLine(): string {
    return this.#has("d") ? "(?=\\n?$)" : `(?=(?:\\r\\n|[${LINE_ENDS}])?$)${NOT_WITHIN_CRLF}`;
  }

  #assertion(): string | undefined {
    const [letter] = this.#take(/[bBAzZR]/y) ?? [];
    if (!letter) return undefined;
    const lineBreak = `(?:\\r\\n|[\\v\\f${LINE_ENDS}])`;
    return { b: BOUNDARY, B: `(?!${BOUNDARY})`, A: "^", z: "$", Z: this.#endOfLastLine(), R: lineBreak }[letter];
  }

  #group(): string {
    const [flags, outer] = [this.#flags, this.#openGroup];
    const switches = this.#take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?:/y);
    if (switches) this.#switchFlags(switches);
    const opening = switches ? "?:" : (this.#take(/\?(?:<?[=!]|>)/y)?.[0] ?? this.#capture());
    const source = this.#branches();
    if (!this.#take(/\)/y)) this.#refuse('a ")" is missing');
    [this.#flags, this.#openGroup] = [flags, outer];
    return opening === "?>" ? this.#atomic(source) : `(${opening}${source})`;
  }

  #capture(): string {
    const name = this.#take(/\?<([a-z][a-z\d]*)>/iy)?.[1] ?? `$${this.#names.length}`;
    if (this.#names.includes(name)) this.#refuse(`two groups are named ${name}`);
    this.#parents.push(this.#openGroup);
    this.#openGroup = this.#names.push(name) - 1;
    return `?<${name}>`;
  }

  #nested(read: () => string): string {
    if (++this.#depth > MAX_DEPTH) this.#refuse(`its brackets nest more than ${MAX_DEPTH} deep`);
    const source = read();
    this.#depth--;
    return source;
  }

  #backReference(): string | undefined {
    const reference = this.#take(/[1-9]|k<(\w+)>/y);
    if (!reference) return undefined;
    let [digits] = reference;
    while (this.#sees(/\d/y) && Number(digits + this.#text[this.#at]) < this.#names.length) digits += this.#next();
    const name = reference[1] ?? this.#names[Number(digits)];
    if (!this.#names.includes(name)) this.#refuse(`\\${digits} refers to no group that starts before it`);
    this.#refersBackInAnyCase ||= this.#has("i");
    return `\\k<${name}>`;
  }

  /** A "]" that comes first is an ordinary character. */
  #characterClass(): string {
    const opening = this.#take(/\^/y) ? "[^" : "[";
    const operands = [""];
    do {
      if (this.#token(/&&/y)) operands.push("");
      else operands[operands.length - 1] += this.#classMember();
    } while (!this.#token(/\]/y));
    const sets = operands.filter(Boolean).map((members) => `[${members}]`);
    return `${opening}${sets.join("&&")}]`;
  }

  #classMember(): string {
    if (this.#take(/\[/y)) return this.#nested(() => this.#characterClass());
    const isEscape = this.#take(/\\/y);
    const set = isEscape && this.#setEscape();
    if (set) return set;
    const first = isEscape ? this.#singleEscape() : this.#next() || this.#refuse('a "]" is missing');
    if (!this.#take(/-(?=[^[\]])/y)) return this.#withVariants(escaped(first));
    const last = this.#take(/\\/y) ? this.#singleEscape() : this.#next();
    if (codeOf(last) < codeOf(first)) this.#refuse(`the range ${first}-${last} runs backwards`);
    return this.#withVariants(`${escaped(first)}-${escaped(last)}`);
  }

  /** After a backslash: the class that the escape stands for, unless it stands for one character. */
  #setEscape(): string | undefined {
    const [all, braced, single] = this.#take(/[dwshv]|p(?:\{([^}]*)\}|([a-z]))/iy) ?? [];
    if (!all) return undefined;
    const name = braced ?? single;
    const isUnicode = this.#has("U");
    const members = name === undefined ? javaClass(all.toLowerCase(), isUnicode) : javaProperty(name, isUnicode);
    if (!members) this.#refuse(`"${name}" is no known class of characters`);
    return /^[a-z]/.test(all) ? `[${members}]` : `[^${members}]`;
  }

  #singleEscape(): string {
    const pair = this.#take(/u([dD][89abAB]\p{AHex}{2})\\u(\p{AHex}{4})/uy);
    if (pair) return String.fromCharCode(Number.parseInt(pair[1], 16), Number.parseInt(pair[2], 16));
    const hex = this.#take(/x\p{AHex}{2}|u\p{AHex}{4}|x\{0*(?:10|\p{AHex})?\p{AHex}{1,4}\}/uy);
    if (hex) return String.fromCodePoint(Number.parseInt(hex[0].replace(/^.\{?/, ""), 16));
    const octal = this.#take(/0(?:[0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return String.fromCharCode(Number.parseInt(octal[0], 8));
    const control = this.#take(/c(.)/y);
    if (control) return String.fromCharCode(codeOf(control[1]) ^ 64);
    const character = this.#next();
    if (/[^a-z\d]/i.test(character)) return character;
    return CONTROLS[character] ?? this.#refuse(`there is no escape \\${character} in this place`);
  }

  #literal(character: string): string {
    return this.#has("i") ? `[${this.#withVariants(escaped(character))}]` : escaped(character);
  }

  /** Without the flag u, only the letters of ASCII have cases. */
  #withVariants(set: string): string {
    if (!this.#has("i")) return set;
    const variants = caseVariants(set);
    return set + (this.#has("u") || this.#has("U") ? variants : variants.replaceAll(/[^a-zA-Z]/g, ""));
  }

  #has(flag: string): boolean {
    return this.#flags.includes(flag);
  }

  /** Takes what may follow white space and comments, under the flag x. */
  #token(sticky: RegExp): RegExpExecArray | null {
    if (this.#has("x")) this.#take(/(?:[ \t-\r]|#.*)*/y);
    return this.#take(sticky);
  }

  #sees(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    return sticky.exec(this.#text);
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    const match = this.#sees(sticky);
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  /** Empty at the end of the pattern. */
  #next(): string {
    return this.#take(/./suy)?.[0] ?? "";
  }

  #refuse(reason: string): never {
    return fail("FORX0002", `the regular expression "${this.#pattern}" is not valid: ${reason}.`);
  }
}
