import { LRUCache } from "lru-cache";
import { fail } from "../error.js";
import { hasDigit, parseDigitPattern, writeInPattern } from "./digit-pattern.js";
import { tokenWriter } from "./numbering.js";
import { spellingFor } from "./words.js";

type IntegerWriter = (magnitude: bigint, lang: string | undefined) => string;

const MODIFIER = /^(?:([co])(?:\((.+)\))?)?([at])?$/;
export const LETTER_VALUES: Readonly<Record<string, string | undefined>> = { a: "alphabetic", t: "traditional" };

const writers = new LRUCache<string, IntegerWriter>({ max: 200, memoMethod: (picture) => writerOf(picture) });

/** F&O 4.6.1. */
export function formatInteger(value: bigint | undefined, picture: string, lang?: string): string {
  if (value === undefined) return "";
  const write = writers.memo(picture);
  return value < 0n ? `-${write(-value, lang)}` : write(value, lang);
}

function writerOf(picture: string): IntegerWriter {
  const refuse = (fault: string) => fail("FODF1310", `the picture "${picture}" of format-integer() ${fault}.`);
  const [, token = picture, modifier = ""] = /^(.*);(.*)$/s.exec(picture) ?? [];
  if (token === "") refuse("needs a format token, such as 1, a, I or w");
  const [, kind, variation = "yes", letters] =
    MODIFIER.exec(modifier) ?? refuse('has no modifier like "o" after its ";"');
  const ordinal = kind === "o" ? variation : undefined;
  if (!hasDigit(token)) {
    const write = tokenWriter(token);
    return (magnitude, lang) => write(magnitude, { lang, ordinal, letterValue: LETTER_VALUES[letters] });
  }
  const pattern = parseDigitPattern(token, refuse);
  return (magnitude, lang) =>
    writeInPattern(String(magnitude), pattern) +
    (ordinal ? spellingFor(lang).ordinalSuffix(Number(magnitude % 100n)) : "");
}
