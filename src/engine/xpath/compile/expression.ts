import { fail, Unsupported } from "../error.js";
import { mapToItems, mapToSequences, range } from "../runtime/sequences.js";
import type { Expr, ExprOf } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { cast } from "../values/cast.js";
import { type Atomic, typeOf } from "../values/items.js";
import { compileArithmetic, compileUnary } from "./arithmetic.js";
import { builtInNamed } from "./built-ins.js";
import { castCode, compileCastable, compileInstanceOf } from "./casts.js";
import {
  atomic,
  booleanCode,
  type Code,
  commonItemType,
  doubleCode,
  intCode,
  isArray,
  isWithin,
  mayBeEmpty,
  NOTHING,
  occurrenceOf,
  one,
  stringCode,
} from "./code.js";
import { coerce, treat } from "./coerce.js";
import { compileGeneralComparison, compileNodeComparison, compileValueComparison } from "./comparisons.js";
import { asArray, asBoolean, boxed, contextItem, firstOf, mapItems, widened } from "./convert.js";
import type { Environment } from "./environment.js";
import { compileFilter } from "./filters.js";
import { compilePath, compileRoot, compileSetOperation, compileStep } from "./paths.js";
import { compileRepetitionTest } from "./repetition.js";
import { type Js, literal } from "./unit.js";

/** Larger integer literals are not held as JavaScript numbers, so that sums of those stay exact. */
const LARGEST_RAW = 2n ** 31n;

/** Infers an expression's type and generates its code, in one pass from the leaves up. */
export function compileExpression(expr: Expr, env: Environment): Code {
  switch (expr.kind) {
    case "literal":
      return compileLiteral(expr.value, env);
    case "variable":
      return env.variable(expr.name) ?? fail("XPST0008", `the variable $${expr.name.lexical} is not declared here.`);
    case "context":
      return contextItem(env);
    case "root":
      return compileRoot(env);
    case "step":
      return compileStep(expr, env, compileExpression);
    case "path":
      return compilePath(expr, env, compileExpression);
    case "filter":
      return compileFilter(expr, env, compileExpression);
    case "union":
    case "intersect":
    case "except":
      return compileSetOperation(expr, env, compileExpression);
    case "sequence":
      return sequenceOf(
        expr.items.map((each) => compileExpression(each, env)),
        env,
      );
    case "range":
      return compileRange(expr, env);
    case "call":
      return compileCall(expr, env);
    case "and":
    case "or":
      return booleanCode(
        `(${condition(expr.left, env)} ${expr.kind === "and" ? "&&" : "||"} ${condition(expr.right, env)})`,
      );
    case "general-comparison":
      return compileComparison(expr as ExprOf<"general-comparison">, env);
    case "value-comparison":
      return compileValueComparison(expr as ExprOf<"value-comparison">, env, compileExpression);
    case "node-comparison":
      return compileNodeComparison(expr, env, compileExpression);
    case "arithmetic":
      return compileArithmetic(expr, env, compileExpression);
    case "unary":
      return compileUnary(expr, env, compileExpression);
    case "instance-of":
      return compileInstanceOf(expr as ExprOf<"instance-of">, env, compileExpression);
    case "treat":
      return treat(compileExpression(expr.operand, env), expr.type, env, "XPDY0050", 'the operand of "treat as"');
    case "cast":
      return castCode(compileExpression(expr.operand, env), expr.type, expr.optional, env);
    case "castable":
      return compileCastable(expr as ExprOf<"castable">, env, compileExpression);
    case "if": {
      const test = condition(expr.condition, env);
      return choiceOf(test, compileExpression(expr.whenTrue, env), compileExpression(expr.whenFalse, env), env);
    }
    case "for":
    case "some":
    case "every":
      return compileIteration(expr, env);
    default:
      throw new Unsupported(`an expression of the kind ${expr.kind}`);
  }
}

function compileComparison(expr: ExprOf<"general-comparison">, env: Environment): Code {
  return compileRepetitionTest(expr, env, compileExpression) ?? compileGeneralComparison(expr, env, compileExpression);
}

