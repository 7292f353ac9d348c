import { ANYTHING, type Code, ITEM, nodeOf } from "../../xpath/compile/code.js";
import { asArray } from "../../xpath/compile/convert.js";
import type { Focus } from "../../xpath/compile/environment.js";
import type { Js } from "../../xpath/compile/unit.js";
import type { Binding, Parameter } from "../read/instructions.js";
import type { AttributeSet, Template, TemplateRule } from "../read/program.js";
import { writeItems } from "../runtime/construct.js";
import { failure } from "./expressions.js";
import { parameterKey, templateIdentifier } from "./invocations.js";
import { attributeSetIdentifier, useAttributeSets } from "./nodes.js";
import { environmentOf, focusOn, type Generation, placed, type Scope, topScope, traced } from "./scope.js";
import { conformed, declareValue, requirementOf, returning, valueOfBinding } from "./values.js";

/** The focus of whoever calls, who may have none. */
export const CALLERS_FOCUS: Focus = {
  item: { js: "item", item: ITEM, occurs: "optional" },
  position: "position",
  size: "size",
};

const LEADING = "t, out, item, position, size";

export function namedTemplate(template: Template, identifier: Js, generation: Generation): Js {
  const values = template.parameters.map((_, index) => `value${index}`);
  const body = templateBody(template, values, topScope(generation, template.label, CALLERS_FOCUS));
  return `function ${identifier}(${[LEADING, ...values].join(", ")}) ${body}`;
}

/** A RuleFunction. That of a rule which is also called by its name passes the call on. */
export function ruleFunction(rule: TemplateRule, identifier: Js, generation: Generation): Js {
  const { name, label, parameters, match } = rule;
  const values = parameters.map((parameter) => `parameters?.${parameterKey(parameter.name)}`);
  const head = `function ${identifier}(${LEADING}, parameters)`;
  if (name && generation.program.namedTemplates.get(name.fingerprint) === rule) {
    return `${head} { ${templateIdentifier(name)}(${[LEADING, ...values].join(", ")}); }`;
  }
  const kinds = new Set(match.pattern.flatMap(({ candidates }) => candidates.kinds));
  const focus = focusOn("item", nodeOf(kinds.size === 1 ? { nodeKind: [...kinds][0] } : {}), "position", "size");
  return `${head} ${templateBody(rule, values, topScope(generation, label, focus))}`;
}

function templateBody(template: Template, values: readonly Js[], outer: Scope): Js {
  const { parameters, location } = template;
  const supplied = parameters.map(({ name, tunnel }, index) =>
    tunnel ? `t.tunnel?.${parameterKey(name)}` : values[index],
  );
  const statements = withParameters(parameters, supplied, outer, (scope) =>
    placed(location, () => resultOf(template, scope)),
  );
  return traced(outer, location, statements);
}

function resultOf({ as, body, statics, label }: Template, scope: Scope): Js {
  if (!as) return scope.generation.body(body, scope);
  const statements = returning(body, { as, statics, errorCode: "XTTE0505", what: `the result of ${label}` }, scope);
  const items = asArray({ ...as, js: `(() => {\n${statements}\n})()` }, environmentOf(scope, statics));
  return `${scope.unit.call(writeItems, "out", items)};`;
}

/** Declares parameters in front of the statements that `generate` gives. `supplied` are arrays, or undefined. */
export function withParameters(
  parameters: readonly Parameter[],
  supplied: readonly Js[],
  outer: Scope,
  generate: (scope: Scope) => Js,
): Js {
  let scope = outer;
  const declarations = parameters.map((parameter, index) => {
    const value = placed(parameter.location, () => parameterValue(parameter, supplied[index], scope));
    const declaration = declareValue(parameter, value, scope);
    scope = declaration.scope;
    // Its errors are raised whether or not it is used.
    if (scope.locals && (parameter.required || parameter.as)) scope.locals.used = true;
    return declaration;
  });
  const statements = generate(scope);
  return [...declarations.map(({ statement }) => statement()), statements].join("\n");
}

/** XSLT 2.0, 9.2. */
export function parameterValue(parameter: Binding & Pick<Parameter, "required">, supplied: Js, scope: Scope): Code {
  const given = conformed({ ...ANYTHING, js: supplied }, requirementOf(parameter, "XTTE0590"), scope);
  return {
    ...(parameter.as ?? ANYTHING),
    js: `(${supplied} !== undefined ? ${given.js} : ${defaultOf(parameter, scope)})`,
  };
}

function defaultOf(parameter: Binding & Pick<Parameter, "required">, scope: Scope): Js {
  const { name, as, select, body, required, statics } = parameter;
  const missing = `no value is given for the parameter $${name.lexical}`;
  if (required) return failure(scope, "XTDE0700", `${missing}, which is required.`);
  if (!select && body.length === 0 && (as?.occurs === "one" || as?.occurs === "some")) {
    return failure(scope, "XTDE0610", `${missing}, whose type does not allow it to be empty.`);
  }
  const value = valueOfBinding(parameter, scope, "XTTE0600");
  return as ? value.js : asArray(value, environmentOf(scope, statics));
}

/** One function for all the declarations of a name (XSLT 2.0, 10.2). */
export function attributeSet(declarations: readonly AttributeSet[], generation: Generation): Js {
  const [{ name, location }] = declarations;
  const scope = topScope(generation, `attribute-set name="${name.lexical}"`, CALLERS_FOCUS);
  const parts = declarations.flatMap((each) => [
    useAttributeSets(each.attributeSets, scope),
    generation.body(each.body, scope),
  ]);
  return `function ${attributeSetIdentifier(name)}(${LEADING}) ${traced(scope, location, parts.join("\n"))}`;
}
