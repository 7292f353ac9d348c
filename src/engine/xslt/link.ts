import { checkExpression } from "../xpath/check/expression.js";
import { compileAlone } from "../xpath/compile.js";
import type { Compiler } from "../xpath/context.js";
import { link } from "../xpath/emit/unit.js";
import { constant, DYNAMIC, js } from "../xpath/typed/build.js";
import { fromPortable } from "../xpath/typed/portable.js";
import { OPAQUE } from "../xpath/typed/types.js";
import { globalAt } from "./check/globals.js";
import { StylesheetNames } from "./check/names.js";
import { type ExpressionScope, environmentOf, type Names, withLocal } from "./check/scope.js";
import { targetNames } from "./check/target-names.js";
import { XSLT_EXPORTS } from "./exports.js";
import { stripperFor } from "./runtime/strip.js";
import type { Executable, Linked } from "./runtime/transformation.js";

/** A stylesheet as plain data. It can be kept on a disk or sent to a thread, and linked by this version of Imago. */
export interface Compiled {
  readonly code: string;
  readonly constants: unknown;
}

export function linkStylesheet({ code, constants }: Compiled): Executable {
  const linked = link<Linked>({ code, constants: fromPortable(constants, XSLT_EXPORTS) as unknown[] });
  const names = namesOf(linked);
  return {
    ...linked,
    strip: stripperFor(linked.program),
    compile: compilerWith(names),
    compileTarget: compilerWith(targetNames(names, linked.program.privates)),
    hasFunction: (name, arity, statics) => names.has(name, arity, statics),
  };
}

function compilerWith(names: Names): Compiler {
  const compiler: Compiler = (expr, statics, variables) =>
    compileAlone(variables, (focus, values) => {
      const scope = variables.reduce<ExpressionScope>(
        (outer, { name }, index) => withLocal(outer, name, values[index]),
        { names, focus, locals: undefined },
      );
      // function-lookup() finds no more than the expression itself can name.
      return checkExpression(expr, { ...environmentOf(scope, statics), compiler: constant(compiler) });
    });
  return compiler;
}

/** For the expressions that are compiled while the stylesheet runs. */
function namesOf({ functions, globals, keyNames }: Linked): StylesheetNames {
  return new StylesheetNames({
    functions,
    keys: keyNames,
    routine: (index) => ({
      reference: js(OPAQUE)`${DYNAMIC}.executable.functionRoutines[${constant(index)}]`,
      makesTailCalls: true,
    }),
    global({ fingerprint }) {
      const slot = globals.findIndex(({ name }) => name.fingerprint === fingerprint);
      return slot < 0 ? undefined : globalAt(slot, globals[slot].type);
    },
  });
}
