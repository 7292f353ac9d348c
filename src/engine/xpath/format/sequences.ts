/** A way of counting. It gives undefined for a number outside its range. */
export type NumberingSequence = (number: number) => string | undefined;

function range(first: number, length: number): string[] {
  return Array.from({ length }, (_, index) => String.fromCodePoint(first + index));
}

/** a, b, … z, aa, ab, … */
function alphabetic(letters: readonly string[]): NumberingSequence {
  return (number) => {
    let text = "";
    for (let rest = number; rest > 0; rest = Math.floor((rest - 1) / letters.length)) {
      text = letters[(rest - 1) % letters.length] + text;
    }
    return text || undefined;
  };
}

/** A numeral for each digit from 1 to 9 in each decimal place, the units first. */
export function byPlace(...places: (readonly string[])[]): NumberingSequence {
  return (number) => {
    const digits = Array.from(String(number), Number);
    if (number < 1 || digits.length > places.length) return undefined;
    return digits.map((digit, index) => (digit === 0 ? "" : places[digits.length - 1 - index][digit - 1])).join("");
  };
}

function romanPlace([one, five, ten]: string): string[] {
  const few = [one, one.repeat(2), one.repeat(3)];
  return [...few, one + five, five, ...few.map((ones) => five + ones), one + ten];
}

function roman(letters: string): NumberingSequence {
  const thousands = Array.from({ length: 9 }, (_, index) => letters[6].repeat(index + 1));
  return byPlace(...[0, 2, 4].map((start) => romanPlace(letters.slice(start))), thousands);
}

const HEBREW_NUMERALS = byPlace(range(0x5d0, 9), Array.from("יכלמנסעפצ"), "ק ר ש ת תק תר תש תת תתק".split(" "));
/** Fifteen and sixteen are written as nine and six, and nine and seven. */
const hebrew: NumberingSequence = (number) => HEBREW_NUMERALS(number)?.replace("יה", "טו").replace("יו", "טז");

const KANJI_DIGITS = Array.from("一二三四五六七八九");
const kanjiPlace = (power: string): string[] => [power, ...KANJI_DIGITS.slice(1).map((digit) => digit + power)];

const ALPHABETS = [
  range(0x61, 26),
  range(0x41, 26),
  range(0x3b1, 25),
  Array.from("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"),
  Array.from("абвгдежзиклмнопрстуфхцчшщыэюя"),
  Array.from("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
  Array.from("אבגדהוזחטיכלמנסעפצקרשת"),
  Array.from("あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわゐゑをん"),
  Array.from("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヰヱヲン"),
  Array.from("いろはにほへとちりぬるをわかよたれそつねならむうゐのおくやまけふこえてあさきゆめみしゑひもせす"),
  Array.from("イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"),
];

/** Sets with one character for each number, from zero (which some lack). */
const SYMBOLS: (string | undefined)[][] = [
  ["⓪", ...range(0x2460, 20), ...range(0x3251, 15), ...range(0x32b1, 15)], // circled
  [undefined, ...range(0x2474, 20)], // in parentheses
  ["🄀", ...range(0x2488, 20)], // with a full stop
  range(0x1f101, 10), // with a comma
  [undefined, ...range(0x24f5, 10)], // doubly circled
  ["⓿", ...range(0x2776, 10), ...range(0x24eb, 10)], // on black circles
  ["🄋", ...range(0x2780, 10)], // circled, sans-serif
  ["🄌", ...range(0x278a, 10)], // on black circles, sans-serif
  [undefined, ...range(0x3220, 10)], // ideographs in parentheses
  [undefined, ...range(0x3280, 10)], // circled ideographs
  [undefined, ...range(0x10107, 10)], // Aegean
  [undefined, ...range(0x102e1, 10)], // Coptic epact
  [undefined, ...range(0x10e60, 10)], // Rumi
  [undefined, ...range(0x11052, 10)], // Brahmi
  [undefined, ...range(0x111e1, 10)], // archaic Sinhala
  [undefined, ...range(0x1d360, 9)], // counting rods
  [undefined, ...range(0x1e8c7, 9)], // Mende Kikakui
];

const SEQUENCES: NumberingSequence[] = [
  ...ALPHABETS.map(alphabetic),
  ...SYMBOLS.map((symbols) => (number: number) => symbols[number]),
  roman("ivxlcdm"),
  roman("IVXLCDM"),
  byPlace(KANJI_DIGITS, ...Array.from("十百千", kanjiPlace)),
];
const BY_FIRST = new Map(SEQUENCES.map((sequence) => [sequence(1), sequence]));

/** The sequence that starts with `token`. */
export function sequenceFrom(token: string, letterValue: string | undefined): NumberingSequence | undefined {
  return token === "א" && letterValue !== "alphabetic" ? hebrew : BY_FIRST.get(token);
}
