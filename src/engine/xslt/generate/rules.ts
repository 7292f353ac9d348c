import type { QName } from "../../xml/names.js";
import { collationNamed } from "../../xpath/collation.js";
import { NODE } from "../../xpath/compile/code.js";
import type { Js } from "../../xpath/compile/unit.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import type { Expr } from "../../xpath/syntax/tree.js";
import { type KeyOptions, Key as KeyTable } from "../patterns/keys.js";
import { Mode } from "../patterns/mode.js";
import { type Alternative, expressionsOf } from "../patterns/pattern.js";
import type { Match } from "../read/instructions.js";
import type { Key, TemplateRule } from "../read/program.js";
import { containsExpr, keyValues, matchOf } from "./expressions.js";
import { modeIdentifier } from "./invocations.js";
import { environmentOf, focusOn, type Generation, placed, type Scope, topScope, traced } from "./scope.js";
import { ruleFunction } from "./templates.js";
import { sequenceOf } from "./values.js";

// The tables that are looked up by pattern: modes and keys.

/** The function of each template rule, and its entries for the modes. */
export function templateRules(generation: Generation): Js[] {
  return generation.program.rules.map((rule, index) => {
    const { match, precedence, lowestImported } = rule;
    if (rule.modes !== "all") for (const mode of rule.modes) generation.modes.add(mode.fingerprint);
    const scope = topScope(generation, rule.label);
    const entries = match.pattern.map((alternative) => {
      const matching = placed(rule.location, () => matchingProperties(match, alternative, scope));
      const priority = `priority: ${rule.priority ?? alternative.priority}, hasOwnPriority: ${rule.priority !== undefined}`;
      const rank = `precedence: ${precedence}, lowestImported: ${lowestImported}, ${priority}`;
      return `{ template: rule${index}, ${matching}, ${rank} }`;
    });
    return `${ruleFunction(rule, `rule${index}`, generation)}\nconst entries${index} = [${entries.join(",\n")}];`;
  });
}

/** It must follow the rules. */
export function modeTable(fingerprint: number, { program, unit }: Generation): Js {
  const isInMode = ({ modes }: TemplateRule): boolean =>
    modes === "all" || modes.some((mode) => mode.fingerprint === fingerprint);
  const entries = program.rules.flatMap((rule, index) => (isInMode(rule) ? `...entries${index}` : []));
  return `const ${modeIdentifier(fingerprint)} = new ${unit.constant(Mode)}([${entries.join(", ")}]);`;
}

function matchingProperties(match: Match, alternative: Alternative, scope: Scope): Js {
  const test = alternative.certain ? "undefined" : `(node, t) => ${matchOf(match, "node", scope, alternative)}`;
  return `candidates: ${scope.unit.constant(alternative.candidates)}, test: ${test}`;
}

/** The Key for all the declarations of a name. */
export function keyTable(declarations: readonly Key[], generation: Generation): Js {
  const [{ name, collation }] = declarations;
  const { unit } = generation;
  const scope = topScope(generation, `key name="${name.lexical}"`, focusOn("node", NODE));
  const rules = declarations.flatMap((key) => placed(key.location, () => keyRules(key, scope)));
  const options: KeyOptions = {
    name: name.lexical,
    dialect: (declarations.find(({ statics }) => statics.dialect.compatible) ?? declarations[0]).statics.dialect,
    collation: collationNamed(collation)?.compare,
    lasting: declarations.every(
      ({ select, match }) => select && [select.expr, ...expressionsOf(match.pattern)].every(readsOnlyTree),
    ),
  };
  return `new ${unit.constant(KeyTable)}([${rules.join(",\n")}], ${unit.constant(options)})`;
}

function keyRules(key: Key, scope: Scope): Js[] {
  const env = environmentOf(scope, key.statics);
  const use = traced(scope, key.location, `return ${keyValues(sequenceOf(key, scope), env)};`);
  return key.match.pattern.map((each) => `{ ${matchingProperties(key.match, each, scope)}, use: (node, t) => ${use} }`);
}

/** Functions that depend on more than their arguments and the tree. */
const WORLDLY = /^(doc|collection|key$|unparsed-text|current-|implicit-timezone|trace|generate-id)/;

function readsOnlyTree(expr: Expr): boolean {
  const isWorldly = ({ uri, local }: QName): boolean => uri !== FN_NAMESPACE || WORLDLY.test(local);
  return !containsExpr(expr, (part) => part.kind === "variable" || (part.kind === "call" && isWorldly(part.name)));
}
