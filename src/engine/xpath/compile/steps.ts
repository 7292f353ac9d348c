import { qname } from "../../xml/names.js";
import { nodeType, PROCESSING_INSTRUCTION } from "../../xml/tree.js";
import {
  ALL,
  ANY_NODE,
  attributeValue,
  BY_KIND,
  BY_NAME,
  firstAlong,
  firstChild,
  lastChild,
  namedAttribute,
  WALKS,
} from "../runtime/axes.js";
import { countAlong, type IndexedStep, walkByValue } from "../runtime/indexes.js";
import { parentOf, passesTest } from "../runtime/nodes.js";
import { isLongAxis, type LongAxis, staysInFamily } from "../runtime/rows.js";
import { itemAt } from "../runtime/sequences.js";
import type { Axis, Expr, NodeTest, StepExpr } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { atomic, type Code, isArray, nodeOf } from "./code.js";
import { withValue } from "./convert.js";
import type { Compile, Environment } from "./environment.js";
import { applyPredicate, compilePredicate, type Predicate, predicateTest } from "./filters.js";
import { dependsOnItemAlone, findJoin, type Join, signatureOf } from "./joins.js";
import { type Js, literal } from "./unit.js";

const REVERSE: readonly Axis[] = ["ancestor", "ancestor-or-self", "preceding", "preceding-sibling"];
const OF_PEERS: readonly Axis[] = ["child", "attribute", "following-sibling", "preceding-sibling", "namespace"];

/** A node test as `(tree.type(node) & mask) === type`, and whether that says all. */
interface RowTest {
  readonly mask: number;
  readonly type: number;
  readonly whole: boolean;
}

function rowTestOf({ nodeKind, uri, local, prefix, typeFits, element }: NodeTest): RowTest {
  const plain = typeFits !== false && element === undefined && prefix === undefined;
  const namespace = nodeKind === PROCESSING_INSTRUCTION ? "" : uri;
  if (nodeKind !== undefined && local !== undefined && namespace !== undefined) {
    return { mask: BY_NAME, type: nodeType(nodeKind, qname(local, namespace)), whole: plain };
  }
  const whole = plain && uri === undefined && local === undefined;
  return nodeKind === undefined ? { mask: ANY_NODE, type: 0, whole } : { mask: BY_KIND, type: nodeKind, whole };
}

function compileNodeTest(test: NodeTest, node: Js, env: Environment): Js {
  const { mask, type, whole } = rowTestOf(test);
  if (!whole) return env.unit.call(passesTest, node, env.unit.constant(test));
  if (mask === ANY_NODE) return "true";
  return mask === BY_KIND
    ? `(${node}.kind === ${type})`
    : withValue(node, env, (each) => `(${each}.tree.type(${each}.index) === ${type})`);
}

/** A step whose predicates are compiled, and which can now be taken from any node. */
export class Step {
  readonly #test: NodeTest;
  readonly #row: RowTest;
  readonly #env: Environment;
  /** The leading predicates, which can be tested while walking. */
  readonly conditions: readonly Expr[];
  readonly join: Join | undefined;
  readonly #alongTheWay: readonly Predicate[];
  readonly #afterwards: readonly Predicate[];

