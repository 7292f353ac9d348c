import { collationNamed } from "../collation.js";
import { CODEPOINT_COLLATION } from "../context.js";
import { compareOrder } from "../runtime/nodes.js";
import { type ComparisonSetting, compareGenerally, equalsWithin, hasText } from "../runtime/operators.js";
import type { Expr, ExprOf } from "../syntax/tree.js";
import type { Comparison } from "../values/operators.js";
import { xs } from "../values/atomic-types.js";
import { compareValues } from "../values/compare.js";
import { coerce, singleValue } from "./coerce.js";
import { atomic, booleanCode, type Code, holds, isArray, NODE } from "./code.js";
import { asArray, asBoolean, asNumber, asOptionalText, boxed, isRawNumber, withValue } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { InnerFocus } from "./focus.js";
import { type Js, literal } from "./unit.js";

const OPERATORS: Readonly<Record<Comparison, Js>> = { eq: "===", ne: "!==", lt: "<", le: "<=", gt: ">", ge: ">=" };

function collationOf({ statics }: Environment): ComparisonSetting["collation"] {
  return statics.defaultCollation === CODEPOINT_COLLATION
    ? undefined
    : collationNamed(statics.defaultCollation)?.compare;
}

function isText(code: Code): boolean {
  return code.item.kind === "node" || holds(code, xs.string) || holds(code, xs.untypedAtomic);
}

function isOneBoolean(code: Code): boolean {
  return code.occurs === "one" && holds(code, xs.boolean);
}

function comparesPlainText(operator: Comparison, left: Code, right: Code, env: Environment): boolean {
  return (operator === "eq" || operator === "ne") && isText(left) && isText(right) && !collationOf(env);
}

/** Gives `body` both values, or `otherwise` if one is absent. */
function withBoth(left: Code, right: Code, otherwise: Js, env: Environment, body: (a: Js, b: Js) => Js): Js {
  const present = ({ js, occurs }: Code, use: (value: Js) => Js): Js =>
    occurs === "one"
      ? use(js)
      : withValue(js, env, (value) => `(${value} === undefined ? ${otherwise} : ${use(value)})`);
  return present(left, (a) => present(right, (b) => body(a, b)));
}

function asText(code: Code, env: Environment): Code {
  return { js: asOptionalText(code, env), item: atomic(xs.string), occurs: code.occurs, raw: true };
}

export function compileOperand(expr: Expr, env: Environment, compile: Compile): Code {
  return env.focus instanceof InnerFocus ? env.focus.operand(expr, env, compile) : compile(expr, env);
}

export function compileGeneralComparison(expr: ExprOf<"general-comparison">, env: Environment, compile: Compile): Code {
  const { operator } = expr;
  const [left, right] = [expr.left, expr.right].map((each) => compileOperand(each, env, compile));
  const direct = textComparison(operator, left, right, env) ?? scalarComparison(operator, left, right, env);
  if (direct) return booleanCode(direct);
  const { dialect, namespaces } = env.statics;
  const setting: ComparisonSetting = { operator, dialect, namespaces, collation: collationOf(env) };
  const fixed = env.unit.constant(setting);
  const [items, { bounds }] = right.bounds ? [left, right] : [right, left];
  // In compatibility mode an operand that turns out to be a boolean has a rule of its own.
  if (bounds && operator === "eq" && (!dialect.compatible || holds(items, xs.numeric))) {
    return booleanCode(env.unit.call(equalsWithin, asArray(items, env), ...bounds, fixed));
  }
  return booleanCode(env.unit.call(compareGenerally, asArray(left, env), asArray(right, env), fixed));
}

function textComparison(operator: Comparison, left: Code, right: Code, env: Environment): Js | undefined {
  if (!comparesPlainText(operator, left, right, env) || (isArray(left) && isArray(right))) return undefined;
  if (isArray(left) || isArray(right)) {
    const [many, single] = isArray(left) ? [left, right] : [right, left];
    return env.unit.call(hasText, many.js, asOptionalText(single, env), literal(operator === "eq"));
  }
  const [a, b] = [asText(left, env), asText(right, env)];
  // A string never equals undefined, so one side may be absent.
  if (operator === "eq" && (a.occurs === "one" || b.occurs === "one")) return `(${a.js} === ${b.js})`;
  return withBoth(a, b, "false", env, (one, other) => `(${one} ${OPERATORS[operator]} ${other})`);
}

/** Where the operands come down to two booleans or two numbers. */
function scalarComparison(operator: Comparison, left: Code, right: Code, env: Environment): Js | undefined {
  const compare = (a: Js, b: Js): Js => `(${a} ${OPERATORS[operator]} ${b})`;
  const compatible = env.statics.dialect.compatible;
  if (compatible ? isOneBoolean(left) || isOneBoolean(right) : isOneBoolean(left) && isOneBoolean(right)) {
    return compare(asBoolean(left, env), asBoolean(right, env));
  }
  if (isArray(left) || isArray(right)) return undefined;
  if (isRawNumber(left) && isRawNumber(right)) return withBoth(left, right, "false", env, compare);
  if (!compatible || ![left, right].every((each) => isText(each) || holds(each, xs.numeric))) return undefined;
  if ((operator === "eq" || operator === "ne") && isText(left) && isText(right)) return undefined;
  // An absent operand is NaN, for which every comparison but != is false, as it should be.
  const sound = operator !== "ne" || (left.occurs === "one" && right.occurs === "one");
  return sound ? compare(asNumber(left, env), asNumber(right, env)) : undefined;
}

function optionalBoolean(js: Js, left: Code, right: Code): Code {
  return { js, item: atomic(xs.boolean), occurs: left.occurs === "one" && right.occurs === "one" ? "one" : "optional" };
}

export function compileValueComparison(expr: ExprOf<"value-comparison">, env: Environment, compile: Compile): Code {
  const { operator } = expr;
  const [left, right] = [expr.left, expr.right].map((each) =>
    singleValue(compile(each, env), env, `an operand of "${operator}"`),
  );
  const result = (a: Code, b: Code, body: (one: Js, other: Js) => Js): Code =>
    optionalBoolean(withBoth(a, b, "undefined", env, body), a, b);
  const plainly = (a: Js, b: Js): Js => `(${a} ${OPERATORS[operator]} ${b})`;
  if (isRawNumber(left) && isRawNumber(right)) return result(left, right, plainly);
  if (comparesPlainText(operator, left, right, env)) return result(asText(left, env), asText(right, env), plainly);
  const collation = env.unit.constant(collationOf(env));
  return result(boxed(left, env), boxed(right, env), (a, b) =>
    env.unit.call(compareValues, literal(operator), a, b, collation),
  );
}

export function compileNodeComparison(expr: ExprOf<"node-comparison">, env: Environment, compile: Compile): Code {
  const { operator } = expr;
  const [left, right] = [expr.left, expr.right].map((each) =>
    coerce(compile(each, env), { item: NODE, occurs: "optional" }, env, "XPTY0004", `an operand of "${operator}"`),
  );
  const js = withBoth(left, right, "undefined", env, (a, b) =>
    operator === "is" ? `${a}.is(${b})` : `(${env.unit.call(compareOrder, a, b)} ${operator === "<<" ? "<" : ">"} 0)`,
  );
  return optionalBoolean(js, left, right);
}
