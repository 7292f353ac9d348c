import type { QName } from "../../xml/names.js";
import type { AtomicType } from "../values/atomic-types.js";
import type { Atomic } from "../values/items.js";
import type { Arithmetic, Comparison } from "../values/operators.js";

// The syntax tree of XPath 2.0. Names are resolved, and abbreviations are spelt out: `//a` is
// path(path(root, descendant-or-self::node()), child::a). Parentheses leave no node of their own.

export type Axis =
  | "child"
  | "descendant"
  | "descendant-or-self"
  | "attribute"
  | "self"
  | "following-sibling"
  | "following"
  | "namespace"
  | "parent"
  | "ancestor"
  | "ancestor-or-self"
  | "preceding-sibling"
  | "preceding";

/** What is left out matches anything. A name test has the principal node kind of its axis. */
export interface NodeTest {
  /** One of the kinds of xml/tree.ts. */
  readonly nodeKind?: number;
  readonly uri?: string;
  readonly local?: string;
  /** In place of `uri`, under `namesAsWritten`. */
  readonly prefix?: string;
  /** The test names a type, as in `element(a, xs:untyped)`: whether nodes that were not validated have that type. */
  readonly typeFits?: boolean;
  /** For `document-node(element(…))`. */
  readonly element?: NodeTest;
}

export type ItemType =
  | { readonly kind: "item" }
  | { readonly kind: "node"; readonly test: NodeTest }
  | { readonly kind: "atomic"; readonly type: AtomicType };

/** `empty-sequence()`, no indicator, `?`, `*` and `+`. */
export type Occurrence = "none" | "one" | "optional" | "any" | "some";

export interface SequenceType {
  readonly item: ItemType;
  readonly occurs: Occurrence;
}

interface Binary {
  readonly left: Expr;
  readonly right: Expr;
}

export interface StepExpr {
  readonly kind: "step";
  readonly axis: Axis;
  readonly test: NodeTest;
  readonly predicates: readonly Expr[];
}

export type Expr =
  | { readonly kind: "literal"; readonly value: Atomic }
  | { readonly kind: "variable"; readonly name: QName }
  | { readonly kind: "context" }
  | { readonly kind: "root" }
  | { readonly kind: "sequence"; readonly items: readonly Expr[] }
  | { readonly kind: "call"; readonly name: QName; readonly args: readonly Expr[] }
  | StepExpr
  | { readonly kind: "filter"; readonly base: Expr; readonly predicate: Expr }
  | ({ readonly kind: "path" } & Binary)
  | ({ readonly kind: "union" | "intersect" | "except" } & Binary)
  | ({ readonly kind: "or" | "and" } & Binary)
  | ({ readonly kind: "range" } & Binary)
  | ({ readonly kind: "general-comparison" | "value-comparison"; readonly operator: Comparison } & Binary)
  | ({ readonly kind: "node-comparison"; readonly operator: "is" | "<<" | ">>" } & Binary)
  | ({ readonly kind: "arithmetic"; readonly operator: Arithmetic } & Binary)
  | { readonly kind: "unary"; readonly negative: boolean; readonly operand: Expr }
  | { readonly kind: "instance-of" | "treat"; readonly operand: Expr; readonly type: SequenceType }
  | {
      readonly kind: "cast" | "castable";
      readonly operand: Expr;
      readonly type: AtomicType;
      readonly optional: boolean;
    }
  | { readonly kind: "if"; readonly condition: Expr; readonly whenTrue: Expr; readonly whenFalse: Expr }
  /** Several bindings nest. */
  | { readonly kind: "for" | "some" | "every"; readonly name: QName; readonly sequence: Expr; readonly body: Expr };

export type ExprOf<Kind extends Expr["kind"]> = Expr & { readonly kind: Kind };

export function operandsOf(expr: Expr): readonly Expr[] {
  if ("left" in expr) return [expr.left, expr.right];
  if ("operand" in expr) return [expr.operand];
  if ("body" in expr) return [expr.sequence, expr.body];
  if (expr.kind === "sequence") return expr.items;
  if (expr.kind === "call") return expr.args;
  if (expr.kind === "step") return expr.predicates;
  if (expr.kind === "filter") return [expr.base, expr.predicate];
  return expr.kind === "if" ? [expr.condition, expr.whenTrue, expr.whenFalse] : [];
}
