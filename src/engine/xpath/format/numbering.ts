import { LRUCache } from "lru-cache";
import { groupDigits, inDigitFamily, zeroOf } from "./digits.js";
import { sequenceFrom } from "./sequences.js";
import { TRADITIONAL } from "./traditional.js";
import { spellingFor, WORDS_LIMIT } from "./words.js";

/** The attributes of xsl:number that say how numbers are written. */
export interface NumberingOptions {
  readonly format?: string;
  readonly lang?: string;
  readonly letterValue?: string;
  /** Whether letter-value="traditional" counts for more than Hebrew. */
  readonly traditionalNumerals?: boolean;
  readonly ordinal?: string;
  readonly groupingSeparator?: string;
  readonly groupingSize?: number;
}

type TokenWriter = (number: number | bigint, options: NumberingOptions) => string;

interface Format {
  readonly prefix: string;
  readonly suffix: string;
  /** Each with the separator that goes before it, unless it writes the first number. */
  readonly tokens: readonly { readonly separator: string; readonly write: TokenWriter }[];
}

const WORD_CASES = new Map<string, (words: string) => string>([
  ["w", (words) => words.toLowerCase()],
  ["W", (words) => words.toUpperCase()],
  ["Ww", (words) => words],
]);

const formats = new LRUCache<string, Format>({ max: 500 });

/** XSLT 2.0, section 12.3. The numbers are integers. */
export function formatNumbers(numbers: readonly (number | bigint)[], options: NumberingOptions): string {
  const { format = "1" } = options;
  let parsed = formats.get(format);
  if (!parsed) formats.set(format, (parsed = parseFormat(format)));
  const { prefix, tokens, suffix } = parsed;
  let text = prefix;
  for (let index = 0; index < numbers.length; index++) {
    const { separator, write } = tokens[Math.min(index, tokens.length - 1)];
    const number = numbers[index];
    text += (index === 0 ? "" : separator) + (number < 0 ? `-${write(-number, options)}` : write(number, options));
  }
  return text + suffix;
}

function parseFormat(format: string): Format {
  // Punctuation, then a token and punctuation in turn.
  const pieces = format.split(/([\p{L}\p{N}]+)/u);
  if (pieces.length === 1) pieces.push("1", format);
  const tokens = [];
  for (let at = 1; at < pieces.length; at += 2) {
    tokens.push({ separator: at === 1 ? "." : pieces[at - 1], write: tokenWriter(pieces[at]) });
  }
  return { prefix: pieces[0], tokens, suffix: pieces[pieces.length - 1] };
}

/** A token that we do not know, or a number beyond its sequence, is written as by "1". */
export function tokenWriter(token: string): TokenWriter {
  if (/^\p{Nd}+$/u.test(token)) {
    const digits = Array.from(token);
    return decimalWriter(zeroOf(digits[0]), digits.length);
  }
  const decimal = decimalWriter("0", 1);
  const toCase = WORD_CASES.get(token);
  return (number, options) => {
    if (number < 0 || number >= WORDS_LIMIT) return decimal(number, options);
    if (toCase) return toCase(spellingFor(options.lang).words(Number(number), options.ordinal));
    const { letterValue, traditionalNumerals } = options;
    const traditional = traditionalNumerals && letterValue === "traditional" ? TRADITIONAL.get(token) : undefined;
    return (traditional ?? sequenceFrom(token, letterValue))?.(Number(number)) ?? decimal(number, options);
  };
}

function decimalWriter(zero: string, width: number): TokenWriter {
  return (number, { groupingSeparator, groupingSize, ordinal, lang }) => {
    // A large double would be written with an exponent.
    const digits = String(number < WORDS_LIMIT ? number : BigInt(number)).padStart(width, "0");
    const text =
      groupingSeparator && groupingSize && groupingSize > 0
        ? groupDigits(digits, zero, groupingSeparator, (index) => (digits.length - index) % groupingSize === 0)
        : inDigitFamily(digits, zero);
    return ordinal ? text + spellingFor(lang).ordinalSuffix(Number(digits.slice(-2))) : text;
  };
}
