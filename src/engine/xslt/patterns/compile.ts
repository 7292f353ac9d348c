import { qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { nodeType } from "../../xml/tree.js";
import { nodeOf, one } from "../../xpath/compile/code.js";
import { asArray } from "../../xpath/compile/convert.js";
import type { Environment } from "../../xpath/compile/environment.js";
import { compileExpression } from "../../xpath/compile/expression.js";
import { compilePredicate, type Predicate, predicateTest } from "../../xpath/compile/filters.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import { passesTest } from "../../xpath/runtime/nodes.js";
import { type Expr, type ItemType, operandsOf } from "../../xpath/syntax/tree.js";
import { admits, type Candidates } from "./candidates.js";
import { isAmong, recoverFromMatch } from "./matching.js";
import { type Alternative, expressionsOf, type Pattern, type PatternStep } from "./pattern.js";
import { isAtPosition, isLast, Places } from "./siblings.js";

const CURRENT = qname("current", FN_NAMESPACE);

/** Up to this position, counting back is quicker than remembering. */
const NEAR = 8;

/** Whether the XmlNode in the variable `node` matches. */
export function compilePattern(pattern: Pattern | Alternative, node: Js, env: Environment): Js {
  const tests = ("steps" in pattern ? [pattern] : pattern).map((alternative) => {
    const isCandidate = candidateTest(alternative.candidates, `${node}.tree.type(${node}.index)`, env);
    if (alternative.certain) return isCandidate;
    return `${isCandidate} && ${new Matcher(alternative, node, env, true).compile()}`;
  });
  return `(${tests.join(" || ")})`;
}

/** The same for a rule of a mode or key, where the node is known to be a candidate and all variables are global. */
export function compileRuleTest(alternative: Alternative, node: Js, env: Environment): Js {
  return new Matcher(alternative, node, env, false).compile();
}

function candidateTest(candidates: Candidates, type: Js, { unit }: Environment): Js {
  const { kinds, uri, local } = candidates;
  if (kinds.length === 1 && uri !== undefined && local !== undefined) {
    return `${type} === ${nodeType(kinds[0], qname(local, uri))}`;
  }
  if (uri !== undefined || local !== undefined) return unit.call(admits, unit.constant(candidates), type);
  return `((1 << (${type} & 7)) & ${kinds.reduce((mask, kind) => mask | (1 << kind), 0)}) !== 0`;
}

/** Writes the test of one alternative for one of its candidates. It climbs the tree's rows from the last step. */
class Matcher {
  readonly #alternative: Alternative;
  readonly #node: Js;
  readonly #tree: Js;
  readonly #env: Environment;
  readonly #hasLocalVariables: boolean;

  constructor(alternative: Alternative, node: Js, env: Environment, hasLocalVariables: boolean) {
    const current = one(node, typeOf(alternative));
    this.#alternative = alternative;
    this.#node = node;
    this.#tree = `${node}.tree`;
    this.#env = { ...env, call: (call, inner) => (isCurrent(call) ? current : env.call(call, inner)) };
    this.#hasLocalVariables = hasLocalVariables;
  }

  compile(): Js {
    const { unit } = this.#env;
    const body = `${this.#climb(this.#alternative.steps.length - 1, `${this.#node}.index`)} return false;`;
    if (expressionsOf([this.#alternative]).length === 0) return `(() => { ${body} })()`;
    return `(() => { try { ${body} } catch (error) { return ${unit.call(recoverFromMatch, "error")}; } })()`;
  }

  /** Statements that return true if the steps up to this one match, given that the row is a candidate for it. */
  #climb(index: number, row: Js): Js {
    const { steps } = this.#alternative;
    const step = steps[index];
    const condition = this.#condition(step, step.predicates.length, row);
    if (index === 0) return `if (${condition}) return true;`;

    const tree = this.#tree;
    const above = this.#env.unit.name("row");
    const isCandidate = this.#isCandidate(steps[index - 1], above);
    const rest = this.#climb(index - 1, above);
    const start = `${above} = ${tree}.parent(${row})`;
    if (!step.anyDepth) return `if (${condition}) { const ${start}; if (${above} >= 0 && ${isCandidate}) { ${rest} } }`;
    // What no ancestor of this row matches, no ancestor of a higher one will: there is no going back.
    const loop = `for (let ${start}; ${above} >= 0; ${above} = ${tree}.parent(${above}))`;
    return `if (${condition}) { ${loop} if (${isCandidate}) { ${rest} } return false; }`;
  }

  #isCandidate(step: PatternStep, row: Js): Js {
    return candidateTest(step.candidates, `${this.#tree}.type(${row})`, this.#env);
  }

  /** Whether a candidate passes a step with its first `count` predicates. */
  #condition(step: PatternStep, count: number, row: Js): Js {
    if (count === 0) return this.#withoutPredicates(step, row);
    const predicate = compilePredicate(step.predicates[count - 1], typeOf(step), this.#env, compileExpression);
    if (predicate.positional) return this.#positional(step, count - 1, predicate, row);
    return `${this.#condition(step, count - 1, row)} && ${this.#lambda(predicate)}(${this.#handle(row)})`;
  }

  #withoutPredicates(step: PatternStep, row: Js): Js {
    const { unit } = this.#env;
    if (step.documentTest) return unit.call(passesTest, this.#handle(row), unit.constant(step.documentTest));
    if (step.call === undefined) return "true";
    const env = { ...this.#env, focus: { item: one(this.#handle(row), typeOf(step)), position: "1", size: "1" } };
    return unit.call(isAmong, asArray(compileExpression(step.call, env), env), row);
  }

  /** The same up to the predicate at `index`, which counts the siblings that pass all before it. */
  #positional(step: PatternStep, index: number, predicate: Predicate, row: Js): Js {
    const { unit } = this.#env;
    const { keeps } = predicate;
    const [passes, sibling, place] = ["passes", "row", "place"].map((hint) => unit.name(hint));
    const filter = `(${sibling}) => ${this.#isCandidate(step, sibling)} && ${this.#condition(step, index, sibling)}`;

    let test: Js;
    if (keeps === "last") {
      test = unit.call(isLast, this.#tree, row, passes);
    } else if (keeps !== undefined && keeps <= NEAR) {
      test = unit.call(isAtPosition, this.#tree, row, passes, literal(keeps));
    } else {
      const owner = this.#owner(step.predicates.slice(0, index));
      const found = `${unit.constant(new Places())}.of(${this.#tree}, ${row}, ${passes}, ${owner})`;
      const focus = `${this.#handle(row)}, ${place}.position, ${place}.size`;
      test = `((${place}) => ${this.#lambda(predicate)}(${focus}))(${found})`;
    }
    return `((${passes}) => ${passes}(${row}) && ${test})(${filter})`;
  }

  #lambda(predicate: Predicate): Js {
    return predicate.focus.lambda(predicateTest(predicate, this.#env));
  }

  /** An object during whose life these predicates give the same answer for the same node, if there is one. */
  #owner(predicates: readonly Expr[]): Js {
    if (predicates.length === 0) return this.#tree;
    const varies = (expr: Expr): boolean =>
      isCurrent(expr) || (expr.kind === "variable" && this.#hasLocalVariables) || operandsOf(expr).some(varies);
    return predicates.some(varies) ? "undefined" : this.#env.dynamic;
  }

  #handle(row: Js): Js {
    if (row === `${this.#node}.index`) return this.#node;
    return `(new ${this.#env.unit.constant(XmlNode)}(${this.#tree}, ${row}))`;
  }
}

function typeOf({ candidates }: PatternStep | Alternative): ItemType {
  const { kinds, uri, local } = candidates;
  return nodeOf(kinds.length === 1 ? { nodeKind: kinds[0], uri, local } : {});
}

function isCurrent(expr: Expr): boolean {
  return expr.kind === "call" && expr.args.length === 0 && expr.name.fingerprint === CURRENT.fingerprint;
}
