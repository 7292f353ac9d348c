import { conjunctsOf, lambda } from "../typed/build.js";
import { asArray } from "../typed/convert.js";
import { toPortable } from "../typed/portable.js";
import type { Condition } from "../typed/steps.js";
import { type Term, term, type Variable } from "../typed/tree.js";
import { OPAQUE } from "../typed/types.js";
import { dependsOnlyOn, hasNoEffect, refersTo } from "../typed/uses.js";

// What runtime/indexes.ts needs to know about predicates.

/** Names an index by all that decides its content, so that steps which are alike share one. */
export function signatureOf(facts: unknown, terms: readonly Term[]): string {
  const numbers = new Map<Variable, number>();
  const describe = (part: Term): unknown => {
    if (part.kind === "deferred") return describe(part.lower(part.operands));
    if (part.kind === "constant")
      return toPortable(part.value, (value) => (typeof value === "function" ? value.name : undefined));
    if (part.kind === "variable" && !numbers.has(part.variable)) numbers.set(part.variable, numbers.size);
    return [part.kind, detailOf(part, numbers), part.operands.map(describe)];
  };
  return JSON.stringify([facts, terms.map(describe)], (_, value) => {
    if (typeof value === "bigint" || typeof value === "number") return [typeof value, String(value)];
    return value instanceof Map || value instanceof Set ? [...value] : value;
  });
}

function detailOf(part: Term, numbers: ReadonlyMap<Variable, number>): unknown {
  if (part.kind === "variable") return numbers.get(part.variable);
  if (part.kind === "call") return part.name ?? part.callee.name;
  if (part.kind === "step") return [part.axis, part.test, part.limit];
  return "pieces" in part ? part.pieces : undefined;
}

interface Equation {
  readonly item: Variable;
  readonly key: Term;
  readonly value: Term;
}

/** The sides of each `=` and `eq` that must hold for the condition to, both ways round. */
function equationsOf({ parameters: [item], operands: [test] }: Condition): Equation[] {
  return conjunctsOf(test).flatMap((each) => {
    if (each.kind !== "deferred" || each.compares?.operator !== "eq" || !each.compares.byCodePoints) return [];
    const [left, right] = each.operands;
    return [
      { item, key: left, value: right },
      { item, key: right, value: left },
    ];
  });
}

/** Whether the key is the item's own, and the value is the same for every item. */
function isJoin({ item, key, value }: Equation): boolean {
  return refersTo(key, [item]) && dependsOnlyOn(key, [item]) && !refersTo(value, [item]) && hasNoEffect(value);
}

/** The join, if any, among conditions. `facts` are what else tells one index from another. */
export function findJoin(conditions: readonly Condition[], facts?: unknown): Term | undefined {
  const joins = conditions.flatMap(equationsOf).filter(isJoin);
  // In `[@type = 'person' and @id = $id]`, the second picks out fewer.
  const join = joins.find(({ value }) => value.kind !== "constant") ?? joins.at(0);
  if (!join) return undefined;
  const keys = lambda([join.item], asArray(join.key));
  return term("join", OPAQUE, [keys, lambda([], asArray(join.value))], { signature: signatureOf(facts, [keys]) });
}
