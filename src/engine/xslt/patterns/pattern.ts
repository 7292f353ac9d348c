import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE } from "../../xml/tree.js";
import type { StaticContext } from "../../xpath/context.js";
import { XPathError } from "../../xpath/error.js";
import { Tokens } from "../../xpath/syntax/tokens.js";
import type { Expr, ExprOf, NodeTest, StepExpr } from "../../xpath/syntax/tree.js";
import { type Candidates, CHILD_KINDS, NODE_KINDS, NOT_A_NODE, united } from "./candidates.js";
import { selectionOf } from "./selection.js";
import { DESCENDANTS, isLookup, PatternParser, unfiltered } from "./syntax.js";

/** The alternatives between `|`. */
export type Pattern = readonly Alternative[];

export interface Alternative {
  /** From left to right. There is at least one. */
  readonly steps: readonly PatternStep[];
  /** The default priority (XSLT 3.0, 6.5). */
  readonly priority: number;
  readonly candidates: Candidates;
  /** Every candidate matches, so that a rule needs no test. */
  readonly certain: boolean;
}

/** What is asked of a candidate beside the predicates. An expression has the candidate as its context item. */
export type Condition =
  /** What the candidates leave open of `document-node(element(…))`. */
  | { readonly kind: "document"; readonly test: NodeTest }
  /** It is among what this call of id() or key() finds. */
  | { readonly kind: "lookup"; readonly expr: Expr }
  /** It is among what the expression selects, which is the same for all nodes of a tree. */
  | { readonly kind: "selection"; readonly expr: Expr }
  /** The expression, which is `.` with predicates, keeps it. */
  | { readonly kind: "filter"; readonly expr: Expr }
  /** Both steps select among the same siblings. */
  | { readonly kind: "union" | "intersect" | "except"; readonly left: PatternStep; readonly right: PatternStep };

export interface PatternStep {
  readonly candidates: Candidates;
  readonly condition?: Condition;
  /** A position is that among the siblings which pass all before it. */
  readonly predicates: readonly Expr[];
  /** It follows `//`. */
  readonly anyDepth: boolean;
}

/** `onNew` is called for a pattern that needs XSLT 3.0. */
export function parsePattern(text: string, statics: StaticContext, onNew?: () => void): Pattern {
  try {
    const parser = new PatternParser(new Tokens(text, statics));
    const expr = parser.whole();
    if (parser.isNew) onNew?.();
    return alternativesOf(expr);
  } catch (error) {
    throw error instanceof XPathError && error.code === "XPST0003" ? new XPathError("XTSE0340", error.message) : error;
  }
}

/** The expressions within a pattern, for finding out what it reads. */
export function expressionsOf(pattern: Pattern): Expr[] {
  return pattern.flatMap(({ steps }) => steps.flatMap(expressionsIn));
}

export function expressionsIn({ condition, predicates }: PatternStep): readonly Expr[] {
  if (!condition || condition.kind === "document") return predicates;
  const own = "expr" in condition ? [condition.expr] : [condition.left, condition.right].flatMap(expressionsIn);
  return [...own, ...predicates];
}

function alternativesOf(expr: Expr): Alternative[] {
  if (expr.kind === "union") return [expr.left, expr.right].flatMap(alternativesOf);
  const steps = stepsOf(expr);
  const { candidates, condition, predicates } = steps[steps.length - 1];
  const certain = steps.length === 1 && predicates.length === 0 && !condition;
  return [{ steps, priority: priorityOf(expr), candidates, certain }];
}

/** Steps are tested by climbing from the node. What does not allow that becomes a first step that selects. */
function stepsOf(expr: Expr): PatternStep[] {
  if (expr.kind !== "path") return [firstStep(expr)];
  const { left, right } = expr;
  const skips = left.kind === "path" && left.right === DESCENDANTS;
  const descends = right.kind === "step" && right.axis === "descendant" && right.predicates.length === 0;
  const last = siblingStep(descends ? { ...right, axis: "child" } : right);
  return last ? [...stepsOf(skips ? left.left : left), { ...last, anyDepth: skips || descends }] : [firstStep(expr)];
}

