/** Stands in a query's text for each value. XML cannot hold this character, so no author has written it. */
export const HOLE = "\0";

const KINDS = ["blank", "string", "coded", "quotedName", "marker", "word", "symbol"] as const;

export interface Token {
  /** `blank` is space or a comment; `coded` is a literal such as X'0F'; `marker` is `?`; a `word` may be a number. */
  readonly kind: (typeof KINDS)[number];
  readonly text: string;
}

/** A pattern for each kind of token that differs between databases. */
type Lexicon = Record<Exclude<Token["kind"], "word" | "symbol">, string>;

export function tokenPattern(lexicon: Lexicon): RegExp {
  const patterns = { ...lexicon, word: String.raw`[\w$.\u0080-\uffff\0]+`, symbol: "[^]" };
  return new RegExp(KINDS.map((kind) => `(?<${kind}>${patterns[kind]})`).join("|"), "y");
}

/** `pattern` matches only the opening of a block comment, since no pattern can count nested ones. */
export function tokenize(text: string, pattern: RegExp, commentsNest: boolean): Token[] {
  const tokens: Token[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
    const { groups } = match;
    if (match[0] === "/*") pattern.lastIndex = commentEnd(text, pattern.lastIndex, commentsNest);
    const kind = KINDS.find((each) => groups?.[each] !== undefined) ?? "symbol";
    tokens.push({ kind, text: text.slice(match.index, pattern.lastIndex) });
  }
  return tokens;
}

function commentEnd(text: string, from: number, commentsNest: boolean): number {
  const delimiter = commentsNest ? /\*\/|\/\*/g : /\*\//g;
  delimiter.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const match = delimiter.exec(text);
    if (match === null) return text.length;
    depth += match[0] === "/*" ? 1 : -1;
  }
  return delimiter.lastIndex;
}

/** Text between quotes, where a doubled quote stands for one. */
export function quoted(quote: string): string {
  return `${quote}[^${quote}]*(?:${quote}${quote}[^${quote}]*)*${quote}`;
}
