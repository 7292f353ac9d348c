import { DOCUMENT } from "../../xml/tree.js";
import { ANYTHING, atomic, type Code, NOTHING, nodeOf, one, stored, stringCode } from "../../xpath/compile/code.js";
import { coerce } from "../../xpath/compile/coerce.js";
import { asArray } from "../../xpath/compile/convert.js";
import type { Js } from "../../xpath/compile/unit.js";
import type { Expr, SequenceType } from "../../xpath/syntax/tree.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { Binding, Body, Content, Placed } from "../read/instructions.js";
import { buildDocument, buildSequence, textDocument } from "../runtime/construct.js";
import { codeOf, conditionOf, containsExpr } from "./expressions.js";
import { changing, environmentOf, placed, reach, type Scope, withLocal } from "./scope.js";
import { isText, temporaryWriter, textOf } from "./strings.js";

// The values of variables, parameters and functions (XSLT 2.0, 9.3).

const A_DOCUMENT = nodeOf({ nodeKind: DOCUMENT });

/** The type that a value must have, and the error if it has not. */
export interface Requirement extends Pick<Placed, "statics"> {
  readonly as: SequenceType | undefined;
  readonly errorCode: string;
  readonly what: string;
}

/** The value in the shape of the required type; without one, as an array. */
export function conformed(code: Code, { as, statics, errorCode, what }: Requirement, scope: Scope): Code {
  const env = environmentOf(scope, statics);
  return as ? coerce(code, as, env, errorCode, what) : { ...ANYTHING, js: asArray(code, env) };
}

export function requirementOf({ as, statics, name }: Binding, errorCode: string): Requirement {
  return { as, statics, errorCode, what: `$${name.lexical}` };
}

export function valueOfBinding(binding: Binding, scope: Scope, errorCode = "XTTE0570"): Code {
  const { as, select, body } = binding;
  if (!as) return untypedValue(binding, scope);
  const requirement = requirementOf(binding, errorCode);
  if (select) return conformed(codeOf(select, scope), requirement, scope);
  const statements = changing(scope, { temporary: "true" }, returning(body, requirement, scope));
  return { ...as, js: `(() => {\n${statements}\n})()` };
}

export function untypedValue({ select, body, statics }: Content & Placed, scope: Scope): Code {
  const { unit } = scope;
  if (select) return codeOf(select, scope);
  if (body.length === 0) return stringCode('""');
  const baseUri = unit.constant(statics.baseUri);
  if (isText(body)) return one(unit.call(textDocument, textOf(body, scope), baseUri), A_DOCUMENT);
  return one(unit.call(buildDocument, "t", baseUri, temporaryWriter(body, scope)), A_DOCUMENT);
}

/** The items that a select or a body gives, as they are. */
export function sequenceOf({ select, body }: Content, scope: Scope): Code {
  if (select) return codeOf(select, scope);
  if (body.length === 0) return NOTHING;
  return { ...ANYTHING, js: scope.unit.call(buildSequence, "t", temporaryWriter(body, scope)) };
}

/** A local variable. Ask for its statement after all that may use it has been generated: it is empty if nothing does. */
export interface Declaration {
  readonly scope: Scope;
  readonly statement: () => Js;
}

export function declare(variable: Binding, scope: Scope): Declaration {
  return placed(variable.location, () => {
    const { as, select, body } = variable;
    if (!as && !select && body.length > 0 && isText(body)) return declareText(variable, scope);
    const isLazy = select && scope.generation.program.dialect.lazyVariables && isWorthDelaying(select.expr);
    return (isLazy ? declareLazily : declareValue)(variable, valueOfBinding(variable, scope), scope);
  });
}

/** These may give another answer by the time that a variable is used. */
const CHANGEABLE = ["current-group", "current-grouping-key", "regex-group", "evaluate"];

/** Saxon evaluates a variable where it is used, so stylesheets bind doc($file) before they test for the file. */
function isWorthDelaying(expr: Expr): boolean {
  const isChangeable = containsExpr(expr, (part) => part.kind === "call" && CHANGEABLE.includes(part.name.local));
  return !isChangeable && containsExpr(expr, ({ kind }) => kind === "call" || kind === "cast");
}

function declareLazily(variable: Binding, value: Code, scope: Scope): Declaration {
  const [identifier, compute] = [scope.unit.name("variable"), scope.unit.name("compute")];
  // No value is null, so it stands for one that has not been computed.
  const statement = `let ${identifier} = null;
const ${compute} = () => {
const user = at; ${reach(scope, variable.location)}; ${identifier} = ${value.js}; at = user;
return ${identifier};
};`;
  const use = `(${identifier} === null ? ${compute}() : ${identifier})`;
  return declaration(variable, stored(value, use), statement, scope);
}

export function declareValue(binding: Binding, value: Code, scope: Scope): Declaration {
  const identifier = scope.unit.name("variable");
  return declaration(binding, stored(value, identifier), `const ${identifier} = ${value.js};`, scope);
}

/** A tree of nothing but text is, as a rule, used as a string. So the tree is built only on demand. */
function declareText(variable: Binding, scope: Scope): Declaration {
  const { unit } = scope;
  const [text, document] = [unit.name("text"), unit.name("document")];
  const built = `(${document} ??= ${unit.call(textDocument, text, unit.constant(variable.statics.baseUri))})`;
  const code = { ...one(built, A_DOCUMENT), atomized: () => untypedCode(text), exists: () => "true" };
  return declaration(variable, code, `const ${text} = ${textOf(variable.body, scope)}; let ${document};`, scope);
}

function declaration({ name, location }: Binding, code: Code, statement: Js, outer: Scope): Declaration {
  const scope = withLocal(outer, name, code);
  return { scope, statement: () => (scope.locals.used ? `${reach(scope, location)}; ${statement}` : "") };
}

function untypedCode(text: Js): Code {
  return { ...one(text, atomic(xs.untypedAtomic)), raw: true };
}

/** Statements that return the value of a body. Where it only chooses among expressions, nothing is collected. */
export function returning(body: Body, requirement: Requirement, scope: Scope): Js {
  const [first, ...rest] = body;
  if (first?.kind === "variable") {
    const variable = declare(first, scope);
    const statements = returning(rest, requirement, variable.scope);
    return `${variable.statement()}\n${statements}`;
  }
  const only = body.length === 1 ? first : undefined;
  if (only?.kind === "choose") {
    const branches = only.branches.map(
      (branch) => `if ${conditionOf(branch, scope)} {\n${returning(branch.body, requirement, scope)}\n}\n`,
    );
    return branches.join("") + returning(only.otherwise, requirement, scope);
  }
  const result = (code: Code): Js => `return ${conformed(code, requirement, scope).js};`;
  if (only?.kind === "sequence") {
    return placed(only.location, () => `${reach(scope, only.location)}; ${result(codeOf(only.select, scope))}`);
  }
  if (only && isText(body) && requirement.as?.item.kind === "atomic") return result(untypedCode(textOf(body, scope)));
  if (body.length === 0) return result(NOTHING);
  const writer = `(out) => {\n${scope.generation.body(body, scope)}\n}`;
  return result({ ...ANYTHING, js: scope.unit.call(buildSequence, "t", writer) });
}
