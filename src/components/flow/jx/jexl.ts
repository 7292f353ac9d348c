import jsep from "jsep";
import { messageOf } from "../../../base/errors.js";
import { callMethod } from "./java-methods.js";
import type { Scope } from "./scope.js";
import {
  areEqual,
  entriesOf,
  isMap,
  isNull,
  isNumber,
  isNumeral,
  numberOf,
  propertyOf,
  Real,
  reject,
  textOf,
} from "./values.js";

type Evaluate = (scope: Scope) => unknown;

/** JEXL's operators in words. */
const SYMBOLS: Readonly<Record<string, string>> = {
  or: "||",
  and: "&&",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
  div: "/",
  mod: "%",
};
for (const [word, symbol] of Object.entries(SYMBOLS)) jsep.addBinaryOp(word, jsep.binary_ops[symbol]);
jsep.addUnaryOp("not");
jsep.addUnaryOp("empty");

function isTrue(value: unknown): boolean {
  return value === true || (typeof value === "string" && value.toLowerCase() === "true");
}

function isReal(value: unknown): boolean {
  if (typeof value === "string") return /[.e]/i.test(value);
  return value instanceof Real || (typeof value === "number" && !Number.isInteger(value));
}

function arithmetic(operate: (left: number, right: number) => number) {
  return (left: unknown, right: unknown) => {
    const result = operate(numberOf(left), numberOf(right));
    return isReal(left) || isReal(right) ? new Real(result) : result;
  };
}

const sum = arithmetic((left, right) => left + right);

function isAddable(value: unknown): boolean {
  return isNull(value) || isNumber(value) || (typeof value === "string" && isNumeral(value));
}

function comparison(holds: (left: number | string, right: number | string) => boolean) {
  return (left: unknown, right: unknown) => {
    if (isNull(left) || isNull(right)) return false;
    if (left instanceof Date && right instanceof Date) return holds(left.getTime(), right.getTime());
    const convert = isNumber(left) || isNumber(right) ? numberOf : textOf;
    return holds(convert(left), convert(right));
  };
}

function sizeOf(value: unknown): number | undefined {
  if (isNull(value)) return 0;
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  return isMap(value) ? entriesOf(value).length : undefined;
}

const BINARY: Readonly<Record<string, ((left: unknown, right: unknown) => unknown) | undefined>> = {
  "==": areEqual,
  "!=": (left, right) => !areEqual(left, right),
  "<": comparison((left, right) => left < right),
  "<=": comparison((left, right) => left <= right),
  ">": comparison((left, right) => left > right),
  ">=": comparison((left, right) => left >= right),
  // JEXL adds texts that are numerals, and joins the rest.
  "+": (left, right) => (isAddable(left) && isAddable(right) ? sum(left, right) : textOf(left) + textOf(right)),
  "-": arithmetic((left, right) => left - right),
  "*": arithmetic((left, right) => left * right),
  "/": (left, right) => new Real(numberOf(right) === 0 ? 0 : numberOf(left) / numberOf(right)),
  "%": arithmetic((left, right) => (right === 0 ? 0 : left % right)),
  "&": (left, right) => numberOf(left) & numberOf(right),
  "|": (left, right) => numberOf(left) | numberOf(right),
  "^": (left, right) => numberOf(left) ^ numberOf(right),
};

const UNARY: Readonly<Record<string, ((operand: unknown) => unknown) | undefined>> = {
  "!": (operand) => !isTrue(operand),
  not: (operand) => !isTrue(operand),
  "-": (operand) => BINARY["-"]?.(0, operand),
  "+": (operand) => sum(0, operand),
  "~": (operand) => ~numberOf(operand),
  empty: (operand) => sizeOf(operand) === 0,
};

function compileBinary(node: jsep.BinaryExpression): Evaluate {
  const symbol = SYMBOLS[node.operator] ?? node.operator;
  const left = compile(node.left);
  const right = compile(node.right);
  if (symbol === "&&") return (scope) => isTrue(left(scope)) && isTrue(right(scope));
  if (symbol === "||") return (scope) => isTrue(left(scope)) || isTrue(right(scope));
  const operate = BINARY[symbol] ?? reject(`JEXL has no operator ${symbol}.`);
  return (scope) => operate(left(scope), right(scope));
}

function compileCall(node: jsep.CallExpression): Evaluate {
  const callee = node.callee as jsep.CoreExpression;
  const args = node.arguments.map(compile);
  if (callee.type === "Identifier" && callee.name === "size" && args.length === 1) {
    return (scope) => sizeOf(args[0](scope)) ?? reject("size() takes a text, a list or a map.");
  }
  if (callee.type !== "MemberExpression") return reject("only size(), empty() and a value's methods can be called.");
  const owner = compile(callee.object);
  const name = compileKey(callee);
  return (scope) => {
    const values = args.map((argument) => argument(scope));
    return callMethod(owner(scope), textOf(name(scope)), values);
  };
}

function compileKey({ computed, property }: jsep.MemberExpression): Evaluate {
  return computed ? compile(property) : () => property.name;
}

function compile(expression: jsep.Expression | null): Evaluate {
  // jsep leaves out an operand that is missing.
  if (!expression) return reject("a value is missing.");
  const node = expression as jsep.CoreExpression;
  switch (node.type) {
    case "Literal": {
      const value = typeof node.value === "number" && isReal(node.raw) ? new Real(node.value) : node.value;
      return () => value;
    }
    case "Identifier":
      return (scope) => scope.get(node.name);
    case "MemberExpression": {
      const owner = compile(node.object);
      const key = compileKey(node);
      return (scope) => propertyOf(owner(scope), key(scope));
    }
    case "CallExpression":
      return compileCall(node);
    case "BinaryExpression":
      return compileBinary(node);
    case "UnaryExpression": {
      const operate = UNARY[node.operator] ?? reject(`JEXL has no operator ${node.operator}.`);
      const operand = compile(node.argument);
      return (scope) => operate(operand(scope));
    }
    case "ConditionalExpression": {
      const [test, consequent, alternate] = [node.test, node.consequent, node.alternate].map(compile);
      return (scope) => (isTrue(test(scope)) ? consequent(scope) : alternate(scope));
    }
    case "ArrayExpression": {
      const items = node.elements.map(compile);
      return (scope) => items.map((item) => item(scope));
    }
    default:
      return reject("this is not one JEXL expression.");
  }
}

function parse(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (thrown) {
    return reject(`${messageOf(thrown)}.`);
  }
}

export function compileJexl(text: string): Evaluate {
  return compile(parse(text));
}
