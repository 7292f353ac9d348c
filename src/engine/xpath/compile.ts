import type { Focus } from "./check/environment.js";
import type { CompiledExpression, DeclaredVariable } from "./context.js";
import { emit } from "./emit/emitter.js";
import { link } from "./emit/unit.js";
import { rewrite } from "./rewrite/index.js";
import {
  constant,
  DYNAMIC_VARIABLE,
  declare,
  lambda,
  js,
  newVariable,
  returning,
  statements,
  use,
} from "./typed/build.js";
import { asArray } from "./typed/convert.js";
import type { Term } from "./typed/tree.js";
import { INT, ITEM, optional } from "./typed/types.js";

/** Takes an expression by itself through all the passes. `check` gets a term for each of the variables. */
export function compileAlone(
  variables: readonly DeclaredVariable[],
  check: (focus: Focus, references: readonly Term[]) => Term,
): CompiledExpression {
  const values = newVariable("values");
  const focus = [newVariable("item", optional(ITEM)), newVariable("position", INT), newVariable("size", INT)];
  const [item, position, size] = focus.map(use);
  const locals = variables.map(({ type }) => newVariable("variable", type));
  const result = asArray(check({ item, position, size }, locals.map(use)));
  const declarations = locals.map((each, index) => declare(each, js(each.type)`${use(values)}[${constant(index)}]`));
  const body = statements([...declarations, returning(result)]);
  return link(emit(rewrite([returning(lambda([DYNAMIC_VARIABLE, values, ...focus], body))])));
}