function condition(expr: Expr, env: Environment): Js {
  return asBoolean(compileExpression(expr, env), env);
}

function compileLiteral(value: Atomic, { unit }: Environment): Code {
  if (typeof value === "string") return stringCode(literal(value));
  if (typeof value === "number") return doubleCode(`(${literal(value)})`);
  if (typeof value === "bigint" && value >= 0n && value < LARGEST_RAW) return intCode(`(${value})`);
  return one(unit.constant(value), atomic(typeOf(value)));
}

/** The items of all the parts, one after another. */
function sequenceOf(all: readonly Code[], env: Environment): Code {
  const parts = all.filter(({ js }) => js !== NOTHING.js);
  if (parts.length <= 1) return parts[0] ?? NOTHING;
  const { item } = parts.reduce((sofar, part) => ({ ...part, occurs: "any", item: commonItemType(sofar, part) }));
  // concat() copies an array at once, where a spread would iterate over it.
  const js = parts.every(({ occurs }) => occurs === "one")
    ? `[${parts.map((part) => boxed(part, env).js).join(", ")}]`
    : `[].concat(${parts.map((part) => asArray(part, env)).join(", ")})`;
  return { js, item, occurs: occurrenceOf(parts.every(mayBeEmpty), true) };
}

/** One value or the other, in a shape that suits both. */
function choiceOf(test: Js, whenTrue: Code, whenFalse: Code, env: Environment): Code {
  const branches = [whenTrue, whenFalse];
  const item = commonItemType(whenTrue, whenFalse);
  const occurs = occurrenceOf(branches.some(mayBeEmpty), branches.some(isArray));
  const raw = branches.every((each) => each.js === NOTHING.js || (each.raw && isWithin(item, each.item)));
  const [a, b] = branches.map((each) => (raw ? each.js : widened(each, occurs, env)));
  return { js: `(${test} ? ${a} : ${b})`, item, occurs, raw: raw && item.kind === "atomic" };
}

function compileRange({ left, right }: ExprOf<"range">, env: Environment): Code {
  const { unit, statics } = env;
  const integer = atomic(xs.integer);
  const [from, to] = [left, right].map((expr) => {
    const code = compileExpression(expr, env);
    const bound = !statics.dialect.compatible ? code : firstOf(code, env);
    const checked = coerce(bound, { item: integer, occurs: "optional" }, env, "XPTY0004", 'an operand of "to"');
    return mapItems(checked, env, integer, (value) => unit.call(cast, value, unit.constant(xs.integer))).js;
  });
  return { js: unit.call(range, from, to), item: integer, occurs: "any", bounds: [from, to] };
}

function compileCall(call: ExprOf<"call">, env: Environment): Code {
  const { name, args } = call;
  const builtIn = builtInNamed(name, args.length, env.statics.dialect);
  if (builtIn)
    return builtIn.compile(
      args.map((arg) => compileExpression(arg, env)),
      env,
    );
  const count = `${args.length} argument${args.length === 1 ? "" : "s"}`;
  return env.call(call, env) ?? fail("XPST0017", `there is no function ${name.lexical}() with ${count}.`);
}

function compileIteration(expr: ExprOf<"for" | "some" | "every">, env: Environment): Code {
  const { unit } = env;
  const sequence = compileExpression(expr.sequence, env);
  const items = asArray(sequence, env);
  const variable = one(unit.name("v"), sequence.item);
  const inner: Environment = {
    ...env,
    variable: (name) => (name.fingerprint === expr.name.fingerprint ? variable : env.variable(name)),
  };
  if (expr.kind !== "for")
    return booleanCode(`${items}.${expr.kind}((${variable.js}) => ${condition(expr.body, inner)})`);
  const body = boxed(compileExpression(expr.body, inner), env);
  const js = unit.call(isArray(body) ? mapToSequences : mapToItems, items, `(${variable.js}) => ${body.js}`);
  return { js, item: body.item, occurs: "any" };
}
