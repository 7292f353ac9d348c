import { NAME_CHARACTERS, NAME_START_CHARACTERS, type QName, qname, XMLNS_NAMESPACE } from "../../xml/names.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { collapseWhitespace } from "../values/facets.js";

/** Keywords are names: only the parser can tell them apart. A wildcard is a name with one `*`, which alone is a symbol. */
export interface Token {
  readonly kind: "name" | "wildcard" | "number" | "string" | "symbol" | "end";
  /** As written, so a string has its quotes and equals no keyword or symbol. */
  readonly text: string;
  readonly start: number;
}

/** Keeps the parser, and all that walks its trees, within the stack. */
export const MAX_DEPTH = 500;

const NCNAME = `[${NAME_START_CHARACTERS}][${NAME_CHARACTERS}]*`;
const NAME = new RegExp(`Q\\{[^{}]*\\}(?:${NCNAME}|\\*)|${NCNAME}(?::(?:${NCNAME}|\\*))?|\\*:${NCNAME}`, "uy");
const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const SYMBOL = /\/\/|:[:=]|\.\.|[!<>]=|<<|>>|\|\||=>|./suy;
const SPACED_COMPARISON = /[!<>][ \t\r\n]+=/y;
const COMMENT_MARK = /\(:|:\)/g;
const EXCERPT_REACH = 60;

/** Reads the tokens of an expression (XPath 3.1, A.2), one ahead of the current one. */
export class Tokens {
  readonly source: string;
  readonly statics: StaticContext;
  current: Token;
  next: Token;
  #at = 0;
  #depth = 0;

  constructor(source: string, statics: StaticContext) {
    this.source = source;
    this.statics = statics;
    this.current = this.#read();
    this.next = this.#read();
  }

  /** Gives the current token, and moves on. */
  advance(): Token {
    const token = this.current;
    this.current = this.next;
    this.next = this.#read();
    return token;
  }

  is(text: string): boolean {
    return this.current.text === text;
  }

  accept(text: string): boolean {
    if (this.current.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`"${text}"`);
  }

  expectEnd(): void {
    if (this.current.kind !== "end") this.fail(`unexpected ${describe(this.current)}`);
  }

  /** Reads a name, which is in `defaultUri` unless it has a prefix. */
  name(defaultUri: string): QName {
    if (this.current.kind !== "name") this.expected("a name");
    const { text } = this.current;
    if (text.startsWith("Q{")) return qname(text.slice(text.indexOf("}") + 1), this.bracedUri());
    const colon = text.indexOf(":");
    const prefix = colon < 0 ? "" : text.slice(0, colon);
    const name = qname(text.slice(colon + 1), colon < 0 ? defaultUri : this.uriOf(prefix), prefix);
    this.advance();
    return name;
  }

  /** Reads a name without a prefix, even where a colon and more follow it, as in `map{$m?a:b}`. */
  localName(): string {
    const { kind, text, start } = this.current;
    if (kind !== "name" || text.startsWith("Q{")) this.expected("a name without a prefix");
    const [local] = text.split(":");
    this.#at = start + local.length;
    this.current = this.#read();
    this.next = this.#read();
    return local;
  }

  /** Reads `Q{uri}local` or `Q{uri}*`, and gives the namespace. */
  bracedUri(): string {
    const { text, start } = this.advance();
    const uri = collapseWhitespace(text.slice("Q{".length, text.indexOf("}")));
    return uri === XMLNS_NAMESPACE ? this.fail(`no name can be in the namespace ${uri}`, start, "XQST0070") : uri;
  }

  uriOf(prefix: string): string {
    const uri = this.statics.namespaces.uriOf(prefix);
    return uri ?? this.fail(`the prefix "${prefix}" is not declared`, this.current.start, "XPST0081");
  }

  checkDepth(depth: number): void {
    if (depth > MAX_DEPTH) this.fail(`more than ${MAX_DEPTH} levels of operators; put some parts into variables`);
  }

