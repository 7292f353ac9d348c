import type { DynamicContext } from "../../xpath/context.js";
import { define, type FunctionDefinition, type FunctionSet } from "../../xpath/functions/definition.js";
import { numberOf1 } from "../../xpath/runtime/items.js";
import type { Sequence } from "../../xpath/values/items.js";
import { number, text } from "./arguments.js";

const CONSTANTS = new Map([
  ["PI", Math.PI],
  ["E", Math.E],
  ["SQRRT2", Math.SQRT2], // So EXSLT spells it.
  ["LN2", Math.LN2],
  ["LN10", Math.LN10],
  ["LOG2E", Math.LOG2E],
  ["SQRT1_2", Math.SQRT1_2],
]);

type Choice = (one: number, other: number) => number;

/** NaN if there are no items, or any is not a number. */
function extreme(items: Sequence, choose: Choice): number {
  return items.length === 0 ? Number.NaN : items.map(numberOf1).reduce((best, value) => choose(best, value));
}

function holdersOfExtreme(nodes: Sequence, choose: Choice): Sequence {
  const best = extreme(nodes, choose);
  return nodes.filter((node) => numberOf1(node) === best);
}

/** As in Xalan, the precision counts characters, with the point. */
function constant(name: Sequence, precision: Sequence): number {
  return Number.parseFloat(String(CONSTANTS.get(text(name))).slice(0, number(precision)));
}

function random(context: DynamicContext): number {
  context.now(); // Keeps the result out of the cache.
  return Math.random();
}

/** EXSLT and Saxon both have these. */
export const extremes: readonly FunctionDefinition[] = [
  define("min(item()*) as xs:double", (items: Sequence) => extreme(items, Math.min)),
  define("max(item()*) as xs:double", (items: Sequence) => extreme(items, Math.max)),
  define("lowest(node()*) as node()*", (nodes: Sequence) => holdersOfExtreme(nodes, Math.min)),
  define("highest(node()*) as node()*", (nodes: Sequence) => holdersOfExtreme(nodes, Math.max)),
];

export const exsltMath: FunctionSet = {
  namespace: "http://exslt.org/math",
  functions: [
    ...extremes,
    ...(["abs", "sqrt", "log", "exp", "sin", "cos", "tan", "asin", "acos", "atan"] as const).map((name) =>
      define(`${name}(item()*) as xs:double`, (value: Sequence) => Math[name](number(value))),
    ),
    define("power(item()*, item()*) as xs:double", (base: Sequence, power: Sequence) => number(base) ** number(power)),
    define("atan2(item()*, item()*) as xs:double", (y: Sequence, x: Sequence) => Math.atan2(number(y), number(x))),
    define("constant(item()*, item()*) as xs:double", constant),
    define("random() as xs:double", random, { needs: ["dynamic"] }),
  ],
};
