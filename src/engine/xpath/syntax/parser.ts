import type { QName } from "../../xml/names.js";
import { ATTRIBUTE, ELEMENT, NAMESPACE } from "../../xml/tree.js";
import { FN_NAMESPACE, type StaticContext } from "../context.js";
import type { Atomic } from "../values/items.js";
import { parseDecimal } from "../values/numbers.js";
import { LEVEL, type Operator, operatorsOf, type TypeOperator } from "./operators.js";
import { MAX_DEPTH, Tokens, unquoted } from "./tokens.js";
import { ANY_SEQUENCE, type Axis, type Expr, type NodeTest, operandsOf, type SequenceType } from "./tree.js";
import { isKindTestName, readCastTarget, readNodeTest, readSequenceType, startsKindTest } from "./types.js";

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
const RESERVED_NAMES = new Set(["if", "item", "empty-sequence", "switch", "typeswitch", "function", "map", "array"]);
const SYMBOLS_STARTING_STEPS = new Set(["*", "@", ".", "..", "$", "(", "[", "?"]);
/** After these, a name is no name test. */
const SYMBOLS_AFTER_FUNCTIONS = new Set(["(", "#"]);

const INTEGER = /^\d+$/;

const CONTEXT: Expr = { kind: "context" };
const NOTHING: Expr = { kind: "sequence", items: [] };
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

