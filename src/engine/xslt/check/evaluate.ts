import type { QName } from "../../xml/names.js";
import type { Environment } from "../../xpath/check/environment.js";
import { call, constant, DYNAMIC, invoke, list } from "../../xpath/typed/build.js";
import { asArray, asString } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, OPAQUE, typeOfValue } from "../../xpath/typed/types.js";
import { DYNAMIC_NAMESPACE, ITERATIONS } from "../extensions/dynamic.js";
import { type EvaluationSite, prepareEvaluation } from "../runtime/evaluation.js";
import { type ExpressionScope, focusArguments, type Local } from "./scope.js";

// Expressions that are given as strings: EXSLT's dyn: functions, xalan:evaluate and saxon:evaluate.

const EVALUATE_NAMESPACES = [
  DYNAMIC_NAMESPACE,
  "http://xml.apache.org/xalan",
  "http://xml.apache.org/xslt",
  "http://icl.com/saxon",
  "http://saxon.sf.net/",
];

export function isEvaluation({ uri, local }: QName, arity: number | undefined): boolean {
  if (local === "evaluate") return EVALUATE_NAMESPACES.includes(uri) && (arity ?? 1) === 1;
  return uri === DYNAMIC_NAMESPACE && ITERATIONS.has(local) && (arity ?? 2) === 2;
}

export function checkEvaluation(name: QName, args: readonly Term[], env: Environment, scope: ExpressionScope): Term {
  const { statics } = env;
  const locals = localsOf(scope);
  const site: EvaluationSite = {
    statics,
    variables: locals.map((local) => ({ name: local.name, type: typeOfValue(local.value) })),
    isLenient: name.uri === DYNAMIC_NAMESPACE,
  };
  const text = asString(args[args.length - 1], statics.dialect);
  const evaluate = call(
    OPAQUE,
    prepareEvaluation,
    DYNAMIC,
    constant(site),
    text,
    list(locals.map(({ value }) => value)),
  );
  const iteration = ITERATIONS.get(name.local);
  return iteration
    ? call(ANYTHING, iteration, asArray(args[0]), evaluate)
    : invoke(ANYTHING, evaluate, ...focusArguments(env.focus));
}

/** Outermost first. Any of them may be used. */
function localsOf(scope: ExpressionScope): Local[] {
  const locals: Local[] = [];
  for (let local = scope.locals; local; local = local.outer) {
    local.isUsed = true;
    locals.unshift(local);
  }
  return locals;
}
