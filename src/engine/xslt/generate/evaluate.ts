import { LRUCache } from "lru-cache";
import type { QName } from "../../xml/names.js";
import { ANYTHING, type Code, stored } from "../../xpath/compile/code.js";
import { asArray, asString } from "../../xpath/compile/convert.js";
import type { Environment } from "../../xpath/compile/environment.js";
import { compileExpression } from "../../xpath/compile/expression.js";
import { Unit } from "../../xpath/compile/unit.js";
import type { StaticContext } from "../../xpath/context.js";
import { XPathError } from "../../xpath/error.js";
import { parseXPath } from "../../xpath/syntax/parser.js";
import type { ExprOf } from "../../xpath/syntax/tree.js";
import { EMPTY, type Item, type Sequence } from "../../xpath/values/items.js";
import { DYNAMIC_NAMESPACE, type Evaluate, ITERATIONS } from "../extensions/dynamic.js";
import type { Transformation } from "../runtime/transformation.js";
import { itemsOf } from "./expressions.js";
import { focusArguments, type Local, type Scope, withLocal } from "./scope.js";
import { CALLERS_FOCUS } from "./templates.js";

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

export function compileEvaluation({ name, args }: ExprOf<"call">, env: Environment, scope: Scope): Code {
  const { unit } = env;
  const locals = localsOf(scope);
  const values = args.map((arg) => compileExpression(arg, env));
  const site = new CallSite(scope, locals, env.statics, name.uri === DYNAMIC_NAMESPACE);
  const text = asString(values[values.length - 1], env);
  const evaluate = `${unit.constant(site)}.prepare(t, ${text}, [${locals.map(({ code }) => code.js).join(", ")}])`;
  const iteration = ITERATIONS.get(name.local);
  if (!iteration) return { ...ANYTHING, js: `${evaluate}(${focusArguments(env.focus)})` };
  return { ...ANYTHING, js: unit.call(iteration, asArray(values[0], env), evaluate) };
}

/** Outermost first. Any of them may be used. */
function localsOf(scope: Scope): Local[] {
  const locals: Local[] = [];
  for (let local = scope.locals; local; local = local.outer) {
    local.used = true;
    locals.unshift(local);
  }
  return locals;
}

type Compiled = (
  t: Transformation,
  locals: readonly unknown[],
  item: Item | undefined,
  position: number,
  size: number,
) => Sequence;

/** Compiles the expressions that one call is given, with the variables that are in scope there. */
class CallSite {
  readonly #scope: Scope;
  readonly #statics: StaticContext;
  /** EXSLT gives no nodes for an expression that is not valid. */
  readonly #isLenient: boolean;
  /** Bounded, since the text may come from a request. */
  readonly #compiled = new LRUCache<string, Compiled>({ max: 100 });

  constructor(scope: Scope, locals: readonly Local[], statics: StaticContext, isLenient: boolean) {
    this.#scope = locals.reduce<Scope>(
      (inner, { name, code }, index) => withLocal(inner, name, stored(code, `locals[${index}]`)),
      { ...scope, focus: CALLERS_FOCUS, locals: undefined },
    );
    this.#statics = statics;
    this.#isLenient = isLenient;
  }

  prepare(t: Transformation, text: string, locals: readonly unknown[]): Evaluate {
    const compiled = this.#compiled.get(text) ?? this.#compile(text);
    this.#compiled.set(text, compiled);
    return (item, position, size) => compiled(t, locals, item, position, size);
  }

  #compile(text: string): Compiled {
    const [unit, statics] = [new Unit(), this.#statics];
    try {
      const js = itemsOf({ expr: parseXPath(text, statics), statics }, { ...this.#scope, unit });
      return unit.link(`return (t, locals, item, position, size) => ${js};`);
    } catch (thrown) {
      if (this.#isLenient && thrown instanceof XPathError) return () => EMPTY;
      throw thrown;
    }
  }
}
