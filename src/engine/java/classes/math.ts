import { defineClass, type JavaEnvironment, raise } from "../definition.js";
import { narrowed } from "../objects.js";

const SAME_IN_JAVASCRIPT = [
  ...(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"] as const),
  ...(["exp", "expm1", "log", "log10", "log1p", "sqrt", "cbrt", "ceil", "floor"] as const),
];

function rint(number: number): number {
  const rounded = Math.round(number);
  return rounded - number === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function floorDiv(a: number, b: number): number {
  return b === 0 ? raise("ArithmeticException", "/ by zero") : Math.floor(a / b) || 0;
}

const forEachType = (type: string) => ({
  [`${type} abs(${type})`]: (a: number) => Math.abs(a),
  [`${type} max(${type}, ${type})`]: (a: number, b: number) => Math.max(a, b),
  [`${type} min(${type}, ${type})`]: (a: number, b: number) => Math.min(a, b),
});

const math = defineClass({
  name: "java.lang.Math",
  fields: { "double PI": Math.PI, "double E": Math.E },
  statics: {
    ...Object.fromEntries(SAME_IN_JAVASCRIPT.map((name) => [`double ${name}(double)`, (a: number) => Math[name](a)])),
    ...forEachType("double"),
    ...forEachType("long"),
    ...forEachType("int"),
    "double pow(double, double)": (a, b) => a ** b,
    "double atan2(double, double)": (a, b) => Math.atan2(a, b),
    "double hypot(double, double)": (a, b) => Math.hypot(a, b),
    "double IEEEremainder(double, double)": (a, b) => a - b * rint(a / b),
    "double rint(double)": rint,
    "double signum(double)": (a) => Math.sign(a),
    "double toDegrees(double)": (a) => (a * 180) / Math.PI,
    "double toRadians(double)": (a) => (a / 180) * Math.PI,
    "long round(double)": (a) => narrowed(Math.round(a), "long"),
    "long floorDiv(long, long)": floorDiv,
    "long floorMod(long, long)": (a, b) => a - b * floorDiv(a, b),
    "double random()": (environment: JavaEnvironment) => environment.random(),
  },
});

export const mathClasses = [math, { ...math, name: "java.lang.StrictMath" }];
