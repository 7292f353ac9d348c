import { inDigitFamily, zeroOf } from "./digits.js";

/** A format token such as 001 or #'##0 (F&O 4.6.1). */
export interface DigitPattern {
  readonly zero: string;
  /** How many digits are always written. */
  readonly mandatory: number;
  /** How many signs stand for digits, with those that are optional. */
  readonly size: number;
  /** By the number of digits to their right. */
  readonly separators: ReadonlyMap<number, string>;
}

export const hasDigit = (token: string): boolean => /\p{Nd}/u.test(token);

/** The token has a digit. `refuse` is told what is wrong with it. */
export function parseDigitPattern(token: string, refuse: (fault: string) => never): DigitPattern {
  const digits = token.match(/\p{Nd}/gu) ?? ["0"];
  const zero = zeroOf(digits[0]);
  if (digits.some((digit) => zeroOf(digit) !== zero)) refuse("mixes the digits of several scripts");
  const signs = token.replace(/\p{Nd}/gu, "0");
  if (/(?!0)[\p{L}\p{N}]/u.test(signs)) refuse("has letters among its digits");
  if (/0.*#/s.test(signs)) refuse('has "#" on the wrong side of a digit');
  if (/^[^0#]|[^0#]$|[^0#]{2}/u.test(signs)) refuse("has a grouping separator that is not between digits");
  const separators = new Map<number, string>();
  let size = 0;
  for (const sign of Array.from(signs).reverse()) {
    if (sign === "0" || sign === "#") size++;
    else separators.set(size, sign);
  }
  return { zero, mandatory: digits.length, size, separators };
}

/** The size of the groups, if separators at these ascending positions repeat evenly through `size` digits. */
export function regularGroupSize(positions: readonly number[], size: number): number | undefined {
  const [group] = positions;
  const isEven = positions.every((position, index) => position === group * (index + 1));
  return isEven && size <= group * (positions.length + 1) ? group : undefined;
}

/** `digits` are ASCII. */
export function writeInPattern(digits: string, { zero, mandatory, size, separators }: DigitPattern): string {
  const padded = digits.padStart(mandatory, "0");
  if (separators.size === 0) return inDigitFamily(padded, zero);
  const group = new Set(separators.values()).size === 1 ? regularGroupSize([...separators.keys()], size) : undefined;
  const separatorAt = (position: number) => separators.get(group && position % group === 0 ? group : position) ?? "";
  const written = Array.from(padded, (digit, index) => (index === 0 ? "" : separatorAt(padded.length - index)) + digit);
  return inDigitFamily(written.join(""), zero);
}
