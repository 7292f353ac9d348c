import {
  assign,
  declare,
  FALSE,
  mutableVariable,
  NOTHING,
  newVariable,
  not,
  statement,
  statements,
  TRUE,
  use,
  when,
} from "../../xpath/typed/build.js";
import { asArray } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, BOOLEAN } from "../../xpath/typed/types.js";
import type { InstructionOf } from "../read/instructions.js";
import { changing, reach } from "./context.js";
import { termOf } from "./expressions.js";
import { entriesOf, loop } from "./loops.js";
import { type Iteration, placed, type Scope, withLocal } from "./scope.js";
import { conformed, expectedOf, valueOfBinding } from "./values.js";

// xsl:iterate (XSLT 3.0, 7.2). Nothing follows an xsl:next-iteration or xsl:break in its turn, so neither has to jump.

export function iterate(instruction: InstructionOf<"iterate">, outer: Scope): Term {
  const { select, parameters, completion, body, location } = instruction;
  const iteration: Iteration = {
    carried: parameters.map((parameter) => ({ parameter, next: mutableVariable("next", parameter.as ?? ANYTHING) })),
    isBroken: mutableVariable("broken", BOOLEAN),
  };
  const isBroken = use(iteration.isBroken);
  const starts = iteration.carried.map(({ parameter, next }, index) =>
    withValues(iteration.carried.slice(0, index), outer, (scope) => {
      const value = placed(parameter.location, () => valueOfBinding(parameter, scope, "XTTE0600"));
      return statements([reach(scope, parameter.location), declare(next, parameter.as ? value : asArray(value))]);
    }),
  );
  const turns = loop(entriesOf(termOf(select, outer)), { ...outer, iteration }, (inner) =>
    statements([
      withValues(iteration.carried, inner, (scope) => scope.checking.body(body, scope)),
      statement`if (${isBroken}) break;`,
    ]),
  );
  const end = withValues(iteration.carried, { ...outer, focus: undefined }, (scope) =>
    scope.checking.body(completion, scope),
  );
  return statements([
    ...starts,
    reach(outer, location),
    declare(iteration.isBroken, FALSE),
    changing(outer, { rule: NOTHING }, statements([turns, when(not(isBroken), end)])),
  ]);
}

/** Copies the present values, which a lazy variable or an inline function must keep when the loop goes on. */
function withValues(carried: Iteration["carried"], outer: Scope, check: (scope: Scope) => Term): Term {
  let scope = outer;
  const copies = carried.map(({ parameter, next }) => {
    const copy = newVariable("variable", next.type);
    scope = withLocal(scope, parameter.name, use(copy));
    return declare(copy, use(next));
  });
  return statements([...copies, check(scope)]);
}

export function nextIteration({ parameters }: InstructionOf<"next-iteration">, scope: Scope): Term {
  const changes = iterationOf(scope).carried.flatMap(({ parameter, next }) => {
    const given = parameters.find(({ name }) => name.fingerprint === parameter.name.fingerprint);
    if (!given) return [];
    const value = placed(given.location, () =>
      conformed(valueOfBinding(given, scope, "XTTE0590"), expectedOf(parameter, "XTTE0590")),
    );
    return { next, value, held: newVariable("value", next.type), location: given.location };
  });
  // All are computed before any is set, since an xsl:catch may carry on with the old ones.
  return statements([
    ...changes.flatMap(({ held, value, location }) => [reach(scope, location), declare(held, value)]),
    ...changes.map(({ next, held }) => assign(next, use(held))),
  ]);
}

export function breakIteration({ body }: InstructionOf<"break">, scope: Scope): Term {
  return statements([scope.checking.body(body, scope), assign(iterationOf(scope).isBroken, TRUE)]);
}

function iterationOf({ iteration }: Scope): Iteration {
  if (!iteration) throw new Error("The reader let an instruction stand outside its xsl:iterate.");
  return iteration;
}
