import { qname } from "../../xml/names.js";
import { required } from "../../xpath/check/coerce.js";
import {
  constant,
  DYNAMIC_VARIABLE,
  lambda,
  list,
  newVariable,
  record,
  returning,
  use,
} from "../../xpath/typed/build.js";
import { asArray } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ITEM, NODE, one } from "../../xpath/typed/types.js";
import type { Placed } from "../read/instructions.js";
import type { Accumulator } from "../read/program.js";
import { changing, FRESH_CONTEXT, traced } from "./context.js";
import { termOf } from "./expressions.js";
import { matcherOf } from "./patterns.js";
import { type Checking, focusOn, placed, topScope, withLocal } from "./scope.js";
import { conformed, sequenceOf } from "./values.js";

/** The Accumulator of runtime/accumulators.ts (XSLT 3.0, 18.2). */
export function checkAccumulator(accumulator: Accumulator, checking: Checking): Term {
  const { name, as, initial, rules } = accumulator;
  const node = newVariable("node", one(NODE));
  const value = newVariable("value", { item: as?.item ?? ITEM, occurs: "any" });
  const outer = topScope(checking, `accumulator name="${name.lexical}"`);
  const scope = { ...outer, focus: focusOn(use(node)) };
  const expected = { as, requirement: required(`the accumulator ${name.lexical}`) };
  const giving = ({ location }: Placed, check: () => Term): Term => {
    const result = placed(location, () => asArray(conformed(check(), expected)));
    const body = changing(scope, FRESH_CONTEXT, returning(result));
    return lambda([DYNAMIC_VARIABLE, node, value], traced(scope, location, body));
  };
  return record({
    name: constant(name),
    initial: giving(accumulator, () => termOf(initial, scope)),
    rules: list(
      rules.map((rule) =>
        record({
          phase: constant(rule.phase),
          matcher: lambda(
            [DYNAMIC_VARIABLE],
            placed(rule.location, () => matcherOf(rule.match, outer)),
          ),
          next: giving(rule, () => sequenceOf(rule, withLocal(scope, qname("value"), use(value)))),
        }),
      ),
    ),
  });
}
