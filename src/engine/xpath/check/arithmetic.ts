import { calculateIfPresent, compatibleOperand } from "../runtime/operators.js";
import type { ExprOf } from "../syntax/tree.js";
import { call, constant, infix, js } from "../typed/build.js";
import { asNumber, atomize, boxed, firstOf, mapItems } from "../typed/convert.js";
import type { Term } from "../typed/tree.js";
import { atomic, DOUBLE, holds, INT, isRawNumber, mayHoldArrays, one } from "../typed/types.js";
import { negate } from "../values/arithmetic.js";
import { type AtomicType, xs } from "../values/atomic-types.js";
import type { Arithmetic } from "../values/operators.js";
import { coerceKeepingRaw, required, singleValue } from "./coerce.js";
import type { Check, Environment } from "./environment.js";

const OPERATORS: Partial<Record<Arithmetic, string>> = { "+": "+", "-": "-", "*": "*", div: "/", mod: "%" };
const PLAIN_TYPES = [xs.numeric, xs.string, xs.untypedAtomic, xs.boolean];

/** XPath 3.1, section 3.5. */
function operandOf(value: Term, operator: string, { statics: { dialect } }: Environment): Term {
  if (!dialect.compatible) return singleValue(value, required(`an operand of "${operator}"`));
  const isPlain = value.item.kind === "node" || PLAIN_TYPES.some((type) => holds(value, type));
  if (isPlain || dialect.oldNumbers) return asNumber(value, dialect);
  const first = firstOf(value);
  return call(one(atomic(xs.anyAtomicType)), compatibleOperand, mayHoldArrays(first) ? firstOf(atomize(first)) : first);
}

export function checkArithmetic(expr: ExprOf<"arithmetic">, env: Environment, check: Check): Term {
  const { operator } = expr;
  const [left, right] = [expr.left, expr.right].map((each) => operandOf(check(each, env), operator, env));
  const certain = left.occurs === "one" && right.occurs === "one";
  const symbol = OPERATORS[operator];
  if (certain && symbol && isRawNumber(left) && isRawNumber(right)) {
    if (holds(left, xs.double) || holds(right, xs.double)) return infix(DOUBLE, symbol, left, right);
    // Raw integers are counts, positions and small literals, so their sums stay exact.
    if (operator === "+" || operator === "-") return infix(INT, symbol, left, right);
    // Adding zero turns the -0 of a negative dividend into 0.
    if (operator === "mod" && right.kind === "constant" && right.value !== 0) return js(INT)`(${left} % ${right} + 0)`;
  }
  const type = { item: atomic(resultType(operator, left, right)), occurs: certain ? "one" : "optional" } as const;
  return call(type, calculateIfPresent, constant(operator), boxed(left), boxed(right));
}

function resultType(operator: Arithmetic, ...operands: Term[]): AtomicType {
  const isDouble = (value: Term): boolean => holds(value, xs.double) || holds(value, xs.untypedAtomic);
  if (operator === "idiv") return xs.integer;
  if (!operands.every((each) => isDouble(each) || holds(each, xs.numeric))) return xs.anyAtomicType;
  if (operands.some(isDouble)) return xs.double;
  return operator !== "div" && operands.every((each) => holds(each, xs.integer)) ? xs.integer : xs.numeric;
}

export function checkUnary({ negative, operand }: ExprOf<"unary">, env: Environment, check: Check): Term {
  const sign = negative ? "-" : "+";
  const value = operandOf(check(operand, env), sign, env);
  const type = { item: atomic(xs.numeric), occurs: value.occurs };
  const number = coerceKeepingRaw(value, type, required(`the operand of "${sign}"`));
  if (!negative) return number;
  if (number.occurs === "one" && isRawNumber(number)) {
    return holds(number, xs.double) ? js(DOUBLE)`(-${number})` : js(INT)`(0 - ${number})`;
  }
  return mapItems(boxed(number), atomic(holds(number, xs.integer) ? xs.integer : xs.numeric), negate);
}
