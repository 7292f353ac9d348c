import { defineClass, JavaObject, raise } from "../definition.js";
import { doubleText } from "../objects.js";
import { badNumber, numberMethods, parseWhole } from "./numbers.js";

/** The value is `unscaled` divided by ten to the power of `scale`. */
export interface BigDecimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

/** In the order of BigDecimal's ROUND_ constants. */
const MODES = ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"];
/** A power that is any larger would hold up the thread, and its exponent may come from a request. */
const MOST_DIGITS = 100_000;

const abs = (whole: bigint) => (whole < 0n ? -whole : whole);
const signOf = (whole: bigint) => Number(whole > 0n) - Number(whole < 0n);
const nonZero = (whole: bigint) => (whole === 0n ? raise("ArithmeticException", "Division by zero") : whole);

function power(base: bigint, exponent: number): bigint {
  const isTooLarge = exponent * (String(abs(base)).length - 1 || 1) > MOST_DIGITS;
  return exponent < 0 || isTooLarge ? raise("ArithmeticException", "Exponent out of range") : base ** BigInt(exponent);
}

function quotient(dividend: bigint, divisor: bigint, mode: string): bigint {
  const truncated = dividend / nonZero(divisor);
  const twice = abs(dividend % divisor) * 2n;
  if (twice === 0n) return truncated;
  const sign = signOf(dividend) * signOf(divisor);
  const half = signOf(twice - abs(divisor));
  const awayFromZero: Record<string, boolean> = {
    UP: true,
    DOWN: false,
    CEILING: sign > 0,
    FLOOR: sign < 0,
    HALF_UP: half >= 0,
    HALF_DOWN: half > 0,
    HALF_EVEN: half > 0 || (half === 0 && truncated % 2n !== 0n),
  };
  return (awayFromZero[mode] ?? raise("ArithmeticException", "Rounding necessary"))
    ? truncated + BigInt(sign)
    : truncated;
}

function divided(a: BigDecimal, b: BigDecimal, scale: number, mode: string): BigDecimal {
  const shift = scale - a.scale + b.scale;
  const [up, down] = [power(10n, Math.max(shift, 0)), power(10n, Math.max(-shift, 0))];
  return { unscaled: quotient(a.unscaled * up, b.unscaled * down, mode), scale };
}

const whole = (unscaled: bigint): BigDecimal => ({ unscaled, scale: 0 });

export function rescaled(value: BigDecimal, scale: number, mode = "UNNECESSARY"): BigDecimal {
  return divided(value, whole(1n), scale, mode);
}

function stripped({ unscaled, scale }: BigDecimal, least = Number.NEGATIVE_INFINITY): BigDecimal {
  if (unscaled === 0n) return { unscaled, scale: Math.max(least, 0) };
  const zeros = Math.min(String(unscaled).length - String(unscaled).replace(/0+$/, "").length, scale - least);
  return { unscaled: unscaled / power(10n, zeros), scale: scale - zeros };
}

function sum(a: BigDecimal, b: BigDecimal, sign: bigint): BigDecimal {
  const scale = Math.max(a.scale, b.scale);
  return { unscaled: rescaled(a, scale).unscaled + sign * rescaled(b, scale).unscaled, scale };
}

