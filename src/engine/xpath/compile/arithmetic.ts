import { calculateIfPresent, compatibleOperand } from "../runtime/operators.js";
import type { Expr, ExprOf } from "../syntax/tree.js";
import type { Arithmetic } from "../values/operators.js";
import { negate } from "../values/arithmetic.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import { coerceKeepingRaw, singleValue } from "./coerce.js";
import { atomic, type Code, doubleCode, holds, intCode, one } from "./code.js";
import { asNumber, boxed, firstOf, isRawNumber, mapItems } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { type Js, literal } from "./unit.js";

const OPERATORS: Partial<Record<Arithmetic, Js>> = { "+": "+", "-": "-", "*": "*", div: "/", mod: "%" };

/** XPath 2.0, section 3.4. */
function compileOperand(expr: Expr, operator: string, env: Environment, compile: Compile): Code {
  const code = compile(expr, env);
  const { dialect } = env.statics;
  if (!dialect.compatible) return singleValue(code, env, `an operand of "${operator}"`);
  const plain =
    code.item.kind === "node" ||
    [xs.numeric, xs.string, xs.untypedAtomic, xs.boolean].some((type) => holds(code, type));
  if (plain || dialect.oldNumbers) return doubleCode(asNumber(code, env));
  return one(env.unit.call(compatibleOperand, firstOf(code, env).js), atomic(xs.anyAtomicType));
}

export function compileArithmetic(expr: ExprOf<"arithmetic">, env: Environment, compile: Compile): Code {
  const { operator } = expr;
  const left = compileOperand(expr.left, operator, env, compile);
  const right = compileOperand(expr.right, operator, env, compile);
  const certain = left.occurs === "one" && right.occurs === "one";
  if (certain && OPERATORS[operator] && isRawNumber(left) && isRawNumber(right)) {
    const js = `(${left.js} ${OPERATORS[operator]} ${right.js})`;
    if (holds(left, xs.double) || holds(right, xs.double)) return doubleCode(js);
    // Raw integers are counts, positions and small literals, so their sums stay exact.
    if (operator === "+" || operator === "-") return intCode(js);
    // Adding zero turns the -0 of a negative dividend into 0.
    if (operator === "mod" && expr.right.kind === "literal" && expr.right.value !== 0n) return intCode(`(${js} + 0)`);
  }
  return {
    js: env.unit.call(calculateIfPresent, literal(operator), boxed(left, env).js, boxed(right, env).js),
    item: atomic(resultType(operator, left, right)),
    occurs: certain ? "one" : "optional",
  };
}

function resultType(operator: Arithmetic, ...operands: Code[]): AtomicType {
  const isDouble = (code: Code): boolean => holds(code, xs.double) || holds(code, xs.untypedAtomic);
  if (operator === "idiv") return xs.integer;
  if (!operands.every((each) => isDouble(each) || holds(each, xs.numeric))) return xs.anyAtomicType;
  if (operands.some(isDouble)) return xs.double;
  return operator !== "div" && operands.every((each) => holds(each, xs.integer)) ? xs.integer : xs.numeric;
}

export function compileUnary({ negative, operand }: ExprOf<"unary">, env: Environment, compile: Compile): Code {
  const sign = negative ? "-" : "+";
  const value = compileOperand(operand, sign, env, compile);
  const number = coerceKeepingRaw(
    value,
    { item: atomic(xs.numeric), occurs: value.occurs },
    env,
    "XPTY0004",
    `the operand of "${sign}"`,
  );
  if (!negative) return number;
  if (number.occurs === "one" && isRawNumber(number)) {
    return holds(number, xs.double) ? doubleCode(`(-${number.js})`) : intCode(`(0 - ${number.js})`);
  }
  const type = holds(number, xs.integer) ? xs.integer : xs.numeric;
  return mapItems(boxed(number, env), env, atomic(type), (each) => env.unit.call(negate, each));
}
