import { Decimal } from "decimal.js";
import { LRUCache } from "lru-cache";
import type { Dialect } from "../../dialect.js";
import type { Atomic } from "../values/items.js";
import { groupDigits, inDigitFamily } from "./digits.js";
import { parseJavaPicture } from "./java-number-picture.js";
import { type DecimalFormat, type Layout, type NumberPicture, parsePicture } from "./number-picture.js";

export type { DecimalFormat };

export const DEFAULT_DECIMAL_FORMAT: DecimalFormat = {
  decimalSeparator: ".",
  groupingSeparator: ",",
  exponentSeparator: "e",
  infinity: "Infinity",
  minusSign: "-",
  nan: "NaN",
  percent: "%",
  perMille: "‰",
  zeroDigit: "0",
  digit: "#",
  patternSeparator: ";",
};

/** The most that JavaScript gives of a double. */
const MOST_DIGITS = 100;

const pictures = new WeakMap<DecimalFormat, LRUCache<string, NumberPicture>>();
const javaPictures = new WeakMap<DecimalFormat, LRUCache<string, NumberPicture>>();

/** F&O 4.7.5. `value` is numeric. Pictures are cached for each `format` object. */
export function formatNumber(
  value: Atomic | undefined,
  picture: string,
  format: DecimalFormat,
  dialect: Dialect,
): string {
  const isJava = dialect.javaPictures;
  const { positive, negative } = pictureOf(picture, format, isJava);
  const number = new Decimal(typeof value === "number" ? value : String(value ?? "NaN").replace("INF", "Infinity"));
  if (number.isNaN()) return format.nan;
  const layout = number.isNegative() ? negative : positive;
  const magnitude = isJava
    ? scaledInBinary(number.abs(), layout)
    : scaled(number.abs(), layout, typeof value === "number");
  return layout.prefix + writeMagnitude(magnitude, layout, format) + layout.suffix;
}

function pictureOf(text: string, format: DecimalFormat, isJava: boolean): NumberPicture {
  const caches = isJava ? javaPictures : pictures;
  let cache = caches.get(format);
  if (!cache) caches.set(format, (cache = new LRUCache({ max: 200 })));
  let picture = cache.get(text);
  if (!picture) cache.set(text, (picture = (isJava ? parseJavaPicture : parsePicture)(text, format)));
  return picture;
}

/** Multiplies by a power of ten. Decimal's own arithmetic would round to its precision. */
function shifted(number: Decimal, places: number): Decimal {
  return places === 0 || !number.isFinite() ? number : new Decimal(`${number.toFixed()}e${places}`);
}

/** A double is multiplied as a double. */
function scaled(number: Decimal, { scale }: Layout, isDouble: boolean): Decimal {
  return scale > 0 && isDouble ? new Decimal(number.toNumber() * 10 ** scale) : shifted(number, scale);
}

/** Java settles what looks like a tie by the double's exact value: 0.15 is a little less, and so rounds to 0.1. */
function scaledInBinary(number: Decimal, { scale, maximumFraction }: Layout): Decimal {
  const double = number.toNumber() * 10 ** scale;
  const shortest = scale === 0 ? number : new Decimal(double);
  return shortest.decimalPlaces() === maximumFraction + 1 ? new Decimal(double.toPrecision(MOST_DIGITS)) : shortest;
}

function writeMagnitude(magnitude: Decimal, layout: Layout, format: DecimalFormat): string {
  if (!magnitude.isFinite()) return format.infinity;
  if (!layout.exponent) return writeDigits(magnitude, layout, format);

  const { separator, minimumDigits, integerDigits, maximumInteger } = layout.exponent;
  const significant = (maximumInteger ?? integerDigits) + layout.maximumFraction || 1;
  // The specification rounds the mantissa, which may carry into one more digit. Java rounds first.
  const number =
    maximumInteger === undefined ? magnitude : magnitude.toSignificantDigits(significant, Decimal.ROUND_HALF_EVEN);
  // To Java, "##0.0E0" asks for exponents that are multiples of three.
  const step = maximumInteger !== undefined && maximumInteger > Math.max(1, integerDigits) ? maximumInteger : undefined;
  const fitted = step ? Math.floor(number.e / step) * step : number.e + 1 - integerDigits;
  const exponent = number.isZero() ? 0 : fitted;
  const mantissa = step ? { ...layout, minimumInteger: 1, maximumFraction: number.precision() } : layout;
  const power = inDigitFamily(String(Math.abs(exponent)).padStart(minimumDigits, "0"), format.zeroDigit);
  return (
    writeDigits(shifted(number, -exponent), mantissa, format) +
    separator +
    (exponent < 0 ? format.minusSign : "") +
    power
  );
}

function writeDigits(magnitude: Decimal, layout: Layout, format: DecimalFormat): string {
  const { zeroDigit, groupingSeparator, decimalSeparator } = format;
  const rounded = magnitude.toDecimalPlaces(layout.maximumFraction, Decimal.ROUND_HALF_EVEN);
  const [whole, decimals = ""] = rounded.toFixed().split(".");
  const fraction = decimals.padEnd(layout.minimumFraction, "0");
  const integer = (whole === "0" && fraction !== "" ? "" : whole).padStart(layout.minimumInteger, "0");
  return (
    groupDigits(integer, zeroDigit, groupingSeparator, (index) => layout.groupsInteger(integer.length - index)) +
    (fraction !== "" || layout.keepsPoint ? decimalSeparator : "") +
    groupDigits(fraction, zeroDigit, groupingSeparator, layout.groupsFraction)
  );
}
