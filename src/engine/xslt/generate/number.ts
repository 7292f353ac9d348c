import { asArray, asNodes, asNumber, atomize } from "../../xpath/compile/convert.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { Expr } from "../../xpath/syntax/tree.js";
import { Counter } from "../patterns/numbering.js";
import { expressionsOf } from "../patterns/pattern.js";
import type { InstructionOf } from "../read/instructions.js";
import { integersOf, lenientNumberText, numberedNode, numberText, numberTextOrZero } from "../runtime/numbers.js";
import { containsExpr, converted, currentItem, itemsOf, matcherOf, templateProperties } from "./expressions.js";
import { environmentOf, localNamed, type Scope } from "./scope.js";

/** The text that an xsl:number gives. */
export function numberOf(instruction: InstructionOf<"number">, scope: Scope): Js {
  const { value, statics, format, lang, letterValue, ordinal, groupingSeparator, groupingSize } = instruction;
  const { unit } = scope;
  const templates = { format, lang, letterValue, ordinal, groupingSeparator, groupingSize };
  const attributes = `{ ${templateProperties(templates, scope)} }`;
  if (!value && scope.generation.program.dialect.zeroForNoCount) {
    return unit.call(numberTextOrZero, counted(instruction, scope), attributes, literal(instruction.level));
  }
  if (!value) return unit.call(numberText, counted(instruction, scope), attributes);
  if (statics.dialect.compatible) return unit.call(lenientNumberText, converted(value, scope, asNumber), attributes);
  const values = converted(value, scope, (code, env) => asArray(atomize(code, env), env));
  return unit.call(numberText, unit.call(integersOf, values), attributes);
}

function counted({ select, level, count, from, statics }: InstructionOf<"number">, scope: Scope): Js {
  const { unit } = scope;
  const env = environmentOf(scope, statics);
  const node = select
    ? unit.call(numberedNode, itemsOf(select, scope))
    : asNodes(currentItem(scope, "XTTE0990", "xsl:number"), env, "XTTE0990", "the context item").js;
  const varies = [count, from].some(
    (match) => match && expressionsOf(match.pattern).some((expr) => readsLocal(expr, scope)),
  );
  const counting = [
    count && `count: ${matcherOf(count, scope)}`,
    from && `from: ${matcherOf(from, scope)}`,
    !varies && "owner: t",
  ];
  return `${unit.constant(new Counter(level))}.numbers(${node}, { ${counting.filter(Boolean).join(", ")} })`;
}

function readsLocal(expr: Expr, scope: Scope): boolean {
  return containsExpr(expr, (part) => part.kind === "variable" && localNamed(scope, part.name) !== undefined);
}
