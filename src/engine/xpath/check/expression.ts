import { fail } from "../error.js";
import type { Expr, ExprOf } from "../syntax/tree.js";
import { and, block, constant, newBinder, not, or, stringConstant, use } from "../typed/build.js";
import { asArray, asBoolean, asExistence, firstOf, mapItems } from "../typed/convert.js";
import { choiceOf, filtered, mapped, sequenceOf } from "../typed/sequences.js";
import { type Term, term } from "../typed/tree.js";
import { atomic, INT, one, optional } from "../typed/types.js";
import { xs } from "../values/atomic-types.js";
import { cast } from "../values/cast.js";
import { type Atomic, typeOf } from "../values/items.js";
import { checkArithmetic, checkUnary } from "./arithmetic.js";
import { calleeNamed } from "./built-ins.js";
import { castTo, castToListOf, checkCastable, checkInstanceOf } from "./casts.js";
import { coerce, contextItem, required, treat } from "./coerce.js";
import { checkArray, checkLookup, checkMap } from "./collections.js";
import { checkGeneralComparison, checkNodeComparison, checkValueComparison } from "./comparisons.js";
import { type Environment, focusOf, withVariable } from "./environment.js";
import { checkDynamicCall, checkFunctionReference, checkInlineFunction } from "./functions.js";
import { checkPath, checkRoot, checkSetOperation, checkStep } from "./paths.js";
import { checkFilter } from "./predicates.js";
import { isWorthDelaying, variableFor } from "./variables.js";

/** Larger integer literals are not held as JavaScript numbers, so that sums of those stay exact. */
const LARGEST_RAW = 2n ** 31n;

/** The first pass: resolves names, infers types from the leaves up, and raises the static errors. */
export function checkExpression(expr: Expr, env: Environment): Term {
  const operand = (each: Expr): Term => checkExpression(each, env);
  switch (expr.kind) {
    case "literal":
      return literalOf(expr.value);
    case "variable":
      return env.variable(expr.name) ?? fail("XPST0008", `the variable $${expr.name.lexical} is not declared here.`);
    case "context":
      return contextItem(env);
    case "root":
      return checkRoot(env);
    case "step":
      return checkStep(expr, env, checkExpression);
    case "path":
      return checkPath(expr, env, checkExpression);
    case "filter":
      return checkFilter(expr, env, checkExpression);
    case "union":
    case "intersect":
    case "except":
      return checkSetOperation(expr, env, checkExpression);
    case "sequence":
      return sequenceOf(expr.items.map(operand));
    case "range":
      return checkRange(expr, env);
    case "call":
      return checkCall(expr, env);
    case "and":
    case "or":
      return (expr.kind === "and" ? and : or)(asBoolean(operand(expr.left)), asBoolean(operand(expr.right)));
    case "general-comparison":
      return checkGeneralComparison(expr as ExprOf<"general-comparison">, env, checkExpression);
    case "value-comparison":
      return checkValueComparison(expr as ExprOf<"value-comparison">, env, checkExpression);
    case "node-comparison":
      return checkNodeComparison(expr, env, checkExpression);
    case "arithmetic":
      return checkArithmetic(expr, env, checkExpression);
    case "unary":
      return checkUnary(expr, env, checkExpression);
    case "instance-of":
      return checkInstanceOf(expr as ExprOf<"instance-of">, env, checkExpression);
    case "treat":
      return treat(operand(expr.operand), expr.type, required('the operand of "treat as"', "XPDY0050"));
    case "cast":
      return castTo(operand(expr.operand), expr.type, expr.optional, env);
    case "castable":
    case "list-castable":
      return checkCastable(expr as ExprOf<"castable" | "list-castable">, env, checkExpression);
    case "if":
      return choiceOf(asBoolean(operand(expr.condition)), operand(expr.whenTrue), operand(expr.whenFalse));
    case "for":
    case "some":
    case "every":
      return checkIteration(expr, env);
    case "let": {
      const [declarations, value] = variableFor(operand(expr.sequence), isWorthDelaying(expr.sequence));
      return block(...declarations, checkExpression(expr.body, withVariable(env, expr.name, value)));
    }
    case "simple-map": {
      const items = operand(expr.left);
      const binder = newBinder(items.item);
      return mapped(items, binder, checkExpression(expr.right, { ...env, focus: focusOf(binder) }));
    }
    case "list-cast":
      return castToListOf(operand(expr.operand), expr.type, expr.optional);
    case "map":
      return checkMap(expr, env, checkExpression);
    case "square-array":
    case "curly-array":
      return checkArray(expr, env, checkExpression);
    case "lookup":
      return checkLookup(expr, env, checkExpression);
    case "function-reference":
      return checkFunctionReference(expr, env);
    case "inline-function":
      return checkInlineFunction(expr, env, checkExpression);
    case "dynamic-call":
    case "partial-call":
      return checkDynamicCall(expr, env, checkExpression);
  }
}

function literalOf(value: Atomic): Term {
  if (typeof value === "string") return stringConstant(value);
  if (typeof value === "bigint" && value >= 0n && value < LARGEST_RAW) return constant(Number(value), INT);
  return constant(value, one(atomic(typeOf(value))));
}

function checkRange({ left, right }: ExprOf<"range">, env: Environment): Term {
  const integer = atomic(xs.integer);
  const ends = [left, right].map((expr) => {
    const value = checkExpression(expr, env);
    const end = coerce(
      env.statics.dialect.compatible ? firstOf(value) : value,
      optional(integer),
      required('an operand of "to"'),
    );
    return mapItems(end, integer, cast, constant(xs.integer));
  });
  return term("range", { item: integer, occurs: "any" }, ends);
}

function checkCall({ name, args }: ExprOf<"call">, env: Environment): Term {
  const count = `${args.length} argument${args.length === 1 ? "" : "s"}`;
  const callee = calleeNamed(name, args.length, env);
  if (!callee) fail("XPST0017", `there is no function ${name.lexical}() with ${count}.`);
  return callee.call(callee.isMissing ? [] : args.map((arg) => checkExpression(arg, env)), env);
}

function checkIteration(expr: ExprOf<"for" | "some" | "every">, env: Environment): Term {
  const items = asArray(checkExpression(expr.sequence, env));
  const binder = newBinder(items.item);
  const body = checkExpression(expr.body, withVariable(env, expr.name, use(binder.item)));
  if (expr.kind === "for") return mapped(items, binder, body);
  if (expr.kind === "some") return asExistence(filtered(items, binder, asBoolean(body)));
  return not(asExistence(filtered(items, binder, not(asBoolean(body)))));
}
