import { ANYTHING, type Code } from "../../xpath/compile/code.js";
import type { Environment } from "../../xpath/compile/environment.js";
import type { Js } from "../../xpath/compile/unit.js";
import type { StylesheetFunction } from "../read/program.js";
import { buildSequence } from "../runtime/construct.js";
import {
  changing,
  declared,
  FRESH_CONTEXT,
  focusArguments,
  type Generation,
  placed,
  type Scope,
  topScope,
  traced,
  withLocal,
} from "./scope.js";
import { temporaryWriter } from "./strings.js";
import { CALLERS_FOCUS, withParameters } from "./templates.js";
import { conformed, returning } from "./values.js";

// xsl:function (XSLT 2.0, 10.3) and EXSLT's func:function. Arguments and results have the shapes of their types.

export function functionIdentifier({ name, parameters }: StylesheetFunction): Js {
  return `function${name.fingerprint}_${parameters.length}`;
}

export function takes({ parameters, isExslt }: StylesheetFunction, arity: number): boolean {
  return isExslt ? arity <= parameters.length : arity === parameters.length;
}

export function defineFunction(definition: StylesheetFunction, generation: Generation): Js {
  const { name, parameters, location, isExslt } = definition;
  const values = parameters.map((_, index) => `value${index}`);
  const scope = topScope(generation, `function name="${name.lexical}"`, isExslt ? CALLERS_FOCUS : undefined);
  const statements = placed(location, () => (isExslt ? exsltBody : xsltBody)(definition, values, scope));
  const leading = isExslt ? `t, ${focusArguments(CALLERS_FOCUS)}` : "t";
  const head = `function ${functionIdentifier(definition)}(${[leading, ...values].join(", ")})`;
  return `${head} ${traced(scope, location, statements)}`;
}

function xsltBody(
  { name, parameters, as, body, statics }: StylesheetFunction,
  values: readonly Js[],
  outer: Scope,
): Js {
  const scope = parameters.reduce(
    (inner, parameter, index) => withLocal(inner, parameter.name, { ...(parameter.as ?? ANYTHING), js: values[index] }),
    outer,
  );
  const requirement = { as, statics, errorCode: "XTTE0780", what: `the result of ${name.lexical}()` };
  return changing(scope, FRESH_CONTEXT, returning(body, requirement, scope));
}

/** func:result sets `result`. Whatever else the body writes is dropped. */
function exsltBody({ parameters, body }: StylesheetFunction, values: readonly Js[], outer: Scope): Js {
  return withParameters(parameters, values, outer, (scope) => {
    const run = scope.unit.call(buildSequence, "t", temporaryWriter(body, scope));
    return `let result = [""];\n${run};\nreturn result;`;
  });
}

export function callFunction(
  definition: StylesheetFunction,
  args: readonly Code[],
  env: Environment,
  scope: Scope,
): Code {
  const { name, parameters, isExslt } = definition;
  const values = args.map((code, index) => {
    const what = `argument ${index + 1} of ${name.lexical}()`;
    const as = isExslt ? undefined : parameters[index].as;
    return conformed(code, { as, statics: env.statics, errorCode: "XTTE0790", what }, scope).js;
  });
  const leading = isExslt ? `t, ${focusArguments(env.focus)}` : "t";
  const js = `${declared(scope, functionIdentifier(definition))}(${[leading, ...values].join(", ")})`;
  return { ...(definition.as ?? ANYTHING), js };
}
