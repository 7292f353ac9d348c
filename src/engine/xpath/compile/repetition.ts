import { qname } from "../../xml/names.js";
import type { Expr, ExprOf, StepExpr } from "../syntax/tree.js";
import { booleanCode, type Code, stored } from "./code.js";
import { compileOperand } from "./comparisons.js";
import { asExistence, isRawText } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { dependsOnItemAlone } from "./joins.js";

/** No expression can spell this name. */
const OWN_VALUE = qname("own value");
const ITSELF: Expr = { kind: "context" };

/** Splits `preceding::x/a/@b` into `preceding::x` and `./a/@b`. */
function sidewaysStep(expr: Expr): [step: StepExpr, rest: Expr] | undefined {
  if (expr.kind === "step") return /^(?:preceding|following)/.test(expr.axis) ? [expr, ITSELF] : undefined;
  if (expr.kind !== "path" || expr.right.kind !== "step" || !dependsOnItemAlone(expr.right)) return undefined;
  const split = sidewaysStep(expr.left);
  return split && [split[0], { ...expr, left: split[1] }];
}

/**
 * XSLT 1.0 finds distinct values by `not(@a = preceding::x/@a)`. The comparison is compiled as
 * `exists(preceding::x[@a = $own])`, which can use an index.
 */
export function compileRepetitionTest(
  expr: ExprOf<"general-comparison">,
  env: Environment,
  compile: Compile,
): Code | undefined {
  const [own, others] = sidewaysStep(expr.right) ? [expr.left, expr.right] : [expr.right, expr.left];
  const split = sidewaysStep(others);
  if (expr.operator !== "eq" || !split) return undefined;
  const value = compileOperand(own, env, compile);
  // In compatibility mode a boolean is compared with the sequence as a whole, and not with each node.
  if (value.item.kind !== "node" && !isRawText(value)) return undefined;
  const [step, key] = split;
  const held = stored(value, env.unit.name("own"));
  const equation: Expr = { ...expr, left: key, right: { kind: "variable", name: OWN_VALUE } };
  const found = compile(
    { ...step, predicates: [...step.predicates, equation] },
    { ...env, variable: (name) => (name === OWN_VALUE ? held : env.variable(name)) },
  );
  return booleanCode(`((${held.js}) => ${asExistence(found)})(${value.js})`);
}
