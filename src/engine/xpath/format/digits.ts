const ASCII_ZERO = 0x30;
const DECIMAL_DIGIT = /^\p{Nd}$/u;

/** The zero of the digit's family. Unicode lays each family out from zero to nine, and some families touch. */
export function zeroOf(digit: string): string {
  const code = digit.codePointAt(0) ?? ASCII_ZERO;
  let first = code;
  while (DECIMAL_DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return String.fromCodePoint(code - ((code - first) % 10));
}

/** Rewrites the ASCII digits of `text` in the family that starts at `zero`. */
export function inDigitFamily(text: string, zero: string): string {
  if (zero === "0") return text;
  const offset = zero.codePointAt(0) ?? ASCII_ZERO;
  return text.replace(/\d/g, (digit) => String.fromCodePoint(offset + Number(digit)));
}

/** Writes ASCII digits in a family, with a separator before each index at which `startsGroup` holds. */
export function groupDigits(
  digits: string,
  zero: string,
  separator: string,
  startsGroup: (index: number) => boolean,
): string {
  let text = "";
  for (let index = 0; index < digits.length; index++) {
    if (index > 0 && startsGroup(index)) text += separator;
    text += inDigitFamily(digits[index], zero);
  }
  return text;
}
