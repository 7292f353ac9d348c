import { isBuiltIn } from "../../xpath/check/built-ins.js";
import { Library } from "../../xpath/check/library.js";
import { CODEPOINT_COLLATION, type DynamicContext, FN_NAMESPACE } from "../../xpath/context.js";
import type { FunctionSet } from "../../xpath/functions/definition.js";
import { standardFunctions } from "../../xpath/functions/index.js";
import { compileXPath } from "../../xpath/index.js";
import { parseXPath } from "../../xpath/syntax/parser.js";
import { type Expr, type ExprOf, operandsOf } from "../../xpath/syntax/tree.js";
import type { Sequence } from "../../xpath/values/items.js";
import { STANDARD } from "../../dialect.js";
import { availabilityFunctions } from "../availability.js";
import { extensionFunctions } from "../extensions/index.js";
import { contextOver } from "../host-context.js";
import { baseUriOf } from "../modules.js";
import { transformFunctions } from "../nested/transform.js";
import { type Place, trim } from "./place.js";
import type { Reading } from "./reading.js";
import type { Scope } from "./scope.js";
import { isJavaAvailable } from "../java/names.js";

// The expressions that are evaluated while a stylesheet is read (section 9.7).

const functions: FunctionSet[] = [
  transformFunctions,
  ...extensionFunctions,
  {
    namespace: FN_NAMESPACE,
    functions: availabilityFunctions(
      (_, name, arity, statics): boolean =>
        isBuiltIn(name, arity) || library.has(name, arity) || isJavaAvailable(name, arity, statics),
    ),
  },
];
const library = new Library([...functions, ...standardFunctions]);

const dynamicContexts = new WeakMap<Reading, DynamicContext>();

/** Evaluates an expression that is written on `element`, whose parent has the scope `outer`. */
export function evaluateStatic(text: string, element: Place, outer: Scope): Sequence {
  const { reading, module, statics, staticValues } = outer;
  reading.needsSaxon();
  const context = {
    namespaces: element.namespaces,
    defaultElementNamespace: trim(element.standard("xpath-default-namespace") ?? statics.defaultElementNamespace),
    baseUri: baseUriOf(element, module),
    defaultCollation: CODEPOINT_COLLATION,
    dialect: STANDARD,
  };
  return element.attempt(() => {
    const variables = new Map<string, Sequence>();
    for (const { name } of variablesIn(parseXPath(text, context))) {
      const value = staticValues.get(name.fingerprint);
      if (value) variables.set(name.lexical, value);
    }
    const evaluate = compileXPath(text, { ...context, functions, variables: [...variables.keys()] });
    return evaluate(undefined, { variables, dynamic: dynamicContextOf(reading) });
  });
}

function variablesIn(expr: Expr): ExprOf<"variable">[] {
  return expr.kind === "variable" ? [expr] : operandsOf(expr).flatMap(variablesIn);
}

function dynamicContextOf(reading: Reading): DynamicContext | undefined {
  if (reading.host && !dynamicContexts.has(reading)) dynamicContexts.set(reading, contextOver(reading.host));
  return dynamicContexts.get(reading);
}
