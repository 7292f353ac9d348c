import {
  activeSigns,
  countOf,
  type DecimalFormat,
  type Layout,
  type NumberPicture,
  rejectPicture,
  scaleOf,
} from "./number-picture.js";

/** What stands on one side of the pattern separator. */
interface Part {
  prefix: string;
  signs: string;
  suffix: string;
  scale: number;
  exponentDigits: number;
}

/** Java writes at most this many decimals of a double. */
const ALL_DECIMALS = 340;
const EMPTY_PICTURE = { minimumInteger: 0, minimumFraction: 0, maximumFraction: ALL_DECIMALS };

/** XSLT 1.0 takes its pictures from java.text.DecimalFormat: with quotes and exponents, and few things forbidden. */
export function parseJavaPicture(picture: string, format: DecimalFormat): NumberPicture {
  const [first, second, third] = splitParts(picture, format);
  if (third) rejectPicture(picture, `has more than one "${format.patternSeparator}"`);
  const positive =
    picture === "" ? { ...layoutOf({ ...first, signs: ",###" }, ""), ...EMPTY_PICTURE } : layoutOf(first, picture);
  // A negative part gives only its prefix and suffix, and only if they tell the signs apart.
  const isGiven = second && second.prefix + second.signs + second.suffix !== "";
  const isDistinct = isGiven && (second.prefix !== first.prefix || second.suffix !== first.suffix);
  const { prefix, suffix } = isDistinct ? second : { ...first, prefix: format.minusSign + first.prefix };
  return { positive, negative: { ...positive, prefix, suffix } };
}

function splitParts(picture: string, format: DecimalFormat): Part[] {
  const active = activeSigns(format);
  const characters = Array.from(picture);
  let part = emptyPart();
  const parts = [part];
  let isQuoted = false;
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at];
    const affix = part.signs === "" ? "prefix" : "suffix";
    if (character === "'" && characters[at + 1] === "'") part[affix] += characters[at++];
    else if (character === "'") isQuoted = !isQuoted;
    else if (isQuoted) part[affix] += character;
    else if (active.has(character)) part.signs += active.get(character);
    else if (character === format.patternSeparator) parts.push((part = emptyPart()));
    else if (character === "E" && active.has(characters[at - 1]) && characters[at + 1] === format.zeroDigit) {
      for (; characters[at + 1] === format.zeroDigit; at++) part.exponentDigits++;
    } else {
      part.scale ||= scaleOf(character, format);
      part[affix] += character;
    }
  }
  if (isQuoted) rejectPicture(picture, "has a quote that is never closed; write '' for an apostrophe");
  return parts;
}

function emptyPart(): Part {
  return { prefix: "", signs: "", suffix: "", scale: 0, exponentDigits: 0 };
}

function layoutOf({ prefix, signs, suffix, scale, exponentDigits }: Part, picture: string): Layout {
  const bare = signs.replaceAll(",", "");
  // With no zero, the digit next to the point counts as one: "#.##" is "0.##", and ".##" is ".0#".
  const digits = bare.includes("0") ? bare : bare.replace("#.", "0.").replace(/^\.#/, ".0");
  const size = /,([^,]*)$/.exec(signs.split(".")[0])?.[1].length;
  if (!/^#*0*(\.0*#*)?$/.test(digits) || size === 0 || /^[^,]*\..*,/.test(signs)) {
    rejectPicture(picture, "has its digits and separators out of order; they go as in #,##0.0#");
  }
  const [integer, fraction = ""] = digits.split(".");
  const minimumInteger = countOf(integer, /0/g);
  return {
    prefix,
    suffix,
    scale,
    minimumInteger,
    minimumFraction: countOf(fraction, /0/g),
    maximumFraction: fraction.length,
    groupsInteger: (distance) => size !== undefined && distance % size === 0,
    groupsFraction: () => false,
    keepsPoint: /^\.|\.$/.test(digits),
    exponent:
      exponentDigits > 0
        ? {
            separator: "E",
            minimumDigits: exponentDigits,
            integerDigits: minimumInteger,
            maximumInteger: integer.length,
          }
        : undefined,
  };
}