  /** Reads what may hold more of its own kind. */
  nested<Read>(read: () => Read): Read {
    this.checkDepth(++this.#depth);
    const result = read();
    this.#depth--;
    return result;
  }

  /** Reads what commas part, which may be nothing, and the closing symbol. */
  listUpTo<Read>(closing: string, read: () => Read): Read[] {
    const list = this.is(closing) ? [] : [read()];
    while (list.length > 0 && this.accept(",")) list.push(read());
    this.expect(closing);
    return list;
  }

  expected(what: string): never {
    return this.fail(`expected ${what} but found ${describe(this.current)}`);
  }

  fail(message: string, at: number = this.current.start, code = "XPST0003"): never {
    const start = Math.max(0, at - EXCERPT_REACH);
    const end = at + EXCERPT_REACH;
    const before = `${start > 0 ? "…" : ""}${this.source.slice(start, at)}`;
    const after = `${this.source.slice(at, end)}${end < this.source.length ? "…" : ""}`;
    const excerpt = `${before}▶${after}`.replace(/[ \t\r\n]+/g, " ");
    return fail(code, `${message}, at character ${at + 1} of: ${excerpt}`);
  }

  #read(): Token {
    this.#skipSpace();
    const start = this.#at;
    if (start >= this.source.length) return { kind: "end", text: "", start };
    const character = this.source[start];
    if (character === "'" || character === '"') return this.#string(character);
    if (character <= "9" && character >= "." && this.#finds(NUMBER)) return this.#number();
    if ((character >= "A" || character === "*") && this.#finds(NAME)) {
      const isWildcard = character === "*" || this.source[NAME.lastIndex - 1] === "*";
      return this.#take(isWildcard ? "wildcard" : "name", NAME.lastIndex);
    }
    // Xalan reads `! =` as `!=`.
    if (this.statics.dialect.oldGrammar && this.#finds(SPACED_COMPARISON)) {
      return { ...this.#take("symbol", SPACED_COMPARISON.lastIndex), text: `${character}=` };
    }
    this.#finds(SYMBOL);
    return this.#take("symbol", SYMBOL.lastIndex);
  }

  #finds(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.source);
  }

  #take(kind: Token["kind"], end: number): Token {
    const start = this.#at;
    this.#at = end;
    return { kind, text: this.source.slice(start, end), start };
  }

  #number(): Token {
    const token = this.#take("number", NUMBER.lastIndex);
    if (!this.statics.dialect.compatible && this.source[this.#at] >= "A" && this.#finds(NAME)) {
      this.fail("a space is missing between a number and a name", this.#at);
    }
    return token;
  }

  #string(quote: string): Token {
    let end = this.#at;
    do {
      end = this.source.indexOf(quote, end + 1) + 1;
      if (end === 0) this.fail("a string is not closed", this.#at);
    } while (this.source[end] === quote);
    return this.#take("string", end);
  }

  #skipSpace(): void {
    while (this.#at < this.source.length) {
      const character = this.source[this.#at];
      if (character === " " || character === "\n" || character === "\t" || character === "\r") this.#at++;
      else if (character === "(" && this.source[this.#at + 1] === ":") this.#skipComment();
      else return;
    }
  }

  #skipComment(): void {
    COMMENT_MARK.lastIndex = this.#at;
    let depth = 0;
    do {
      const mark = COMMENT_MARK.exec(this.source) ?? this.fail("a comment is not closed", this.#at);
      depth += mark[0] === "(:" ? 1 : -1;
    } while (depth > 0);
    this.#at = COMMENT_MARK.lastIndex;
  }
}

export function unquoted({ text }: Token): string {
  const quote = text[0];
  return text.slice(1, -1).replaceAll(quote + quote, quote);
}

function describe({ kind, text }: Token): string {
  if (kind === "end") return "the end";
  return kind === "string" ? "a string" : `"${text}"`;
}
