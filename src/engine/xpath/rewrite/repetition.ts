import { bind, lambda, newVariable, use } from "../typed/build.js";
import { asExistence } from "../typed/convert.js";
import { mapped } from "../typed/sequences.js";
import type { Condition, Step } from "../typed/steps.js";
import { type Term, type TermOf, type Variable, withOperands } from "../typed/tree.js";
import { isRawText, one } from "../typed/types.js";
import { dependsOnlyOn } from "../typed/uses.js";
import { withCondition } from "./filters.js";

/** `preceding::x/a/@b`, as the step `preceding::x` and what `a/@b` gives for each `node` of it. */
interface Sideways {
  readonly step: Step;
  readonly node: Variable;
  readonly key: Term;
}

function sideways(term: Term): Sideways | undefined {
  const [base, body] = term.operands;
  if (term.kind === "ordered" || term.kind === "reversed") return sideways(base);
  if (term.kind === "step") {
    if (!/^(?:preceding|following)/.test(term.axis) || term.limit !== undefined) return undefined;
    const node = newVariable("c", one(term.item));
    return { step: term, node, key: use(node) };
  }
  if (term.kind !== "map" || term.item.kind !== "node") return undefined;
  const inner = sideways(base);
  return inner && dependsOnlyOn(body, [term.binder.item])
    ? { ...inner, key: mapped(inner.key, term.binder, body) }
    : undefined;
}

/**
 * XSLT 1.0 finds distinct values by `not(@a = preceding::x/@a)`. The comparison becomes
 * `exists(preceding::x[@a = $own])`, which can use an index.
 */
export function repetitionTest(comparison: TermOf<"deferred">): Term | undefined {
  const { compares, operands } = comparison;
  if (!compares?.isGeneral || compares.operator !== "eq") return undefined;
  const onRight = sideways(operands[1]);
  const others = onRight ?? sideways(operands[0]);
  const own = operands[onRight ? 0 : 1];
  // In compatibility mode a boolean is compared with the sequence as a whole, and not with each node.
  if (!others || (own.item.kind !== "node" && !isRawText(own))) return undefined;
  return bind(own, (held) => {
    const condition = lambda([others.node], withOperands(comparison, [others.key, held]));
    return asExistence(withCondition(others.step, condition as Condition));
  });
}
