import { TEXT } from "../../xml/tree.js";
import { type Code, holds, ITEM, isArray, NODE, one } from "../../xpath/compile/code.js";
import { asArray, asBoolean, asJoined, asString, atomize, boxed } from "../../xpath/compile/convert.js";
import type { Environment } from "../../xpath/compile/environment.js";
import { compileExpression } from "../../xpath/compile/expression.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import { fail } from "../../xpath/error.js";
import { type Expr, operandsOf } from "../../xpath/syntax/tree.js";
import { xs } from "../../xpath/values/atomic-types.js";
import { compilePattern, compileRuleTest } from "../patterns/compile.js";
import type { Alternative } from "../patterns/pattern.js";
import type { Branch, Expression, Match, ValueTemplate } from "../read/instructions.js";
import { simpleContent } from "../runtime/simple-output.js";
import { environmentOf, focusOn, placed, reach, type Scope } from "./scope.js";

export function codeOf(expression: Expression, scope: Scope): Code {
  return converted(expression, scope, (code) => code);
}

export function converted<Result>(
  { expr, statics }: Expression,
  scope: Scope,
  convert: (code: Code, env: Environment) => Result,
): Result {
  const env = environmentOf(scope, statics);
  return convert(compileExpression(expr, env), env);
}

export function itemsOf(expression: Expression, scope: Scope): Js {
  return converted(expression, scope, asArray);
}

export function containsExpr(expr: Expr, isWanted: (part: Expr) => boolean): boolean {
  return isWanted(expr) || operandsOf(expr).some((operand) => containsExpr(operand, isWanted));
}

export function conditionOf({ test, location }: Branch, scope: Scope): Js {
  return `(${reach(scope, location)}, ${placed(location, () => converted(test, scope, asBoolean))})`;
}

/** XSLT 2.0, 5.7.2: no separator goes between adjacent text nodes. */
export function joinedText(code: Code, separator: Js, env: Environment): Js {
  return mayJoinTextNodes(code)
    ? env.unit.call(simpleContent, asArray(code, env), separator)
    : asJoined(code, separator, env);
}

function mayJoinTextNodes(code: Code): boolean {
  const { item } = code;
  if (!isArray(code) || item.kind === "atomic") return false;
  return item.kind !== "node" || (item.test.nodeKind ?? TEXT) === TEXT;
}

/** The string that an attribute value template gives (XSLT 2.0, 5.6.1). */
export function templateText(template: ValueTemplate | undefined, scope: Scope): Js {
  if (template === undefined) return "undefined";
  const textOf = (code: Code, env: Environment): Js =>
    !env.statics.dialect.compatible ? joinedText(code, '" "', env) : asString(code, env);
  return concatenation(
    template.map((part) => (typeof part === "string" ? literal(part) : converted(part, scope, textOf))),
  );
}

/** The text of a template that has no expression. */
export function fixedText(template: ValueTemplate): string | undefined {
  return template.every((part) => typeof part === "string") ? template.join("") : undefined;
}

/** Properties of an object literal, for those of the templates that are given. */
export function templateProperties(templates: Record<string, ValueTemplate | undefined>, scope: Scope): Js {
  const given = Object.entries(templates).filter(([, template]) => template !== undefined);
  return given.map(([name, template]) => `${name}: ${templateText(template, scope)}`).join(", ");
}

export function concatenation(strings: readonly Js[]): Js {
  return strings.length <= 1 ? (strings[0] ?? '""') : `(${strings.join(" + ")})`;
}

/** Whether `node` matches. In a pattern, current() is that node. */
export function matchOf({ pattern, statics }: Match, node: Js, scope: Scope, alternative?: Alternative): Js {
  const env = environmentOf({ ...scope, focus: focusOn(node, NODE), isPattern: true }, statics);
  return alternative ? compileRuleTest(alternative, node, env) : compilePattern(pattern, node, env);
}

/** A function that tells whether a node matches. */
export function matcherOf(match: Match, scope: Scope): Js {
  const node = scope.unit.name("node");
  return `(${node}) => ${matchOf(match, node, scope)}`;
}

/** The context item of an instruction, for one that has an error of its own where there is none. */
export function currentItem(scope: Scope, errorCode: string, user: string): Code {
  const item = scope.focus?.item;
  if (item?.occurs === "one") return item;
  const absent = failure(scope, errorCode, `${user} is used where there is no context item.`);
  return item ? one(`(${item.js} ?? ${absent})`, item.item) : one(absent, ITEM);
}

export function failure({ unit }: Scope, code: string, message: string): Js {
  return unit.call(fail, literal(code), literal(message));
}

/** The KeyValues of a value. Untyped text stays a plain string. */
export function keyValues(code: Code, env: Environment): Js {
  const values = atomize(code, env);
  return holds(values, xs.untypedAtomic) ? values.js : boxed(values, env).js;
}
