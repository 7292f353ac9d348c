import { qname } from "../../xml/names.js";
import { ERROR_NAMESPACE } from "../../xpath/error.js";
import {
  call,
  conditional,
  constant,
  DYNAMIC,
  declare,
  js,
  lambda,
  newVariable,
  statements,
  use,
} from "../../xpath/typed/build.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, atomic, BOOLEAN, OPAQUE, one, optional, type Type, VOID } from "../../xpath/typed/types.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { InstructionOf } from "../read/instructions.js";
import { attempt, type ErrorVariables } from "../runtime/try.js";
import { observe, reachedFrame } from "./context.js";
import { type Local, OUT, type Scope, withLocal } from "./scope.js";
import { writerOf } from "./strings.js";

// xsl:try and xsl:catch (XSLT 3.0, 8.3).

const ERROR_VARIABLES: Readonly<Record<keyof ErrorVariables, Type>> = {
  code: one(atomic(xs.QName)),
  description: optional(atomic(xs.string)),
  value: ANYTHING,
  module: optional(atomic(xs.string)),
  "line-number": optional(atomic(xs.integer)),
  "column-number": optional(atomic(xs.integer)),
};

export function tryAndCatch({ rollsBack, body, catches }: InstructionOf<"try">, scope: Scope): Term {
  if (!rollsBack) observe(scope, "temporary");
  const [depth, caught] = [newVariable("tries"), newVariable("caught")];
  const writer = writerOf(body, { ...scope, locals: keptOutside(scope.locals, use(depth)) });
  const site = constant({ rollsBack, clauses: catches.map(({ errors }) => errors) });
  const inCatch = Object.entries(ERROR_VARIABLES).reduce<Scope>(
    (outer, [local, type]) =>
      withLocal(outer, qname(local, ERROR_NAMESPACE), js(type)`${use(caught)}.variables[${constant(local)}]`),
    scope,
  );
  const branches = catches.flatMap((clause, index) => [
    js(BOOLEAN)`(${use(caught)}?.clause === ${constant(index)})`,
    scope.checking.body(clause.body, inCatch),
  ]);
  return statements([
    declare(depth, js(OPAQUE)`${DYNAMIC}.tryDepth`),
    declare(caught, call(OPAQUE, attempt, DYNAMIC, OUT, site, writer, lambda([], reachedFrame(scope)))),
    conditional(VOID, ...branches, statements([])),
  ]);
}

/** The same variables, such that the error of one that is computed on first use is not this xsl:try's to catch. */
function keptOutside(local: Local | undefined, depth: Term): Local | undefined {
  if (!local) return undefined;
  const { name, value, outer } = local;
  const mayBeLazy = value.kind === "code";
  return {
    name,
    value: mayBeLazy ? js(value)`${DYNAMIC}.withinTries(${depth}, ${lambda([], value)})` : value,
    outer: keptOutside(outer, depth),
    get isUsed() {
      return local.isUsed;
    },
    set isUsed(isUsed) {
      local.isUsed = isUsed;
    },
  };
}
