/** How a language spells numbers. `ordinal` is the value of xsl:number's attribute of that name. */
export interface Spelling {
  /** In title case, for a number from 0 up to, but not including, `WORDS_LIMIT`. */
  words(number: number, ordinal: string | undefined): string;
  /** What makes an ordinal of a number in digits. */
  ordinalSuffix(number: number): string;
}

export const WORDS_LIMIT = 1e15;

const ENGLISH_UNITS = (
  "Zero One Two Three Four Five Six Seven Eight Nine Ten " +
  "Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen"
).split(" ");
const ENGLISH_TENS = "Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety".split(" ");
const ENGLISH_POWERS = [
  [1e12, "Trillion"],
  [1e9, "Billion"],
  [1e6, "Million"],
  [1e3, "Thousand"],
  [100, "Hundred"],
] as const;
const ENGLISH_ORDINALS: Record<string, string> = {
  One: "First",
  Two: "Second",
  Three: "Third",
  Five: "Fifth",
  Eight: "Eighth",
  Nine: "Ninth",
  Twelve: "Twelfth",
};

function englishCardinal(number: number): string {
  for (const [power, name] of ENGLISH_POWERS) {
    if (number < power) continue;
    const head = `${englishCardinal(Math.floor(number / power))} ${name}`;
    const rest = number % power;
    return rest === 0 ? head : `${head}${rest < 100 ? " and " : " "}${englishCardinal(rest)}`;
  }
  if (number < 20) return ENGLISH_UNITS[number];
  const tens = ENGLISH_TENS[Math.floor(number / 10) - 2];
  return number % 10 === 0 ? tens : `${tens} ${ENGLISH_UNITS[number % 10]}`;
}

const english: Spelling = {
  words(number, ordinal) {
    const cardinal = englishCardinal(number);
    if (!ordinal) return cardinal;
    return cardinal
      .replace(/ty (?=\w+$)/, "ty-")
      .replace(/\w+$/, (last) => ENGLISH_ORDINALS[last] ?? `${last.replace(/y$/, "ie")}th`);
  },
  ordinalSuffix(number) {
    const isTeen = Math.floor(number / 10) % 10 === 1;
    return isTeen ? "th" : (["th", "st", "nd", "rd"][number % 10] ?? "th");
  },
};

const GERMAN_UNITS = (
  "null ein zwei drei vier fünf sechs sieben acht neun zehn " +
  "elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"
).split(" ");
const GERMAN_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig".split(" ");
const GERMAN_NOUNS = [
  [1e12, "Billion", "Billionen"],
  [1e9, "Milliarde", "Milliarden"],
  [1e6, "Million", "Millionen"],
] as const;
const GERMAN_POWERS = [
  [1000, "tausend"],
  [100, "hundert"],
] as const;
const GERMAN_ORDINAL_STEMS: Record<string, string> = { ein: "erst", drei: "dritt", sieben: "siebt", acht: "acht" };

/** The form that ends in "ein", which takes an ending when it stands last. */
function germanStem(number: number): string {
  const rest = (power: number, gap: string): string => (number % power === 0 ? "" : gap + germanStem(number % power));
  for (const [power, singular, plural] of GERMAN_NOUNS) {
    const count = Math.floor(number / power);
    if (count > 0)
      return `${germanStem(count).replace(/ein$/, "eine")} ${count === 1 ? singular : plural}${rest(power, " ")}`;
  }
  for (const [power, name] of GERMAN_POWERS) {
    if (number >= power) return germanStem(Math.floor(number / power)) + name + rest(power, "");
  }
  if (number < 20) return GERMAN_UNITS[number];
  const tens = GERMAN_TENS[Math.floor(number / 10) - 2];
  return number % 10 === 0 ? tens : `${GERMAN_UNITS[number % 10]}und${tens}`;
}

function germanOrdinal(number: number, ending: string): string {
  const stem = germanStem(number);
  if (number > 0 && (number % 100 === 0 || number % 100 >= 20))
    return `${stem.replace(/(?<=ion)en$|en?$/, "")}st${ending}`;
  const last = GERMAN_UNITS[number % 100];
  return stem.slice(0, -last.length) + (GERMAN_ORDINAL_STEMS[last] ?? `${last}t`) + ending;
}

const german: Spelling = {
  words(number, ordinal) {
    const ending = ordinal?.startsWith("-") ? ordinal.slice(1) : "e";
    const words = ordinal ? germanOrdinal(number, ending) : germanStem(number).replace(/ein$/, "eins");
    return words.replace(/(?<=^| )./g, (initial) => initial.toUpperCase());
  },
  ordinalSuffix: () => ".",
};

/** English stands in for a language that we cannot spell. */
export function spellingFor(lang: string | undefined): Spelling {
  return lang !== undefined && /^de(-|$)/i.test(lang) ? german : english;
}
