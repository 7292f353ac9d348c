import { ATTRIBUTE, ELEMENT, NAMESPACE } from "../../xml/tree.js";
import { FN_NAMESPACE, type StaticContext } from "../context.js";
import { Unsupported } from "../error.js";
import type { Atomic } from "../values/items.js";
import { parseDecimal } from "../values/numbers.js";
import { LEVEL, type Operator, operatorsOf, type TypeOperator } from "./operators.js";
import { MAX_DEPTH, Tokens, unquoted } from "./tokens.js";
import { type Axis, type Expr, type NodeTest, operandsOf, type SequenceType } from "./tree.js";
import { readCastTarget, readNodeTest, readSequenceType, refuseBraces, startsKindTest } from "./types.js";

const PRINCIPAL_KINDS = new Map<string, number>(
  Object.entries({
    child: ELEMENT,
    descendant: ELEMENT,
    "descendant-or-self": ELEMENT,
    attribute: ATTRIBUTE,
    self: ELEMENT,
    "following-sibling": ELEMENT,
    following: ELEMENT,
    namespace: NAMESPACE,
    parent: ELEMENT,
    ancestor: ELEMENT,
    "ancestor-or-self": ELEMENT,
    "preceding-sibling": ELEMENT,
    preceding: ELEMENT,
  } satisfies Record<Axis, number>),
);

/** With the names of the kind tests, these are the reserved function names (A.3). */
const RESERVED_NAMES = new Set(["if", "item", "empty-sequence", "typeswitch"]);
const SYMBOLS_STARTING_STEPS = new Set(["*", "@", ".", "..", "$", "("]);
const LATER_OPERATORS = new Set(["||", "!", "=>", "#", "?"]);

const ROOT: Expr = { kind: "root" };
const DESCENDANTS: Expr = { kind: "step", axis: "descendant-or-self", test: {}, predicates: [] };

export function parseXPath(text: string, statics: StaticContext): Expr {
  return new ExpressionParser(new Tokens(text, statics)).whole();
}

export function parseSequenceType(text: string, statics: StaticContext): SequenceType {
  const tokens = new Tokens(text, statics);
  const type = readSequenceType(tokens);
  tokens.expectEnd();
  return type;
}

