import { CODEPOINT_COLLATION, FN_NAMESPACE } from "../context.js";
import { type Expr, type ItemType, operandsOf } from "../syntax/tree.js";
import { asArray } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { InnerFocus } from "./focus.js";
import type { Js } from "./unit.js";

// What runtime/indexes.ts needs to know about predicates.

/** These depend on nothing but their arguments and the context item, and have no effect. */
const PLAIN_FUNCTIONS = new Set(
  `boolean concat contains count data empty ends-with exists false local-name lower-case name namespace-uri
  normalize-space not number replace starts-with string string-length substring substring-after substring-before
  tokenize translate true upper-case`.split(/\s+/),
);
/** These have no effect, and are the same throughout a predicate. */
const STEADY_FUNCTIONS = new Set(["current", "current-group", "current-grouping-key", "regex-group"]);

/** A condition `key = value`, where the key is the item's own and the value is the same for every item. */
export interface Join {
  readonly key: Expr;
  /** A function from an item to its keys. */
  readonly keys: Js;
  /** A function that gives the values. */
  readonly values: Js;
}

/** Whether the value is the same in every evaluation with the same context item. */
export function dependsOnItemAlone(expr: Expr): boolean {
  if (expr.kind === "literal") return typeof expr.value !== "object";
  if (expr.kind === "variable" || "type" in expr) return false;
  return (expr.kind !== "call" || calls(expr, PLAIN_FUNCTIONS)) && operandsOf(expr).every(dependsOnItemAlone);
}

/** Whether it makes no difference how often it is evaluated. */
export function hasNoEffect(expr: Expr): boolean {
  const isHarmless = expr.kind !== "call" || calls(expr, PLAIN_FUNCTIONS) || calls(expr, STEADY_FUNCTIONS);
  return isHarmless && operandsOf(expr).every(hasNoEffect);
}

function calls(expr: Expr, names: ReadonlySet<string>): boolean {
  return expr.kind === "call" && expr.name.uri === FN_NAMESPACE && names.has(expr.name.local);
}

/** Names an index by all that decides its content. The expressions among the parts depend on the item alone. */
export function signatureOf({ statics }: Environment, ...parts: unknown[]): string {
  return JSON.stringify([statics.dialect, statics.defaultCollation, parts], (_, value) =>
    typeof value === "bigint" || typeof value === "number" ? [typeof value, String(value)] : value,
  );
}

/** The sides of each `=` and `eq` that must hold for the predicate to, both ways round. */
function equationsOf(expr: Expr): [key: Expr, value: Expr][] {
  if (expr.kind === "and") return [...equationsOf(expr.left), ...equationsOf(expr.right)];
  if (!("operator" in expr) || expr.operator !== "eq") return [];
  return [
    [expr.left, expr.right],
    [expr.right, expr.left],
  ];
}

/** The join, if any, among predicates that do not depend on position. */
export function findJoin(
  predicates: readonly Expr[],
  item: ItemType,
  env: Environment,
  compile: Compile,
): Join | undefined {
  if (env.statics.defaultCollation !== CODEPOINT_COLLATION) return undefined;
  const side = (expr: Expr): { js: Js; usesItem: boolean } => {
    const focus = new InnerFocus(item, env);
    const js = asArray(compile(expr, { ...env, focus }), env);
    return { js: focus.lambda(js), usesItem: focus.usesItem };
  };
  const equations = predicates
    .flatMap(equationsOf)
    .filter(([key, value]) => key.kind !== "literal" && dependsOnItemAlone(key) && hasNoEffect(value))
    // In `[@type = 'person' and @id = $id]`, the second picks out fewer.
    .sort(([, a], [, b]) => Number(a.kind === "literal") - Number(b.kind === "literal"));
  for (const [key, value] of equations) {
    const [keys, values] = [side(key), side(value)];
    if (keys.usesItem && !values.usesItem) return { key, keys: keys.js, values: values.js };
  }
  return undefined;
}
