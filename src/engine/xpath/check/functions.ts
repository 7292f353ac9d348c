import { type QName, qname } from "../../xml/names.js";
import { FN_NAMESPACE } from "../context.js";
import { fail } from "../error.js";
import { applyPartially, callFunction } from "../runtime/calls.js";
import type { ExprOf, FunctionSignature } from "../syntax/tree.js";
import {
  block,
  call,
  constant,
  declare,
  instance,
  js,
  lambda,
  list,
  NOTHING,
  newVariable,
  use,
} from "../typed/build.js";
import { asArray, boxed } from "../typed/convert.js";
import { retyped, type Term } from "../typed/tree.js";
import { ANYTHING, ITEM, one } from "../typed/types.js";
import { FunctionValue } from "../values/items.js";
import { calleeNamed } from "./built-ins.js";
import { coerce, required, withOccurrence } from "./coerce.js";
import { type Check, type Environment, withVariable } from "./environment.js";

// Functions as values: XPath 3.1, 3.1.5 to 3.1.7 and 3.2.2.

/** Only concat() takes any number of arguments. */
const MOST_ARGUMENTS = 10_000;

/** `body` is given the terms for the arguments, which are not converted yet. */
function functionItem(signature: FunctionSignature, body: (args: Term[]) => Term, name?: QName): Term {
  const given = newVariable("args");
  const args = signature.parameters.map((_, index) => js(ANYTHING)`${use(given)}[${constant(index)}]`);
  const item = instance(FunctionValue, constant(signature), lambda([given], body(args)), constant(name));
  return retyped(item, one({ kind: "function", signature }));
}

export function checkFunctionReference({ name, arity }: ExprOf<"function-reference">, env: Environment): Term {
  const callee = calleeNamed(name, Math.min(arity, MOST_ARGUMENTS), env);
  if (!callee || callee.isMissing) fail("XPST0017", `there is no function ${name.lexical}#${arity}.`);
  if (arity > MOST_ARGUMENTS) fail("FOAR0002", `${name.lexical}() takes ${MOST_ARGUMENTS} arguments at most.`);
  const { parameters, result } = callee;
  const shown = name.uri === FN_NAMESPACE ? qname(name.local, name.uri, "fn") : name;
  return functionItem(
    { parameters, result },
    (args) => asArray(callee.call(args, { ...env, functionItem: "reference" })),
    shown,
  );
}

export function checkInlineFunction(expr: ExprOf<"inline-function">, env: Environment, check: Check): Term {
  const { parameters, signature } = expr;
  return functionItem(signature, (args) => {
    let inner: Environment = { ...env, focus: undefined, functionItem: "inline" };
    const declarations = parameters.map((name, index) => {
      const value = coerce(args[index], signature.parameters[index], required(`the argument $${name.lexical}`));
      const variable = newVariable("parameter", value);
      inner = withVariable(inner, name, use(variable));
      return declare(variable, value);
    });
    const result = coerce(check(expr.body, inner), signature.result, required("the result of the function"));
    return block(...declarations, asArray(result));
  });
}

export function checkDynamicCall(expr: ExprOf<"dynamic-call" | "partial-call">, env: Environment, check: Check): Term {
  const base = boxed(withOccurrence(check(expr.base, env), "one", required("what is called")));
  const args = list(expr.args.map((arg) => (arg ? asArray(check(arg, env)) : NOTHING)));
  if (expr.kind === "partial-call") return call(one({ kind: "function" }), applyPartially, base, args);
  const { item } = base;
  const result = item.kind === "function" ? item.signature?.result.item : undefined;
  const called = call({ item: result ?? ITEM, occurs: "any" }, callFunction, base, args);
  // A function may make new nodes, or send a message.
  return item.kind === "map" || item.kind === "array" ? called : { ...called, nature: "effect" };
}