function firstStep(expr: Expr): PatternStep {
  const candidates = candidatesOf(expr);
  if (unfiltered(expr).kind === "context") {
    return stepOf(
      { kinds: [...NODE_KINDS, NOT_A_NODE] },
      expr.kind === "filter" ? { kind: "filter", expr } : undefined,
    );
  }
  if (expr.kind === "root") return stepOf(candidates);
  if (isLookup(expr)) return stepOf(candidates, { kind: "lookup", expr });
  if (expr.kind === "step" && isDocumentStep(expr)) return axisStep(expr);
  if (expr.kind === "step" && expr.axis === "namespace" && expr.predicates.length === 0) return axisStep(expr);
  return siblingStep(expr) ?? stepOf(candidates, { kind: "selection", expr: selectionOf(expr) });
}

function isDocumentStep({ axis, test }: StepExpr): boolean {
  return axis === "self" && test.nodeKind === DOCUMENT;
}

/** For an expression that selects only children, or only attributes, or both with no predicate over them. */
function siblingStep(expr: Expr): PatternStep | undefined {
  if (expr.kind === "step") return expr.axis === "child" || expr.axis === "attribute" ? axisStep(expr) : undefined;
  if (expr.kind === "filter") {
    const base = siblingStep(expr.base);
    const kinds = base?.candidates.kinds ?? [];
    const isMixed = kinds.includes(ATTRIBUTE) && kinds.length > 1;
    return base && !isMixed ? { ...base, predicates: [...base.predicates, expr.predicate] } : undefined;
  }
  if (!isSetOperation(expr)) return undefined;
  const [left, right] = [expr.left, expr.right].map(siblingStep);
  return left && right && stepOf(candidatesOf(expr), { kind: expr.kind, left, right });
}

function isSetOperation(expr: Expr): expr is ExprOf<"union" | "intersect" | "except"> {
  return expr.kind === "union" || expr.kind === "intersect" || expr.kind === "except";
}

function axisStep(step: StepExpr): PatternStep {
  const { test, predicates } = step;
  return { ...stepOf(candidatesOf(step), test.element && { kind: "document", test }), predicates };
}

function stepOf(candidates: Candidates, condition?: Condition): PatternStep {
  return { candidates, condition, predicates: [], anyDepth: false };
}

function candidatesOf(expr: Expr): Candidates {
  if (expr.kind === "root") return { kinds: [DOCUMENT] };
  if (expr.kind === "step") return { kinds: kindsOf(expr), uri: expr.test.uri, local: expr.test.local };
  if (expr.kind === "filter") return candidatesOf(expr.base);
  if (expr.kind === "path") return candidatesOf(expr.right);
  if (expr.kind === "union") return united(candidatesOf(expr.left), candidatesOf(expr.right));
  if (isSetOperation(expr)) return candidatesOf(expr.left);
  if (expr.kind !== "call") return { kinds: NODE_KINDS };
  return { kinds: expr.name.local.endsWith("id") ? [ELEMENT] : [DOCUMENT, ATTRIBUTE, ...CHILD_KINDS] };
}

function kindsOf({ axis, test }: StepExpr): readonly number[] {
  if (test.typeFits === false) return [];
  return kindsOn(axis).filter((kind) => kind === (test.nodeKind ?? kind));
}

function kindsOn(axis: StepExpr["axis"]): readonly number[] {
  if (axis === "attribute") return [ATTRIBUTE];
  if (axis === "namespace") return [NAMESPACE];
  return axis === "child" || axis === "descendant" ? CHILD_KINDS : NODE_KINDS;
}

function priorityOf(expr: Expr): number {
  if (unfiltered(expr).kind === "context") return expr.kind === "context" ? -1 : 1;
  if (expr.kind === "intersect" || expr.kind === "except") return priorityOf(expr.left);
  if (expr.kind === "root") return -0.5;
  return expr.kind === "step" && expr.predicates.length === 0 ? priorityOfTest(expr.test) : 0.5;
}

function priorityOfTest(test: NodeTest): number {
  if (test.element) return priorityOfTest(test.element);
  const isNamed = test.local !== undefined && test.uri !== undefined;
  if (test.typeFits !== undefined) return isNamed ? 0.25 : 0;
  if (isNamed) return 0;
  return test.local === undefined && test.uri === undefined ? -0.5 : -0.25;
}
