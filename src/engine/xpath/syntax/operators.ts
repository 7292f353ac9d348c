import type { Dialect } from "../../dialect.js";
import { qname } from "../../xml/names.js";
import { FN_NAMESPACE } from "../context.js";
import type { Expr } from "./tree.js";
import type { Arithmetic, Comparison } from "../values/operators.js";

/** Precedence, from the loosest (XPath 3.1, A.4). */
export const LEVEL = {
  or: 1,
  and: 2,
  comparison: 3,
  /** XPath 1.0 has `<` and its kin above `=` and `!=`. */
  ordering: 4,
  concat: 5,
  range: 6,
  additive: 7,
  multiplicative: 8,
  union: 9,
  intersect: 10,
  instance: 11,
  treat: 12,
  castable: 13,
  cast: 14,
} as const;

export interface BinaryOperator {
  readonly level: number;
  /** It may be repeated without parentheses, and then groups to the left. */
  readonly chains: boolean;
  readonly join: (left: Expr, right: Expr) => Expr;
}

/** Two keywords and a type. */
export interface TypeOperator {
  readonly level: number;
  readonly chains: false;
  readonly kind: "instance-of" | "treat" | "castable" | "cast";
  readonly secondWord: string;
}

export type Operator = BinaryOperator | TypeOperator;

const COMPARISONS: Record<string, Comparison> = { "=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" };

function plain(kind: "or" | "and" | "range" | "union" | "intersect" | "except", level: number): Operator {
  return { level, chains: kind !== "range", join: (left, right) => ({ kind, left, right }) };
}

function arithmetic(operator: Arithmetic, level: number): [string, Operator] {
  return [operator, { level, chains: true, join: (left, right) => ({ kind: "arithmetic", operator, left, right }) }];
}

function comparison(join: BinaryOperator["join"]): BinaryOperator {
  return { level: LEVEL.comparison, chains: false, join };
}

const CONCAT = qname("concat", FN_NAMESPACE);

/** A chain makes one call. */
function concatenation(left: Expr, right: Expr): Expr {
  const isChain = left.kind === "call" && left.name === CONCAT && left.args.length > 1;
  return { kind: "call", name: CONCAT, args: isChain ? [...left.args, right] : [left, right] };
}

function operatorTable(isVersion1: boolean): ReadonlyMap<string, Operator> {
  const table = new Map<string, Operator>([
    ["or", plain("or", LEVEL.or)],
    ["and", plain("and", LEVEL.and)],
    ["||", { level: LEVEL.concat, chains: true, join: concatenation }],
    ["to", plain("range", LEVEL.range)],
    arithmetic("+", LEVEL.additive),
    arithmetic("-", LEVEL.additive),
    arithmetic("*", LEVEL.multiplicative),
    arithmetic("div", LEVEL.multiplicative),
    arithmetic("idiv", LEVEL.multiplicative),
    arithmetic("mod", LEVEL.multiplicative),
    ["|", plain("union", LEVEL.union)],
    ["union", plain("union", LEVEL.union)],
    ["intersect", plain("intersect", LEVEL.intersect)],
    ["except", plain("except", LEVEL.intersect)],
    ["instance", { level: LEVEL.instance, chains: false, kind: "instance-of", secondWord: "of" }],
    ["treat", { level: LEVEL.treat, chains: false, kind: "treat", secondWord: "as" }],
    ["castable", { level: LEVEL.castable, chains: false, kind: "castable", secondWord: "as" }],
    ["cast", { level: LEVEL.cast, chains: false, kind: "cast", secondWord: "as" }],
  ]);
  for (const [symbol, operator] of Object.entries(COMPARISONS)) {
    const general = comparison((left, right) => ({ kind: "general-comparison", operator, left, right }));
    const value = comparison((left, right) => ({ kind: "value-comparison", operator, left, right }));
    const level = operator === "eq" || operator === "ne" ? LEVEL.comparison : LEVEL.ordering;
    table.set(symbol, isVersion1 ? { ...general, level, chains: true } : general).set(operator, value);
  }
  for (const operator of ["is", "<<", ">>"] as const) {
    const nodes = comparison((left, right) => ({ kind: "node-comparison", operator, left, right }));
    table.set(operator, nodes);
  }
  return table;
}

const VERSION_1 = operatorTable(true);
const VERSION_2 = operatorTable(false);

/** The operators by their first token. */
export function operatorsOf(dialect: Dialect): ReadonlyMap<string, Operator> {
  return dialect.oldGrammar ? VERSION_1 : VERSION_2;
}
