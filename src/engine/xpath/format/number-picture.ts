import { fail } from "../error.js";

/** The attributes of an xsl:decimal-format. */
export interface DecimalFormat {
  readonly decimalSeparator: string;
  readonly groupingSeparator: string;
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
  readonly exponent?: { readonly minimumDigits: number; readonly maximumInteger: number };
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
  fail("XTDE1310", `the picture "${picture}" of format-number() ${fault}`);
}

/** XSLT 2.0, sections 16.4.2 and 16.4.3. */
export function parsePicture(picture: string, format: DecimalFormat): NumberPicture {
  const parts = picture.split(format.patternSeparator);
  if (parts.length > 2) rejectPicture(picture, `has more than one "${format.patternSeparator}"`);
  const [positive, negative] = parts.map((part) => parseLayout(part, format, picture));
  return { positive, negative: negative ?? { ...positive, prefix: format.minusSign + positive.prefix } };
}

function parseLayout(part: string, format: DecimalFormat, picture: string): Layout {
  const characters = Array.from(part);
  const active = activeSigns(format);
  const spelled = characters.map((character) => active.get(character) ?? " ").join("");
  const signs = spelled.trim();
  const scales = characters.map((character) => scaleOf(character, format)).filter((scale) => scale > 0);
  const fault = scales.length > 1 ? "has more than one percent or per-mille sign" : faultOf(signs, format);
  if (fault) rejectPicture(picture, fault);

  const start = spelled.indexOf(signs);
  const [integer, fraction = ""] = signs.split(".");
  const integerGroups = groupPositions(integer.split(",").reverse());
  const fractionGroups = groupPositions(fraction.split(","));
  const [size] = integerGroups;
  const isRegular = integerGroups.every((position, index) => position === size * (index + 1));
  return {
    prefix: characters.slice(0, start).join(""),
    suffix: characters.slice(start + signs.length).join(""),
    scale: scales[0] ?? 0,
    minimumInteger: countOf(integer, /0/g),
    minimumFraction: countOf(fraction, /0/g),
    maximumFraction: countOf(fraction, /[0#]/g),
    groupsInteger: (distance) => (size && isRegular ? distance % size === 0 : integerGroups.includes(distance)),
    groupsFraction: (distance) => fractionGroups.includes(distance),
  };
}

function faultOf(signs: string, { digit, zeroDigit, decimalSeparator }: DecimalFormat): string | undefined {
  if (!/[0#]/.test(signs)) return `needs at least one "${zeroDigit}" or "${digit}"`;
  if (signs.includes(" ")) return "has other text among its digits and separators";
  if (/\..*\./.test(signs)) return `has more than one "${decimalSeparator}"`;
  if (/,\.|\.,/.test(signs)) return "has a grouping separator next to the decimal separator";
  if (/^[^.]*0[^.]*#/.test(signs)) return `has "${digit}" after "${zeroDigit}" in its integer part`;
  if (/\..*#.*0/.test(signs)) return `has "${zeroDigit}" after "${digit}" in its fractional part`;
  return undefined;
}

/** The distance of each separator from the decimal point, given the groups from there outward. */
function groupPositions(groups: string[]): number[] {
  let position = 0;
  return groups.slice(0, -1).map((group) => (position += group.length));
}
