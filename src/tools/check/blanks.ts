// A check has no request. Where one would fill in a variable, a character of the private-use planes stands in the
// text: of plane 15 for any text without a slash, and of plane 16 for any text at all.

const NAME_PLANE = 0xf0000;
const PATH_PLANE = 0x100000;
const PER_PLANE = 0xfffe;
const BLANKS = /[\u{F0000}-\u{10FFFF}]/gu;

let made = 0;

export function newBlank(crossesSlashes = true): string {
  return String.fromCodePoint((crossesSlashes ? PATH_PLANE : NAME_PLANE) + (made++ % PER_PLANE));
}

export function blanksIn(text: string): string[] {
  return text.match(BLANKS) ?? [];
}

export function crossesSlashes(blank: string): boolean {
  return (blank.codePointAt(0) ?? 0) >= PATH_PLANE;
}

/** The text up to its first blank. */
export function knownStart(text: string): string {
  return text.split(BLANKS)[0];
}

/** A wildcard matcher's pattern, with a blank for each wildcard. */
export function fromWildcards(pattern: string): string {
  return pattern.replace(/\*+|\\(.)/gs, (stars, escaped?: string) => escaped ?? newBlank(stars.length > 1));
}

export function withWildcards(text: string): string {
  return text.replace(BLANKS, (blank) => (crossesSlashes(blank) ? "**" : "*"));
}

/** The text for each blank. */
export type Filling = ReadonlyMap<string, string>;

export function fill(text: string, filling: Filling): string {
  return text.replace(BLANKS, (blank) => filling.get(blank) ?? blank);
}

/** How `pattern` becomes `text`, if it can. Where `text` has blanks too, it must do so whatever they hold. */
export function fit(pattern: string, text: string): Filling | undefined {
  const blanks: string[] = [];
  const source = pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(BLANKS, (blank) => {
    if (blanks.includes(blank)) return `(?:\\${blanks.indexOf(blank) + 1})`;
    blanks.push(blank);
    return crossesSlashes(blank) ? "(.*)" : "([^/\\u{100000}-\\u{10FFFF}]*)";
  });
  const captures = new RegExp(`^${source}$`, "su").exec(text);
  return captures ? new Map(blanks.map((blank, at) => [blank, captures[at + 1]])) : undefined;
}
