import { byPlace, type NumberingSequence } from "./sequences.js";

// What letter-value="traditional" selects (XSLT 1.0, 7.7.1). The letters are Xalan's, also where a scholar would choose
// others, since pages are cited by them.

/** Thousands are the units again, after a sign. */
function additive(units: string, tens: string, hundreds: string): NumberingSequence {
  return byPlace(
    Array.from(units),
    Array.from(tens),
    Array.from(hundreds),
    Array.from(units, (unit) => `ϙ${unit}`),
  );
}

/** Each digit is followed by its power of ten. `zero` stands for the powers that are left out between them. */
function multiplicative(digits: string, powers: string, zero: string): NumberingSequence {
  const places = ["", ...Array.from(powers)].map((power) => Array.from(digits, (digit) => digit + power));
  places[1][0] = powers[0];
  const write = byPlace(...places);
  return (number) => {
    if (write(number) === undefined) return undefined;
    const runs = String(number).matchAll(/[1-9]+(?=(\d*))/g);
    return Array.from(runs, ([run, rest]) => write(Number(run) * 10 ** rest.length)).join(zero);
  };
}

const JAPANESE = multiplicative("一二三四五六七八九", "十百千万", "");

/** By the format's token. */
export const TRADITIONAL: ReadonlyMap<string, NumberingSequence> = new Map([
  ["α", additive("αβγδεϛζηθ", "ικλμνξοπϟ", "ρςτυφχψωϡ")],
  ["а", additive("авгдезийҩ", "їклмнѯопч", "рстуфхѰѠц")],
  ["ა", byPlace(Array.from("აბგდევზჱთ"), Array.from("იკლმნჲოპჟ"), Array.from("რსტუფქღყშ"), Array.from("ჩცძწჭხჴჯჰ"))],
  ["一", multiplicative("一二三四五六七八九", "十百千万", "零")],
  ["壹", multiplicative("壹貳參肆伍陸柒捌玖", "拾佰仟萬", "零")],
  ...Array.from("あアいイ", (token) => [token, JAPANESE] as const),
]);
