import { fail } from "../error.js";
import { regularGroupSize } from "./digit-pattern.js";
import { inDigitFamily } from "./digits.js";

/** The attributes of an xsl:decimal-format. */
export interface DecimalFormat {
  readonly decimalSeparator: string;
  readonly groupingSeparator: string;
  readonly exponentSeparator: string;
  readonly infinity: string;
  readonly minusSign: string;
  readonly nan: string;
  readonly percent: string;
  readonly perMille: string;
  readonly zeroDigit: string;
  readonly digit: string;
  readonly patternSeparator: string;
}

/** How numbers of one sign are written. */
export interface Layout {
  readonly prefix: string;
  readonly suffix: string;
  /** The power of ten to multiply by: 2 for a percentage. */
  readonly scale: number;
  readonly minimumInteger: number;
  readonly minimumFraction: number;
  readonly maximumFraction: number;
  /** Whether a grouping separator stands this many digits from the decimal separator. */
  readonly groupsInteger: (distance: number) => boolean;
  readonly groupsFraction: (distance: number) => boolean;
  /** The decimal separator is written even with nothing after it. */
  readonly keepsPoint?: boolean;
  readonly exponent?: Exponent;
}

export interface Exponent {
  readonly separator: string;
  readonly minimumDigits: number;
  /** How many digits the mantissa has before its point. */
  readonly integerDigits: number;
  /** Java rounds to the digits of the whole picture, and may count the exponent in steps of this many. */
  readonly maximumInteger?: number;
}

export interface NumberPicture {
  readonly positive: Layout;
  readonly negative: Layout;
}

/** Spells a picture's active characters as the default format does, so that one grammar serves every format. */
export function activeSigns(format: DecimalFormat): Map<string, string> {
  return new Map([
    [format.digit, "#"],
    [format.zeroDigit, "0"],
    [format.decimalSeparator, "."],
    [format.groupingSeparator, ","],
  ]);
}

export function scaleOf(character: string, format: DecimalFormat): number {
  if (character === format.percent) return 2;
  return character === format.perMille ? 3 : 0;
}

export function countOf(signs: string, wanted: RegExp): number {
  return signs.match(wanted)?.length ?? 0;
}

export function rejectPicture(picture: string, fault: string): never {
  fail("FODF1310", `the picture "${picture}" of format-number() ${fault}`);
}

/** F&O 4.7.3 and 4.7.4. */
export function parsePicture(picture: string, format: DecimalFormat): NumberPicture {
  const parts = picture.split(format.patternSeparator);
  if (parts.length > 2) rejectPicture(picture, `has more than one "${format.patternSeparator}"`);
  const [positive, negative] = parts.map((part) => parseLayout(part, format, picture));
  return { positive, negative: negative ?? { ...positive, prefix: format.minusSign + positive.prefix } };
}

/** One ASCII character for each of the part's: a sign of the default format, or a space for what is passive. */
function spell(characters: readonly string[], format: DecimalFormat): string {
  const active = activeSigns(format);
  for (const digit of inDigitFamily("123456789", format.zeroDigit)) active.set(digit, "0");
  const spelled = characters.map(
    (character) => active.get(character) ?? (character === format.exponentSeparator ? "e" : " "),
  );
  // An exponent's separator is active only between other signs.
  return spelled.join("").replace(/^[ e]+|[ e]+$/g, (passive) => " ".repeat(passive.length));
}

function parseLayout(part: string, format: DecimalFormat, picture: string): Layout {
  const characters = Array.from(part);
  const spelled = spell(characters, format);
  const signs = spelled.trim();
  const [mantissa, exponent] = signs.split("e") as [string, string?];
  const scales = characters.map((character) => scaleOf(character, format)).filter((scale) => scale > 0);
  const fault = faultOfMantissa(mantissa, format) ?? faultOfScaling(signs, scales.length, format);
  if (fault) rejectPicture(picture, fault);

  const start = spelled.indexOf(signs);
  const [integer, fraction = ""] = mantissa.split(".");
  const integerGroups = groupPositions(integer.split(",").reverse());
  const fractionGroups = groupPositions(fraction.split(","));
  const size = regularGroupSize(integerGroups, countOf(integer, /[0#]/g));
  return {
    prefix: characters.slice(0, start).join(""),
    suffix: characters.slice(start + signs.length).join(""),
    scale: scales[0] ?? 0,
    ...sizesOf(integer, fraction, exponent !== undefined),
    groupsInteger: (distance) => (size ? distance % size === 0 : integerGroups.includes(distance)),
    groupsFraction: (distance) => fractionGroups.includes(distance),
    exponent: exponent
      ? { separator: format.exponentSeparator, minimumDigits: exponent.length, integerDigits: countOf(integer, /0/g) }
      : undefined,
  };
}

/** They see to it that some digit is written. */
function sizesOf(integer: string, fraction: string, hasExponent: boolean) {
  let minimumInteger = countOf(integer, /0/g);
  let minimumFraction = countOf(fraction, /0/g);
  let maximumFraction = countOf(fraction, /[0#]/g);
  if (minimumInteger === 0 && maximumFraction === 0) {
    if (hasExponent) minimumFraction = maximumFraction = 1;
    else minimumInteger = 1;
  }
  if (hasExponent && integer.includes("#")) minimumInteger ||= 1;
  if (minimumInteger === 0) minimumFraction ||= 1;
  return { minimumInteger, minimumFraction, maximumFraction };
}

function faultOfMantissa(signs: string, { digit, zeroDigit, decimalSeparator }: DecimalFormat): string | undefined {
  if (!/[0#]/.test(signs)) return `needs at least one "${zeroDigit}" or "${digit}"`;
  if (signs.includes(" ")) return "has other text among its digits and separators";
  if (/\..*\./.test(signs)) return `has more than one "${decimalSeparator}"`;
  if (/,[.,]|\.,|^[^.]*,$/.test(signs)) return "has a grouping separator that is not between digits";
  if (/^[^.]*0[^.]*#/.test(signs)) return `has "${digit}" after "${zeroDigit}" in its integer part`;
  if (/\..*#.*0/.test(signs)) return `has "${zeroDigit}" after "${digit}" in its fractional part`;
  return undefined;
}

function faultOfScaling(
  signs: string,
  scales: number,
  { zeroDigit, exponentSeparator }: DecimalFormat,
): string | undefined {
  if (scales + countOf(signs, /e/g) > 1) return "has more than one percent sign, per-mille sign or exponent";
  return /e(?!0+$)/.test(signs) ? `needs only "${zeroDigit}"s after "${exponentSeparator}"` : undefined;
}

/** The distance of each separator from the decimal point, given the groups from there outward. */
function groupPositions(groups: string[]): number[] {
  let position = 0;
  return groups.slice(0, -1).map((group) => (position += group.length));
}
