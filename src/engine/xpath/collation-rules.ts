import { fail } from "./error.js";

// The rules of Java's RuleBasedCollator, such as "< a,A < b,B & ae ; ä".

/** A relation, and the text that it places after the one before. */
interface Rule {
  readonly relation: string;
  readonly text: string;
  /** What sorts as if it followed the text: the "e" of "& ae ; ä", where only "a" has a place. */
  readonly extension?: string;
}

/** A character without a primary weight counts only as an accent does. */
type Weights = readonly [primary: number, secondary: number, tertiary: number];

/** Above any weight that rules can give. */
const LAST = 2 ** 24;

/** `level` is how many of the three weights count. */
export function orderByRules(rules: string, level: number): (a: string, b: string) => number {
  const { list, isFrench } = readRules(rules);
  const weigh = weigher(inOrder(list));
  const keyAt = (weights: readonly Weights[], index: number): number[] => {
    if (index === 0) return weights.map(([primary]) => primary).filter(Boolean);
    const key = weights.map((each) => (each[0] === 0 ? LAST : 0) + each[index]);
    return index === 1 && isFrench ? key.reverse() : key;
  };
  return (a, b) => {
    const [one, other] = [weigh(a), weigh(b)];
    let order = 0;
    for (let index = 0; order === 0 && index < Math.min(level, 3); index++) {
      order = compareKeys(keyAt(one, index), keyAt(other, index));
    }
    return order;
  };
}

function compareKeys(one: readonly number[], other: readonly number[]): number {
  const at = one.findIndex((weight, index) => weight !== other[index]);
  return Math.sign(at < 0 ? one.length - other.length : one[at] - (other[at] ?? -1));
}

function readRules(rules: string): { list: Rule[]; isFrench: boolean } {
  const refuse = (reason: string) => fail("FOCH0002", `the collation's rules "${rules}" are not valid: ${reason}.`);
  const list: { relation: string; text: string; extension: string }[] = [];
  let isFrench = false;
  let part: "text" | "extension" = "text";
  for (const [token, quoted] of rules.normalize("NFD").matchAll(/'(.[^']*)'|[^ \t\n\f\r]/gsu)) {
    if ("<;,=&".includes(token)) {
      list.push({ relation: token, text: "", extension: "" });
      part = "text";
    } else if (token === "@" || token === "!") isFrench ||= token === "@";
    else if (token === "/") part = "extension";
    else if (!quoted && /[!-/:-@[-`{-~]/.test(token)) refuse(`${token} must stand between apostrophes`);
    else (list.at(-1) ?? refuse('they must start with a relation, such as "<"'))[part] += quoted ?? token;
  }
  const bare = list.find(({ text }) => text === "");
  if (bare || list.length === 0) refuse(`a text must follow "${bare?.relation ?? "<"}"`);
  return { list, isFrench };
}

/** Carries out the resets. Of two places for one text, the later counts. */
function inOrder(rules: readonly Rule[]): Rule[] {
  const ordered: Rule[] = [];
  let at = 0;
  let excess = "";
  for (const rule of rules) {
    if (rule.relation === "&") {
      const reset = ordered.findLastIndex(({ text }) => text === rule.text);
      at = 1 + (reset < 0 ? ordered.findLastIndex(({ text }) => rule.text.startsWith(text)) : reset);
      if (at === 0) fail("FOCH0002", `the collation's rules go back to "${rule.text}", which has no place yet.`);
      excess = rule.text.slice(ordered[at - 1].text.length);
      continue;
    }
    const earlier = ordered.findIndex(({ text }) => text === rule.text);
    if (earlier >= 0 && earlier === at - 1) continue;
    if (earlier >= 0) ordered.splice(earlier, 1);
    if (earlier >= 0 && earlier < at) at--;
    ordered.splice(at++, 0, { ...rule, extension: excess + rule.extension });
  }
  return ordered;
}

/** The longest text that has a place is taken. A character that has none comes after all that have. */
function weigher(ordered: readonly Rule[]): (text: string) => Weights[] {
  const table = new Map<string, Weights[]>();
  let [primary, secondary, tertiary, longest] = [0, 0, 0, 1];
  for (const { relation, text } of ordered) {
    if (relation === "<") [primary, secondary, tertiary] = [primary + 1, 0, 0];
    if (relation === ";") [secondary, tertiary] = [secondary + 1, 0];
    if (relation === ",") tertiary++;
    table.set(text, primary + secondary + tertiary === 0 ? [] : [[primary, secondary, tertiary]]);
    longest = Math.max(longest, text.length);
  }
  const weigh = (text: string): Weights[] => {
    const weights: Weights[] = [];
    for (let at = 0, length = 0; at < text.length; at += length) {
      length = Math.min(longest, text.length - at);
      while (length > 1 && !table.has(text.slice(at, at + length))) length--;
      weights.push(...(table.get(text.slice(at, at + length)) ?? [[LAST + text.charCodeAt(at), 0, 0] as const]));
    }
    return weights;
  };
  for (const { text, extension } of ordered) {
    if (extension) table.set(text, [...weigh(text), ...weigh(extension)]);
  }
  return (text) => weigh(text.normalize("NFD"));
}