/** XPath 2.0, A.1: recursive descent, with precedence climbing for the operators. */
export class ExpressionParser {
  readonly #tokens: Tokens;
  readonly #operators: ReadonlyMap<string, Operator>;
  #depth = 0;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
    this.#operators = operatorsOf(tokens.statics.dialect);
  }

  whole(): Expr {
    const expr = this.#sequence();
    this.#tokens.expectEnd();
    return this.#bounded(expr);
  }

  /** One step of a path, with its predicates. */
  step(): Expr {
    return this.#bounded(this.#step());
  }

  /** A chain of operators is read in a loop, but makes a deep tree. A short text cannot. */
  #bounded(expr: Expr): Expr {
    if (this.#tokens.source.length < MAX_DEPTH) return expr;
    for (let level = [expr], depth = 1; level.length > 0; level = level.flatMap(operandsOf)) {
      this.#tokens.checkDepth(depth++);
    }
    return expr;
  }

  #sequence(): Expr {
    const items = this.#list();
    return items.length === 1 ? items[0] : { kind: "sequence", items };
  }

  #list(): Expr[] {
    const items = [this.#single()];
    while (this.#tokens.accept(",")) items.push(this.#single());
    return items;
  }

  #single(): Expr {
    const { current, next } = this.#tokens;
    const word = current.text;
    if (next.text === "$" && word === "let") throw new Unsupported("a let expression");
    if (next.text === "$" && (word === "for" || word === "some" || word === "every")) {
      this.#tokens.advance();
      return this.#binding(word);
    }
    return next.text === "(" && word === "if" ? this.#conditional() : this.#operation(LEVEL.or);
  }

  #binding(kind: "for" | "some" | "every"): Expr {
    const tokens = this.#tokens;
    tokens.checkDepth(++this.#depth);
    tokens.expect("$");
    refuseBraces(tokens);
    const name = tokens.name("");
    tokens.expect("in");
    const sequence = this.#single();
    const body = tokens.accept(",") ? this.#binding(kind) : this.#after(kind === "for" ? "return" : "satisfies");
    this.#depth--;
    return { kind, name, sequence, body };
  }

  #conditional(): Expr {
    const tokens = this.#tokens;
    tokens.checkDepth(++this.#depth);
    tokens.advance();
    tokens.expect("(");
    const condition = this.#sequenceUpTo(")");
    const whenTrue = this.#after("then");
    const whenFalse = this.#after("else");
    this.#depth--;
    return { kind: "if", condition, whenTrue, whenFalse };
  }

  #after(keyword: string): Expr {
    this.#tokens.expect(keyword);
    return this.#single();
  }

  #sequenceUpTo(closing: string): Expr {
    const expr = this.#sequence();
    this.#tokens.expect(closing);
    return expr;
  }

  /** Reads operands joined by operators of at least this level. */
  #operation(lowest: number): Expr {
    const tokens = this.#tokens;
    tokens.checkDepth(++this.#depth);
    let left = this.#unary();
    let highest: number = LEVEL.cast;
    for (;;) {
      const { text } = tokens.current;
      const operator = this.#operators.get(text);
      if (operator === undefined && LATER_OPERATORS.has(text)) throw new Unsupported(`the operator ${text}`);
      if (operator === undefined || operator.level < lowest) break;
      if (operator.level > highest) tokens.fail(`"${text}" needs parentheses around its left operand`);
      tokens.advance();
      left =
        "join" in operator ? operator.join(left, this.#operation(operator.level + 1)) : this.#typed(left, operator);
      highest = operator.chains ? operator.level : operator.level - 1;
    }
    this.#depth--;
    return left;
  }

  #typed(operand: Expr, { kind, secondWord }: TypeOperator): Expr {
    const tokens = this.#tokens;
    tokens.expect(secondWord);
    if (kind === "instance-of" || kind === "treat") return { kind, operand, type: readSequenceType(tokens) };
    return { kind, operand, type: readCastTarget(tokens), optional: tokens.accept("?") };
  }

  #unary(): Expr {
    const tokens = this.#tokens;
    if (!tokens.is("-") && !tokens.is("+")) return this.#path();
    let negative = false;
    while (tokens.is("-") || tokens.is("+")) {
      if (tokens.advance().text === "-") negative = !negative;
    }
    // In XPath 1.0, `-a | b` negates the union.
    const operand = tokens.statics.dialect.oldGrammar ? this.#operation(LEVEL.union) : this.#path();
    return { kind: "unary", negative, operand };
  }

  #path(): Expr {
    const tokens = this.#tokens;
    // A slash is the root alone only where no step can follow (A.1.2, leading-lone-slash).
    if (tokens.is("/") && !this.#stepIsNext()) {
      tokens.advance();
      return ROOT;
    }
    let left = tokens.is("/") || tokens.is("//") ? ROOT : this.#step();
    while (tokens.is("/") || tokens.is("//")) {
      if (tokens.advance().text === "//") left = { kind: "path", left, right: DESCENDANTS };
      left = { kind: "path", left, right: this.#step() };
    }
    return left;
  }

  #stepIsNext(): boolean {
    const { kind, text } = this.#tokens.next;
    return kind === "symbol" ? SYMBOLS_STARTING_STEPS.has(text) : kind !== "end";
  }

  #step(): Expr {
    const tokens = this.#tokens;
    const { kind, text } = tokens.current;
    if (tokens.accept("@")) return this.#axisStep("attribute", readNodeTest(tokens, ATTRIBUTE));
    if (tokens.accept("..")) return this.#axisStep("parent", {});
    if (kind === "name" && tokens.next.text === "::") {
      const principalKind = PRINCIPAL_KINDS.get(text) ?? tokens.fail(`there is no axis named "${text}"`);
      tokens.advance();
      tokens.advance();
      return this.#axisStep(text as Axis, readNodeTest(tokens, principalKind));
    }
    const isTest = kind === "name" ? tokens.next.text !== "(" || startsKindTest(tokens) : kind === "wildcard";
    if (!isTest && text !== "*") return this.#filtered();
    const test = readNodeTest(tokens, ELEMENT);
    return this.#axisStep(test.nodeKind === ATTRIBUTE ? "attribute" : "child", test);
  }

  #axisStep(axis: Axis, test: NodeTest): Expr {
    const predicates: Expr[] = [];
    // Each predicate's code encloses that of the ones before it.
    while (this.#tokens.accept("[")) this.#tokens.checkDepth(predicates.push(this.#sequenceUpTo("]")));
    return { kind: "step", axis, test, predicates };
  }

  #filtered(): Expr {
    let base = this.#primary();
    while (this.#tokens.accept("[")) base = { kind: "filter", base, predicate: this.#sequenceUpTo("]") };
    if (this.#tokens.is("(") && base.kind !== "literal") throw new Unsupported("a dynamic function call");
    return base;
  }

  #primary(): Expr {
    const tokens = this.#tokens;
    const { kind, text } = tokens.current;
    if (kind === "name") return this.#call();
    if (kind === "string") return { kind: "literal", value: unquoted(tokens.advance()) };
    if (kind === "number") return { kind: "literal", value: this.#number(tokens.advance().text) };
    if (tokens.accept(".")) return { kind: "context" };
    if (tokens.accept("(")) return tokens.accept(")") ? { kind: "sequence", items: [] } : this.#sequenceUpTo(")");
    if (tokens.accept("$")) {
      refuseBraces(tokens);
      return { kind: "variable", name: tokens.name("") };
    }
    if (text === "[") throw new Unsupported("an array constructor");
    if (text === "?") throw new Unsupported("a lookup or a placeholder with ?");
    return tokens.expected("an expression");
  }

  #number(text: string): Atomic {
    if (text.includes("e") || text.includes("E")) return Number(text);
    if (!text.includes(".")) return BigInt(text);
    return this.#tokens.statics.dialect.oldNumbers ? Number(text) : parseDecimal(text);
  }

  #call(): Expr {
    const tokens = this.#tokens;
    const { text } = tokens.current;
    if (text === "function") throw new Unsupported("an inline function");
    if (text === "if") tokens.fail("an if expression needs parentheses around it here");
    if (RESERVED_NAMES.has(text)) tokens.fail(`"${text}" cannot be the name of a function`);
    const name = tokens.name(FN_NAMESPACE);
    tokens.advance();
    const args = tokens.is(")") ? [] : this.#list();
    tokens.expect(")");
    return { kind: "call", name, args };
  }
}
