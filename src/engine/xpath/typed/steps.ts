import { type QName, qname } from "../../xml/names.js";
import { nodeType, PROCESSING_INSTRUCTION } from "../../xml/tree.js";
import { ALL, ANY_NODE, BY_KIND, BY_NAME, WALKS } from "../runtime/axes.js";
import { walkByValue } from "../runtime/indexes.js";
import { passesTest } from "../runtime/nodes.js";
import type { NodeTest } from "../syntax/tree.js";
import {
  and,
  bind,
  block,
  call,
  constant,
  declare,
  js,
  lambda,
  NOTHING,
  newVariable,
  once,
  record,
  TRUE,
  use,
} from "./build.js";
import type { Term, TermOf } from "./tree.js";
import { BOOLEAN, NODE, OPAQUE, one } from "./types.js";

// A step as a walk over the tree's rows.

export type Step = TermOf<"step">;
export type Condition = TermOf<"lambda">;

/** A node test as `(tree.type(node) & mask) === type`, and whether that says all. */
export interface RowTest {
  readonly mask: number;
  readonly type: Term;
  readonly whole: boolean;
}

/** The number that rows have for this kind and name. It differs from thread to thread. */
export function rowType(kind: number, name: QName): Term {
  return once(call(OPAQUE, nodeType, constant(kind), constant(name)));
}

export function rowTestOf({ nodeKind, uri, local, prefix, typeFits, element }: NodeTest): RowTest {
  const plain = typeFits !== false && element === undefined && prefix === undefined;
  const namespace = nodeKind === PROCESSING_INSTRUCTION ? "" : uri;
  if (nodeKind !== undefined && local !== undefined && namespace !== undefined) {
    return { mask: BY_NAME, type: rowType(nodeKind, qname(local, namespace)), whole: plain };
  }
  const whole = plain && uri === undefined && local === undefined;
  return { mask: nodeKind === undefined ? ANY_NODE : BY_KIND, type: constant(nodeKind ?? 0), whole };
}

export function passes(test: NodeTest, node: Term): Term {
  const { mask, type, whole } = rowTestOf(test);
  if (!whole) return call(BOOLEAN, passesTest, node, constant(test));
  if (mask === ANY_NODE) return TRUE;
  if (mask === BY_KIND) return js(BOOLEAN)`(${node}.kind === ${type})`;
  return bind(node, (held) => js(BOOLEAN)`(${held}.tree.type(${held}.index) === ${type})`);
}

export function conditionsOf({ operands }: Step): Condition[] {
  return operands.slice(1).filter((operand) => operand.kind === "lambda");
}

/** The mask and the type that the runtime's walks take. */
export function rowArguments({ test }: Step): Term[] {
  const { mask, type } = rowTestOf(test);
  return [constant(mask), type];
}

/** One function for all that the row's type does not decide, or undefined. */
export function acceptOf(step: Step): Term {
  const conditions = conditionsOf(step);
  const { whole } = rowTestOf(step.test);
  if (whole && conditions.length <= 1) return conditions[0] ?? NOTHING;
  const node = newVariable("c", one(NODE));
  const tests = conditions.map(({ parameters, operands }) => block(declare(parameters[0], use(node)), operands[0]));
  return lambda([node], and(...(whole ? [] : [passes(step.test, use(node))]), ...tests));
}

/** An IndexedStep. */
export function indexed(step: Step, signature: string): Term {
  const [mask, type] = rowArguments(step);
  return once(record({ axis: constant(step.axis), mask, type, signature: constant(signature) }));
}

export function walkOf(step: Step): Term {
  const [origin] = step.operands;
  const rest = [acceptOf(step), constant(step.limit ?? ALL)];
  const join = step.operands.find((operand) => operand.kind === "join");
  return join
    ? call(step, walkByValue, indexed(step, join.signature), origin, ...rest, ...join.operands)
    : call(step, WALKS[step.axis], origin, ...rowArguments(step), ...rest);
}
