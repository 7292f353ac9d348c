import type { QName } from "../../xml/names.js";
import type { AtomicType } from "../values/atomic-types.js";
import type { Atomic } from "../values/items.js";
import type { Arithmetic, Comparison } from "../values/operators.js";
import type { FunctionSignature, NodeTest, SequenceType } from "../values/sequence-types.js";

export * from "../values/sequence-types.js";

// The syntax tree of XPath 3.1. Names are resolved, and abbreviations are spelt out: `//a` is
// path(path(root, descendant-or-self::node()), child::a). Parentheses leave no node of their own.
// `a || b` is concat(a, b), `a => f(b)` is f(a, b), and `?a` is `.?a`.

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
  | ({ readonly kind: "simple-map" } & Binary)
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
  | { readonly kind: "for" | "some" | "every"; readonly name: QName; readonly sequence: Expr; readonly body: Expr }
  | { readonly kind: "let"; readonly name: QName; readonly sequence: Expr; readonly body: Expr }
  /** To xs:NMTOKENS, xs:IDREFS or xs:ENTITIES. The type is that of the list's items. */
  | {
      readonly kind: "list-cast" | "list-castable";
      readonly operand: Expr;
      readonly type: AtomicType;
      readonly optional: boolean;
    }
  | { readonly kind: "map"; readonly entries: readonly (readonly [key: Expr, value: Expr])[] }
  | { readonly kind: "square-array"; readonly members: readonly Expr[] }
  | { readonly kind: "curly-array"; readonly operand: Expr }
  /** `?*` has no key. */
  | { readonly kind: "lookup"; readonly base: Expr; readonly key: Expr | undefined }
  | { readonly kind: "function-reference"; readonly name: QName; readonly arity: number }
  | {
      readonly kind: "inline-function";
      readonly parameters: readonly QName[];
      readonly signature: FunctionSignature;
      readonly body: Expr;
    }
  | { readonly kind: "dynamic-call"; readonly base: Expr; readonly args: readonly Expr[] }
  /** A placeholder is undefined. The base of `f(?, 1)` is `f#2`. */
  | { readonly kind: "partial-call"; readonly base: Expr; readonly args: readonly (Expr | undefined)[] };

export type ExprOf<Kind extends Expr["kind"]> = Expr & { readonly kind: Kind };

export function operandsOf(expr: Expr): readonly Expr[] {
  if ("left" in expr) return [expr.left, expr.right];
  if ("operand" in expr) return [expr.operand];
  if ("body" in expr) return "sequence" in expr ? [expr.sequence, expr.body] : [expr.body];
  if (expr.kind === "sequence") return expr.items;
  if (expr.kind === "call") return expr.args;
  if (expr.kind === "dynamic-call") return [expr.base, ...expr.args];
  if (expr.kind === "partial-call") return [expr.base, ...expr.args.filter((arg) => arg !== undefined)];
  if (expr.kind === "lookup") return expr.key ? [expr.base, expr.key] : [expr.base];
  if (expr.kind === "map") return expr.entries.flat();
  if (expr.kind === "square-array") return expr.members;
  if (expr.kind === "step") return expr.predicates;
  if (expr.kind === "filter") return [expr.base, expr.predicate];
  return expr.kind === "if" ? [expr.condition, expr.whenTrue, expr.whenFalse] : [];
}
