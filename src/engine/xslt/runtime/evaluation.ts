import { LRUCache } from "lru-cache";
import type { CompiledExpression, DeclaredVariable, StaticContext } from "../../xpath/context.js";
import { XPathError } from "../../xpath/error.js";
import { parseXPath } from "../../xpath/syntax/parser.js";
import { EMPTY } from "../../xpath/values/items.js";
import type { Evaluate } from "../extensions/dynamic.js";
import type { Transformation } from "./transformation.js";

/** A call of an extension that evaluates a string, with the variables that are in scope there. */
export interface EvaluationSite {
  readonly statics: StaticContext;
  readonly variables: readonly DeclaredVariable[];
  /** EXSLT gives no nodes for an expression that is not valid. */
  readonly isLenient: boolean;
}

const compiledAt = new WeakMap<EvaluationSite, LRUCache<string, CompiledExpression>>();

export function prepareEvaluation(
  t: Transformation,
  site: EvaluationSite,
  text: string,
  values: readonly unknown[],
): Evaluate {
  // Bounded, since the text may come from a request.
  const known = compiledAt.get(site) ?? new LRUCache({ max: 100 });
  const compiled = known.get(text) ?? compile(t, site, text);
  compiledAt.set(site, known.set(text, compiled));
  return (item, position, size) => compiled(t, values, item, position, size);
}

function compile(
  t: Transformation,
  { statics, variables, isLenient }: EvaluationSite,
  text: string,
): CompiledExpression {
  try {
    return t.executable.compile(parseXPath(text, statics), statics, variables);
  } catch (thrown) {
    if (isLenient && thrown instanceof XPathError) return () => EMPTY;
    throw thrown;
  }
}
