// Makes inputs for the parsers. IMAGO_TEST_SEED gives others, and IMAGO_TEST_RUNS multiplies their number.
import fc from "fast-check";
import { expand, type Grammar } from "../support/grammar.js";

export function runs(count: number) {
  const { IMAGO_TEST_SEED = 1, IMAGO_TEST_RUNS = 1 } = process.env;
  return { seed: Number(IMAGO_TEST_SEED), numRuns: count * Number(IMAGO_TEST_RUNS) };
}

export function sample<Input>(inputs: fc.Arbitrary<Input>, count: number): Input[] {
  return fc.sample(fc.noBias(inputs), runs(count));
}

/** Texts that are parted by line ends or by two spaces. */
export const list = (text: string) => text.trim().split(/\s*\n\s*| {2,}/);
export const oneOf = (text: string) => fc.constantFrom(...list(text));
export const kind = (leaves: string, forms?: string) => ({
  leaves: list(leaves),
  forms: forms === undefined ? undefined : list(forms),
});

export function sentences(grammar: Grammar, form: string, deepest = 3): fc.Arbitrary<string> {
  const choices = fc.infiniteStream(fc.nat());
  return fc
    .tuple(fc.integer({ min: 1, max: deepest }), choices)
    .map(([depth, from]) => expand(grammar, form, depth, from));
}

/** Characters with a meaning in some syntax, or in the JavaScript that is made of it, and names that objects have. */
export const awkward = fc.constantFrom(
  ...Array.from("()[]{}<>'\"`\\/*+?|^$#@%&;:,.=!-_ \t\n0é😀\u2028\u0301"),
  ...list("${  */  __proto__  constructor  toString  99999999999999999999  1e999  -1"),
);

/** Half of the texts as they are, and half with a token or two dropped, doubled, moved or replaced. */
export function damaged(texts: fc.Arbitrary<string>, insertions: fc.Arbitrary<string> = awkward): fc.Arbitrary<string> {
  const edits = fc.array(fc.tuple(fc.nat(4), fc.nat(), fc.nat(), insertions), { minLength: 1, maxLength: 2 });
  const edited = fc.tuple(texts, edits).map(([text, all]) => {
    const tokens = text.match(/[\w-]+|./gsu) ?? [""];
    for (const [how, here, there, inserted] of all) {
      const [token, other] = [tokens[here % tokens.length], tokens[there % tokens.length]];
      tokens[here % tokens.length] = ["", token + token, other, inserted, inserted + token][how];
    }
    return tokens.join("");
  });
  return fc.oneof(texts, edited);
}

/** Each form with what stands between « and » repeated, once for each count. `§` is the number of the repeat. */
export function stretched(forms: string, counts: number[]): string[] {
  const repeat = (part: string, length: number) =>
    Array.from({ length }, (_, n) => part.replaceAll("§", `${n}`)).join("");
  return list(forms).flatMap((form) =>
    counts.map((count) => form.replace(/«(.*?)»/g, (_, part) => repeat(part, count))),
  );
}

export const escaped = (text: string) => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The document with a few of its attributes and elements changed, moved or removed. It stays well-formed. */
export function rearranged(document: string): fc.Arbitrary<string> {
  const tokens = document.match(/<\?.*?\?>|<!--.*?-->|<(?:[^>"]|"[^"]*")*>|[^<]+/gs) ?? [];
  const attributes = document.match(/ (?!xmlns)[\w:-]+="[^"]*"/g) ?? [];
  const values = attributes.map((each) => each.slice(each.indexOf('"') + 1, -1));
  const value = fc.oneof(
    damaged(fc.constantFrom(...values.filter((each) => !each.includes("&")))).map(escaped),
    awkward.map(escaped),
    fc.constant(""),
  );
  const edit = fc.tuple(fc.nat(6), fc.nat(), fc.nat(), value, fc.constantFrom(...attributes));
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => edits.reduce(applyEdit, tokens).join(""));
}

const isStart = (token: string) => /^<[^/?!]/.test(token);

function endOf(tokens: string[], start: number): number {
  let [at, depth] = [start, 0];
  do {
    const token = tokens[at++];
    depth += token.startsWith("</") ? -1 : Number(isStart(token) && !token.endsWith("/>"));
  } while (depth > 0);
  return at;
}

function applyEdit(tokens: string[], [how, here, there, value, added]: [number, number, number, string, string]) {
  const starts = [...tokens.keys()].filter((at) => isStart(tokens[at])).slice(1);
  if (starts.length === 0) return tokens;
  const [at, other] = [starts[here % starts.length], starts[there % starts.length]];
  const tag = tokens[at];
  const own = tag.match(/ [\w:-]+="[^"]*"/g) ?? [];
  const chosen = own[there % own.length] ?? "";
  const nameOf = (attribute: string) => attribute.split('"')[0];
  if (how === 0) return tokens.toSpliced(at, endOf(tokens, at) - at);
  if (how === 1) return tokens.toSpliced(at + 1, 0, ...tokens.slice(other, endOf(tokens, other)));
  if (how === 2) return tokens.toSpliced(at, 0, ...tokens.slice(other, endOf(tokens, other)));
  if (how === 3) return tokens.with(at, tag.replace(chosen, ""));
  if (how === 4 && !tag.includes(nameOf(added)))
    return tokens.with(
      at,
      tag.replace(/(?=\/?>$)/, () => added),
    );
  return chosen
    ? tokens.with(
        at,
        tag.replace(chosen, () => `${nameOf(chosen)}"${value}"`),
      )
    : tokens;
}