export function parseDecimal(text: string): BigDecimal {
  const [, before, after = "", exponent = 0] =
    /^([-+]?(?=\.?\d)\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$/.exec(text) ?? badNumber(text);
  return { unscaled: BigInt(before + after), scale: after.length - Number(exponent) };
}

function exactly(double: number): BigDecimal {
  if (!Number.isFinite(double)) raise("NumberFormatException", "Infinite or NaN");
  let scale = 0;
  let doubled = double;
  for (; !Number.isInteger(doubled); scale++) doubled *= 2;
  return { unscaled: BigInt(doubled) * power(5n, scale), scale };
}

export function plainText(value: BigDecimal): string {
  const { unscaled, scale } = value;
  if (scale <= 0) return String(rescaled(value, 0).unscaled);
  const digits = String(abs(unscaled)).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function decimalText(value: BigDecimal): string {
  const { unscaled, scale } = value;
  const places = String(abs(unscaled)).length - 1;
  const exponent = places - scale;
  if (scale >= 0 && exponent >= -6) return plainText(value);
  return `${plainText({ unscaled, scale: places })}E${exponent > 0 ? "+" : ""}${exponent}`;
}

const DECIMAL = "java.math.BigDecimal";
const INTEGER = "java.math.BigInteger";
const MODE = "java.math.RoundingMode";
const SUPERTYPES = ["java.lang.Number", "java.lang.Comparable"];
const decimal = (value: BigDecimal) => new JavaObject(DECIMAL, value);
const integer = (value: bigint) => new JavaObject(INTEGER, value);
const compare = (a: BigDecimal, b: BigDecimal) => signOf(sum(a, b, -1n).unscaled);
const negated = (a: BigDecimal) => ({ ...a, unscaled: -a.unscaled });

function moved({ unscaled, scale }: BigDecimal, places: number): JavaObject {
  return decimal(rescaled({ unscaled, scale: scale + places }, Math.max(scale + places, 0)));
}

/** A mode is given as a number or as a RoundingMode. */
function roundingMethods<Mode>(type: string, nameOf: (mode: Mode) => string) {
  type Other = JavaObject<BigDecimal>;
  return {
    [`${DECIMAL} setScale(int, ${type})`]: (a: BigDecimal, scale: number, mode: Mode) =>
      decimal(rescaled(a, scale, nameOf(mode))),
    [`${DECIMAL} divide(${DECIMAL}, ${type})`]: (a: BigDecimal, b: Other, mode: Mode) =>
      decimal(divided(a, b.state, a.scale, nameOf(mode))),
    [`${DECIMAL} divide(${DECIMAL}, int, ${type})`]: (a: BigDecimal, b: Other, scale: number, mode: Mode) =>
      decimal(divided(a, b.state, scale, nameOf(mode))),
  };
}

const bigDecimal = defineClass<BigDecimal>({
  name: DECIMAL,
  supertypes: SUPERTYPES,
  fields: {
    ...Object.fromEntries(MODES.map((mode, index) => [`int ROUND_${mode}`, index])),
    [`${DECIMAL} ZERO`]: decimal(whole(0n)),
    [`${DECIMAL} ONE`]: decimal(whole(1n)),
    [`${DECIMAL} TEN`]: decimal(whole(10n)),
  },
  constructors: { "(String)": parseDecimal, "(double)": exactly, [`(${INTEGER})`]: ({ state }) => whole(state) },
  statics: {
    [`${DECIMAL} valueOf(long)`]: (number) => decimal(exactly(number)),
    [`${DECIMAL} valueOf(double)`]: (number) => decimal(parseDecimal(doubleText(number))),
    [`${DECIMAL} valueOf(long, int)`]: (number, scale) => decimal({ unscaled: BigInt(number), scale }),
  },
  methods: {
    ...numberMethods((a: BigDecimal) => Number(decimalText(a))),
    ...roundingMethods("int", (mode: number) => MODES[mode]),
    ...roundingMethods(MODE, (mode: JavaObject<string>) => mode.state),
    [`${DECIMAL} add(${DECIMAL})`]: (a, b) => decimal(sum(a, b.state, 1n)),
    [`${DECIMAL} subtract(${DECIMAL})`]: (a, b) => decimal(sum(a, b.state, -1n)),
    [`${DECIMAL} multiply(${DECIMAL})`]: (a, { state: b }: JavaObject<BigDecimal>) =>
      decimal({ unscaled: a.unscaled * b.unscaled, scale: a.scale + b.scale }),
    [`${DECIMAL} divide(${DECIMAL})`]: (a, { state: b }) => {
      // A quotient that ends has no more further places than the divisor has bits.
      const scale = a.scale - b.scale;
      return decimal(stripped(divided(a, b, scale + b.unscaled.toString(2).length, "UNNECESSARY"), scale));
    },
    [`${DECIMAL} pow(int)`]: (a, n) => decimal({ unscaled: power(a.unscaled, n), scale: a.scale * n }),
    [`${DECIMAL} negate()`]: (a) => decimal(negated(a)),
    [`${DECIMAL} abs()`]: (a) => decimal(a.unscaled < 0n ? negated(a) : a),
    [`${DECIMAL} max(${DECIMAL})`]: (a, b) => (compare(a, b.state) >= 0 ? decimal(a) : b),
    [`${DECIMAL} min(${DECIMAL})`]: (a, b) => (compare(a, b.state) <= 0 ? decimal(a) : b),
    [`${DECIMAL} setScale(int)`]: (a, scale) => decimal(rescaled(a, scale)),
    [`${DECIMAL} movePointLeft(int)`]: moved,
    [`${DECIMAL} movePointRight(int)`]: (a, places) => moved(a, -places),
    [`${DECIMAL} stripTrailingZeros()`]: (a) => decimal(stripped(a)),
    [`${INTEGER} toBigInteger()`]: (a) => integer(rescaled(a, 0, "DOWN").unscaled),
    [`int compareTo(${DECIMAL})`]: (a, b) => compare(a, b.state),
    "int scale()": (a) => a.scale,
    "int signum()": (a) => signOf(a.unscaled),
    "boolean equals(Object)": (a, b) =>
      b?.className === DECIMAL && a.scale === b.state.scale && a.unscaled === b.state.unscaled,
    "String toString()": decimalText,
    "String toPlainString()": plainText,
  },
});

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / nonZero(b),
  remainder: (a, b) => a % nonZero(b),
  mod: (a, b) => (b > 0n ? ((a % b) + b) % b : raise("ArithmeticException", "BigInteger: modulus not positive")),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

const bigInteger = defineClass<bigint>({
  name: INTEGER,
  supertypes: SUPERTYPES,
  fields: { [`${INTEGER} ZERO`]: integer(0n), [`${INTEGER} ONE`]: integer(1n), [`${INTEGER} TEN`]: integer(10n) },
  constructors: { "(String)": (text) => parseWhole(text, 10), "(String, int)": parseWhole },
  statics: { [`${INTEGER} valueOf(long)`]: (number) => integer(BigInt(number)) },
  methods: {
    ...numberMethods((a: bigint) => Number(a)),
    ...Object.fromEntries(
      Object.entries(OPERATIONS).map(([name, operate]) => [
        `${INTEGER} ${name}(${INTEGER})`,
        (a: bigint, b: JavaObject<bigint>) => integer(operate(a, b.state)),
      ]),
    ),
    [`${INTEGER} pow(int)`]: (a, exponent) => integer(power(a, exponent)),
    [`${INTEGER} negate()`]: (a) => integer(-a),
    [`${INTEGER} abs()`]: (a) => integer(abs(a)),
    [`int compareTo(${INTEGER})`]: (a, b: JavaObject<bigint>) => signOf(a - b.state),
    "int signum()": signOf,
    "boolean equals(Object)": (a, b) => a === b?.state,
    "String toString()": (a) => String(a),
    "String toString(int)": (a, radix) => a.toString(radix < 2 || radix > 36 ? 10 : radix),
  },
});

const modes = new Map(MODES.map((name) => [name, new JavaObject(MODE, name)]));

const roundingMode = defineClass<string>({
  name: MODE,
  fields: Object.fromEntries([...modes].map(([name, mode]) => [`${MODE} ${name}`, mode])),
  statics: { [`${MODE} valueOf(String)`]: (name) => modes.get(name) ?? raise("IllegalArgumentException", name) },
  methods: { "String toString()": (name) => name },
});

export const bigNumberClasses = [bigDecimal, bigInteger, roundingMode];
