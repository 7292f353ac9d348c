import { FN_NAMESPACE } from "../context.js";
import { type Numeric, toDouble } from "../values/numbers.js";
import { define, type FunctionSet } from "./definition.js";

// F&O 4.8: trigonometric and exponential functions.

/** IEEE 754's pow differs from JavaScript's where the base is 1 or -1. */
function power(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  // V8's power is not always the nearest double, which for a power of ten shows.
  return base === 10 && Math.abs(exponent) < 400 && Number.isInteger(exponent)
    ? Number(`1e${exponent}`)
    : base ** exponent;
}

const { acos, asin, atan, cos, exp, log, log10, sin, sqrt, tan } = Math;
const UNARY = { acos, asin, atan, cos, exp, exp10: (value: number) => power(10, value), log, log10, sin, sqrt, tan };

export const mathFunctions: FunctionSet = {
  namespace: `${FN_NAMESPACE}/math`,
  functions: [
    define("pi() as xs:double", () => Math.PI),
    ...Object.entries(UNARY).map(([name, compute]) =>
      define(`${name}(xs:double?) as xs:double?`, (value?: number) => (value === undefined ? value : compute(value))),
    ),
    define("pow(xs:double?, numeric) as xs:double?", (base: number | undefined, exponent: Numeric) =>
      base === undefined ? base : power(base, toDouble(exponent)),
    ),
    define("atan2(xs:double, xs:double) as xs:double", (y: number, x: number) => Math.atan2(y, x)),
  ],
};