/** XPath 3.1, A.1: recursive descent, with precedence climbing for the operators. */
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

  /** Any predicates that come next. */
  predicates(): Expr[] {
    return this.#predicates().map((predicate) => this.#bounded(predicate));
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
    if (next.text === "$" && (word === "for" || word === "let" || word === "some" || word === "every")) {
      this.#tokens.advance();
      return this.#binding(word);
    }
    return next.text === "(" && word === "if" ? this.#conditional() : this.#operation(LEVEL.or);
  }

  #binding(kind: "for" | "let" | "some" | "every"): Expr {
    const tokens = this.#tokens;
    tokens.checkDepth(++this.#depth);
    tokens.expect("$");
    const name = tokens.name("");
    tokens.expect(kind === "let" ? ":=" : "in");
    const sequence = this.#single();
    const keyword = kind === "for" || kind === "let" ? "return" : "satisfies";
    const body = tokens.accept(",") ? this.#binding(kind) : this.#after(keyword);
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
    while (tokens.accept("=>")) left = this.#arrow(left);
    let highest: number = LEVEL.cast;
    for (;;) {
      const { text } = tokens.current;
      const operator = this.#operators.get(text);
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
    const { type, isList } = readCastTarget(tokens);
    return { kind: isList ? `list-${kind}` : kind, operand, type, optional: tokens.accept("?") };
  }

  #arrow(first: Expr): Expr {
    const tokens = this.#tokens;
    if (tokens.current.kind === "name") return staticCall(tokens.name(FN_NAMESPACE), [first, ...this.#arguments()]);
    if (!tokens.is("$") && !tokens.is("(")) tokens.expected("a function");
    return dynamicCall(this.#primary(), [first, ...this.#arguments()]);
  }

  #unary(): Expr {
    const tokens = this.#tokens;
    if (!tokens.is("-") && !tokens.is("+")) return this.#simpleMap();
    let negative = false;
    while (tokens.is("-") || tokens.is("+")) {
      if (tokens.advance().text === "-") negative = !negative;
    }
    // In XPath 1.0, `-a | b` negates the union.
    const operand = tokens.statics.dialect.oldGrammar ? this.#operation(LEVEL.union) : this.#simpleMap();
    return { kind: "unary", negative, operand };
  }

  #simpleMap(): Expr {
    let left = this.#path();
    while (this.#tokens.accept("!")) left = { kind: "simple-map", left, right: this.#path() };
    return left;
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
    const isTest = kind === "name" ? !this.#startsPrimary() : kind === "wildcard";
    if (!isTest && text !== "*") return this.#postfix();
    const test = readNodeTest(tokens, ELEMENT);
    if (test.nodeKind === NAMESPACE) return this.#axisStep("namespace", test);
    return this.#axisStep(test.nodeKind === ATTRIBUTE ? "attribute" : "child", test);
  }

  /** Asked at a name. */
  #startsPrimary(): boolean {
    const tokens = this.#tokens;
    if (tokens.next.text === "{") return tokens.is("map") || tokens.is("array");
    return SYMBOLS_AFTER_FUNCTIONS.has(tokens.next.text) && !startsKindTest(tokens);
  }

  #axisStep(axis: Axis, test: NodeTest): Expr {
    return { kind: "step", axis, test, predicates: this.#predicates() };
  }

  #predicates(): Expr[] {
    const predicates: Expr[] = [];
    // Each predicate's code encloses that of the ones before it.
    while (this.#tokens.accept("[")) this.#tokens.checkDepth(predicates.push(this.#sequenceUpTo("]")));
    return predicates;
  }

  #postfix(): Expr {
    const tokens = this.#tokens;
    let base = this.#primary();
    for (;;) {
      if (tokens.accept("[")) base = { kind: "filter", base, predicate: this.#sequenceUpTo("]") };
      else if (tokens.accept("?")) base = this.#lookup(base);
      else if (tokens.is("(")) base = dynamicCall(base, this.#arguments());
      else return base;
    }
  }

  #lookup(base: Expr): Expr {
    const tokens = this.#tokens;
    if (tokens.accept("*")) return { kind: "lookup", base, key: undefined };
    const isComputed = tokens.is("(") || INTEGER.test(tokens.current.text);
    return { kind: "lookup", base, key: isComputed ? this.#primary() : { kind: "literal", value: tokens.localName() } };
  }

  #primary(): Expr {
    const tokens = this.#tokens;
    const { kind, text } = tokens.current;
    if (kind === "name") return this.#named();
    if (kind === "string") return { kind: "literal", value: unquoted(tokens.advance()) };
    if (kind === "number") return { kind: "literal", value: this.#number(tokens.advance().text) };
    if (tokens.accept(".")) return CONTEXT;
    if (text === "(") return this.#enclosed("(", ")");
    if (tokens.accept("$")) return { kind: "variable", name: tokens.name("") };
    if (tokens.accept("[")) return { kind: "square-array", members: tokens.listUpTo("]", () => this.#single()) };
    return tokens.accept("?") ? this.#lookup(CONTEXT) : tokens.expected("an expression");
  }

  #enclosed(opening: string, closing: string): Expr {
    this.#tokens.expect(opening);
    return this.#tokens.accept(closing) ? NOTHING : this.#sequenceUpTo(closing);
  }

  #number(text: string): Atomic {
    if (text.includes("e") || text.includes("E")) return Number(text);
    if (!text.includes(".")) return BigInt(text);
    return this.#tokens.statics.dialect.oldNumbers ? Number(text) : parseDecimal(text);
  }

  #named(): Expr {
    const tokens = this.#tokens;
    const { text } = tokens.current;
    if (tokens.next.text === "(" && tokens.accept("function")) return this.#inlineFunction();
    if (tokens.next.text === "{") {
      tokens.advance();
      return text === "map" ? this.#map() : { kind: "curly-array", operand: this.#enclosed("{", "}") };
    }
    if (text === "if") tokens.fail("an if expression needs parentheses around it here");
    if (RESERVED_NAMES.has(text) || isKindTestName(text)) tokens.fail(`"${text}" cannot be the name of a function`);
    const name = tokens.name(FN_NAMESPACE);
    if (!tokens.accept("#")) return staticCall(name, this.#arguments());
    if (!INTEGER.test(tokens.current.text)) tokens.expected("the number of the function's arguments");
    return { kind: "function-reference", name, arity: Number(tokens.advance().text) };
  }

  #arguments(): Argument[] {
    const tokens = this.#tokens;
    tokens.expect("(");
    return tokens.listUpTo(")", () => {
      const mayBePlaceholder = tokens.next.text === "," || tokens.next.text === ")";
      return mayBePlaceholder && tokens.accept("?") ? undefined : this.#single();
    });
  }

  #map(): Expr {
    this.#tokens.expect("{");
    return { kind: "map", entries: this.#tokens.listUpTo("}", () => [this.#single(), this.#after(":")] as const) };
  }

  #inlineFunction(): Expr {
    const tokens = this.#tokens;
    const declaredType = (): SequenceType => (tokens.accept("as") ? readSequenceType(tokens) : ANY_SEQUENCE);
    const parameters: QName[] = [];
    tokens.expect("(");
    const types = tokens.listUpTo(")", () => {
      const { start } = tokens.current;
      tokens.expect("$");
      const name = tokens.name("");
      if (parameters.some(({ fingerprint }) => fingerprint === name.fingerprint)) {
        tokens.fail(`two parameters are named $${name.lexical}`, start, "XQST0039");
      }
      parameters.push(name);
      return declaredType();
    });
    const signature = { parameters: types, result: declaredType() };
    return { kind: "inline-function", parameters, signature, body: this.#enclosed("{", "}") };
  }
}

/** Undefined for a placeholder. */
type Argument = Expr | undefined;

function areAllGiven(args: Argument[]): args is Expr[] {
  return !args.includes(undefined);
}

function staticCall(name: QName, args: Argument[]): Expr {
  const arity = args.length;
  return areAllGiven(args)
    ? { kind: "call", name, args }
    : dynamicCall({ kind: "function-reference", name, arity }, args);
}

function dynamicCall(base: Expr, args: Argument[]): Expr {
  return areAllGiven(args) ? { kind: "dynamic-call", base, args } : { kind: "partial-call", base, args };
}
