import { MatchBudget } from "../../engine/text/match-budget.js";

const SLASH = 0x2f;

/** Gives the whole text and then what each wildcard took, or nothing. */
type WildcardPattern = (text: string, budget?: MatchBudget) => string[] | undefined;

interface Wildcard {
  readonly crossesSlashes: boolean;
  /** The literal text up to the next wildcard. */
  following: string;
}

/** `*` takes any text without a slash and `**` any text, each as much as it can. A backslash makes `*` literal. */
export function compileWildcard(pattern: string): WildcardPattern {
  const head: Wildcard = { crossesSlashes: false, following: "" };
  const wildcards: Wildcard[] = [];
  for (const [token] of pattern.matchAll(/\*+|\\.|./gs)) {
    if (token[0] === "*") wildcards.push({ crossesSlashes: token.length > 1, following: "" });
    else (wildcards.at(-1) ?? head).following += token.at(-1);
  }
  const start = head.following;
  const ending = wildcards.at(-1)?.following;
  if (ending === undefined) return (text) => (text === start ? [text] : undefined);
  return (text, budget = new MatchBudget()) => {
    if (!text.startsWith(start) || !text.endsWith(ending)) return undefined;
    budget.spendOnScan(text.length, pattern);
    if (!holdsInOrder(text, start.length, wildcards)) return undefined;
    budget.spend(text.length * wildcards.length, pattern);
    return split(text, start.length, wildcards);
  };
}

/** Rules most patterns out, at the speed of the built-in search. */
function holdsInOrder(text: string, start: number, wildcards: readonly Wildcard[]): boolean {
  let at = start;
  for (const { following } of wildcards) {
    at = text.indexOf(following, at);
    if (at < 0) return false;
    at += following.length;
  }
  return true;
}

/** Works backwards, and so takes time in proportion to the text's length where backtracking would not. */
function split(text: string, start: number, wildcards: readonly Wildcard[]): string[] | undefined {
  // furthest[w][at]: where wildcard w ends if it starts at `at` and the rest is to match; -1 if it cannot.
  const furthest: number[][] = [];
  for (let w = wildcards.length - 1; w >= 0; w--) {
    const { crossesSlashes, following } = wildcards[w];
    const next: number[] | undefined = furthest[w + 1];
    const ends: number[] = Array(text.length + 1);
    let end = -1;
    for (let at = text.length; at >= start; at--) {
      if (!crossesSlashes && at < text.length && text.charCodeAt(at) === SLASH) end = -1;
      const after = at + following.length;
      if (end < 0 && after <= text.length && (next ? next[after] >= 0 : after === text.length)) {
        end = text.startsWith(following, at) ? at : -1;
      }
      ends[at] = end;
    }
    furthest[w] = ends;
  }
  if (!(furthest[0][start] >= 0)) return undefined;
  const captures = [text];
  let at = start;
  for (const [w, { following }] of wildcards.entries()) {
    captures.push(text.slice(at, furthest[w][at]));
    at = furthest[w][at] + following.length;
  }
  return captures;
}
