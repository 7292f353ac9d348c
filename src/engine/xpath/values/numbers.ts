import { type AtomicType, xs } from "./atomic-types.js";
import { DecimalValue, Exact } from "./decimal.js";
import { type Item, TypedValue } from "./items.js";

/** Nine digits tell any two floats apart. */
const FLOAT_DIGITS = 9;

export class FloatValue extends TypedValue {
  readonly type: AtomicType = xs.float;
  readonly value: number;

  constructor(value: number) {
    super();
    this.value = Math.fround(value);
  }

  override toString(): string {
    const { value } = this;
    if (value === 0 || !Number.isFinite(value)) return doubleToString(value);
    const rounded = (digits: number): number => Number(value.toPrecision(digits));
    let digits = 1;
    while (digits < FLOAT_DIGITS && Math.fround(rounded(digits)) !== value) digits++;
    return doubleToString(rounded(digits));
  }
}

/** A value of a type derived from xs:integer, such as xs:int. */
export class IntegerValue extends TypedValue {
  readonly type: AtomicType;
  readonly value: bigint;

  constructor(type: AtomicType, value: bigint) {
    super();
    this.type = type;
    this.value = value;
  }

  override toString(): string {
    return String(this.value);
  }
}

export type Numeric = number | bigint | DecimalValue | FloatValue | IntegerValue;

export function isNumeric(item: Item | undefined): item is Numeric {
  if (typeof item !== "object") return typeof item === "number" || typeof item === "bigint";
  return item instanceof DecimalValue || item instanceof FloatValue || item instanceof IntegerValue;
}

export function toDouble(numeric: Numeric): number {
  if (typeof numeric === "number") return numeric;
  if (typeof numeric === "bigint") return Number(numeric);
  return numeric instanceof DecimalValue ? numeric.value.toNumber() : Number(numeric.value);
}

export function toFloat(numeric: Numeric): number {
  return Math.fround(toDouble(numeric));
}

/** A double or a float gives the shortest digits that identify it as a double. */
export function toExact(numeric: Numeric): Exact {
  if (numeric instanceof DecimalValue) return numeric.value;
  return new Exact(typeof numeric === "object" ? numeric.value : numeric);
}

/** An integer of any derived type as a plain xs:integer; any other number as it is. */
export function withoutSubtype(numeric: Numeric): Exclude<Numeric, IntegerValue> {
  return numeric instanceof IntegerValue ? numeric.value : numeric;
}

/** The text is known to be a decimal literal. */
export function parseDecimal(text: string): DecimalValue {
  return new DecimalValue(new Exact(text));
}

/** F&O 17.1.2. */
export function doubleToString(double: number): string {
  const size = Math.abs(double);
  if (size >= 1e-6 && size < 1e6) return String(double);
  if (size === 0) return Object.is(double, -0) ? "-0" : "0";
  if (size === Infinity) return double > 0 ? "INF" : "-INF";
  if (Number.isNaN(double)) return "NaN";
  const [mantissa, exponent] = double.toExponential().split("e");
  return `${mantissa}${mantissa.includes(".") ? "" : ".0"}E${Number(exponent)}`;
}

/** XPath 1.0, section 4.2: as JavaScript writes it, but never with an exponent. */
export function doubleToString1(double: number): string {
  const text = String(double);
  return text.includes("e") ? new Exact(text).toFixed() : text;
}

const DOUBLE = /^[ \t\r\n]*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?[ \t\r\n]*$/;
const SPECIAL_DOUBLE = /^[ \t\r\n]*([+-]?INF|NaN)[ \t\r\n]*$/;
const DOUBLE_1 = /^[ \t\r\n]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\r\n]*$/;

/** Undefined if the text is not an xs:double. */
export function parseDouble(text: string): number | undefined {
  if (DOUBLE.test(text)) return Number(text);
  const special = SPECIAL_DOUBLE.exec(text)?.[1];
  return special === undefined ? undefined : Number(special.replace("INF", "Infinity"));
}

/** As fn:number. */
export function stringToDouble(text: string): number {
  return parseDouble(text) ?? NaN;
}

/** XPath 1.0, section 4.4: no plus sign, exponent or infinity. */
export function stringToDouble1(text: string): number {
  return DOUBLE_1.test(text) ? Number(text) : NaN;
}