  constructor({ axis, test, predicates }: StepExpr, env: Environment, compile: Compile) {
    const compiled = predicates.map((each) => compilePredicate(each, nodeOf(test), env, compile));
    const firstPositional = compiled.findIndex(({ positional }) => positional);
    this.#test = test;
    this.#row = rowTestOf(test);
    this.#env = env;
    this.#alongTheWay = firstPositional < 0 ? compiled : compiled.slice(0, firstPositional);
    this.#afterwards = firstPositional < 0 ? [] : compiled.slice(firstPositional);
    this.conditions = predicates.slice(0, this.#alongTheWay.length);
    this.join = isLongAxis(axis) ? findJoin(this.conditions, nodeOf(test), env, compile) : undefined;
  }

  get isPositional(): boolean {
    return this.#afterwards.length > 0;
  }

  from(node: Js, axis: Axis): Code {
    const env = this.#env;
    const lone = this.#loneNode(node, axis);
    if (lone)
      return [...this.#alongTheWay, ...this.#afterwards].reduce((code, each) => applyPredicate(code, each, env), lone);
    const order = OF_PEERS.includes(axis) ? "peers" : "document";
    // Positions count in the direction of the axis, so a reverse axis is turned round only at the end.
    const walked = this.#walk(node, axis);
    const result = this.#afterwards.reduce((code, each) => applyPredicate(code, each, env), walked);
    if (!isArray(result)) return result;
    if (!REVERSE.includes(axis)) return { ...result, order };
    const { js, item, exists, count } = result;
    return { js: `${js}.toReversed()`, item, occurs: "any", order, exists, count };
  }

  /** For a step that gives one node at most. */
  #loneNode(node: Js, axis: Axis): Code | undefined {
    const env = this.#env;
    const { mask, type, whole } = this.#row;
    const item = nodeOf(this.#test);
    if (axis === "attribute" && mask === BY_NAME && whole) {
      const value = env.unit.call(attributeValue, node, literal(type));
      return {
        js: env.unit.call(namedAttribute, node, literal(type)),
        item,
        occurs: "optional",
        atomized: () => ({ js: value, item: atomic(xs.untypedAtomic), occurs: "optional", raw: true }),
      };
    }
    if (axis !== "self" && axis !== "parent") return undefined;
    const candidate = axis === "self" ? node : env.unit.call(parentOf, node);
    if (mask === ANY_NODE && whole) return { js: candidate, item, occurs: axis === "self" ? "one" : "optional" };
    const js = withValue(
      candidate,
      env,
      (each) => `(${each} !== undefined && ${compileNodeTest(this.#test, each, env)} ? ${each} : undefined)`,
    );
    return { js, item, occurs: "optional" };
  }

  /** The nodes in the direction of the axis. It goes no further than it must where the next predicate keeps the first few. */
  #walk(node: Js, axis: Axis): Code {
    const { unit } = this.#env;
    const item = nodeOf(this.#test);
    const accept = this.#accept();
    const test = [literal(this.#row.mask), literal(this.#row.type)];
    const walk = (limit: number, wanted = accept): Js => {
      const { join } = this;
      const rest = [wanted ?? "undefined", literal(limit)];
      return join && isLongAxis(axis)
        ? unit.call(walkByValue, this.#indexed(axis, join.key), node, ...rest, join.keys, join.values)
        : unit.call(WALKS[axis], node, ...test, ...rest);
    };
    const first = (): Code => {
      const js = axis === "child" && !accept ? unit.call(firstChild, node, ...test) : unit.call(itemAt, walk(1), "1");
      return { js, item, occurs: "optional" };
    };
    const { keeps, reach = ALL } = this.#afterwards.at(0) ?? {};
    if (keeps === "last" && axis === "child") {
      return { js: unit.call(lastChild, node, ...test, accept ?? "undefined"), item, occurs: "optional" };
    }
    const exists = (): Js => `(${first().js} !== undefined)`;
    const count =
      isLongAxis(axis) && this.conditions.every(dependsOnItemAlone)
        ? (): Js => unit.call(countAlong, this.#indexed(axis, this.conditions), node, accept ?? "undefined")
        : undefined;
    const search = (each: Js): Js => {
      const wanted = unit.name("wanted");
      return unit.call(firstAlong, `(${wanted}) => ${walk(1, wanted)}`, accept ?? "undefined", each);
    };
    return { js: walk(reach), item, occurs: "any", first, exists, count, search };
  }

  #indexed(axis: LongAxis, content: Expr | readonly Expr[]): Js {
    const { mask, type } = this.#row;
    const signature = signatureOf(this.#env, staysInFamily(axis), this.#test, content);
    return this.#env.unit.constant({ axis, mask, type, signature } satisfies IndexedStep);
  }

  #accept(): Js | undefined {
    const env = this.#env;
    const tests = this.#alongTheWay.map((predicate) => predicate.focus.lambda(predicateTest(predicate, env)));
    if (this.#row.whole && tests.length <= 1) return tests[0];
    const node = env.unit.name("c");
    const conditions = tests.map((test) => `${test}(${node})`);
    if (!this.#row.whole) conditions.unshift(compileNodeTest(this.#test, node, env));
    return `((${node}) => ${conditions.join(" && ")})`;
  }
}
