import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, PROCESSING_INSTRUCTION, TEXT } from "../../xml/tree.js";
import { FN_NAMESPACE, type StaticContext } from "../../xpath/context.js";
import { Unsupported, XPathError } from "../../xpath/error.js";
import { ExpressionParser } from "../../xpath/syntax/parser.js";
import { Tokens } from "../../xpath/syntax/tokens.js";
import type { Expr, ExprOf, NodeTest, StepExpr } from "../../xpath/syntax/tree.js";
import type { Candidates } from "./candidates.js";

/** The alternatives between `|`. */
export type Pattern = readonly Alternative[];

export interface Alternative {
  /** From left to right. There is at least one. */
  readonly steps: readonly PatternStep[];
  /** The default priority (XSLT 2.0, 6.4). */
  readonly priority: number;
  readonly candidates: Candidates;
  /** Every candidate matches, so that a rule needs no test. */
  readonly certain: boolean;
}

export interface PatternStep {
  readonly candidates: Candidates;
  /** What `candidates` leaves open of `document-node(element(…))`. */
  readonly documentTest?: NodeTest;
  /** The call of id() or key() that the pattern starts with. */
  readonly call?: ExprOf<"call">;
  readonly predicates: readonly Expr[];
  /** It follows `//`. */
  readonly anyDepth: boolean;
}

const CHILD_KINDS = [ELEMENT, TEXT, COMMENT, PROCESSING_INSTRUCTION];
const ROOT: PatternStep = { candidates: { kinds: [DOCUMENT] }, predicates: [], anyDepth: false };

const LATER_AXES = ["self", "descendant", "descendant-or-self", "namespace"];
const LATER_FUNCTIONS = ["doc", "root", "element-with-id"];
const LATER_TOKENS = ["(", ".", "$", "union", "intersect", "except"];

/** XSLT 2.0, 5.5.2. */
export function parsePattern(text: string, statics: StaticContext): Pattern {
  try {
    return new PatternParser(new Tokens(text, statics)).pattern();
  } catch (error) {
    throw error instanceof XPathError && error.code === "XPST0003" ? new XPathError("XTSE0340", error.message) : error;
  }
}

/** The expressions within a pattern, for finding out what it reads. */
export function expressionsOf(pattern: Pattern): Expr[] {
  return pattern.flatMap(({ steps }) => steps.flatMap(({ call, predicates }) => (call ? [call] : predicates)));
}

class PatternParser {
  readonly #tokens: Tokens;
  readonly #expressions: ExpressionParser;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
    this.#expressions = new ExpressionParser(tokens);
  }

  pattern(): Pattern {
    const alternatives = [this.#alternative()];
    while (this.#tokens.accept("|")) alternatives.push(this.#alternative());
    this.#refuseLaterSyntax();
    this.#tokens.expectEnd();
    return alternatives;
  }

  #alternative(): Alternative {
    const tokens = this.#tokens;
    if (tokens.is("/") && (tokens.next.kind === "end" || tokens.next.text === "|")) {
      tokens.advance();
      return alternativeOf([ROOT], -0.5);
    }
    const steps: PatternStep[] = [];
    let priority = 0.5;
    if (tokens.is("/") || tokens.is("//")) {
      steps.push(ROOT);
    } else {
      const isAbbreviated = tokens.next.text !== "::";
      const first = this.#step();
      steps.push(first.kind === "call" ? this.#callStep(first) : this.#axisStep(first, false, isAbbreviated));
      if (first.kind === "step" && first.predicates.length === 0) priority = priorityOf(first.test);
    }
    while (tokens.is("/") || tokens.is("//")) {
      tokens.checkDepth(steps.length);
      const anyDepth = tokens.advance().text === "//";
      steps.push(this.#axisStep(this.#step(), anyDepth, false));
      priority = 0.5;
    }
    return alternativeOf(steps, priority);
  }

  #step(): Expr {
    if (this.#tokens.current.kind === "symbol") this.#refuseLaterSyntax();
    return this.#expressions.step();
  }

  #refuseLaterSyntax(): void {
    const { text } = this.#tokens.current;
    if (LATER_TOKENS.includes(text)) throw new Unsupported(`"${text}" in a pattern`);
  }

  #axisStep(step: Expr, anyDepth: boolean, mayBeDocument: boolean): PatternStep {
    if (step.kind === "filter" && step.base.kind === "call") throw new Unsupported("a pattern that filters a call");
    if (step.kind !== "step") this.#tokens.fail("a step of a pattern must be a name or a test such as text()");
    const { axis, test, predicates } = step;
    if (LATER_AXES.includes(axis)) throw new Unsupported(`the ${axis} axis in a pattern`);
    if (axis !== "child" && axis !== "attribute") this.#tokens.fail(`a pattern cannot use the ${axis} axis`);
    const candidates = { kinds: kindsOf(step, mayBeDocument), uri: test.uri, local: test.local };
    return { candidates, documentTest: test.element && test, predicates, anyDepth };
  }

  #callStep(call: ExprOf<"call">): PatternStep {
    const { name, args } = call;
    const local = name.uri === FN_NAMESPACE ? name.local : "";
    const arity = local === "id" ? 1 : 2;
    if (LATER_FUNCTIONS.includes(local)) throw new Unsupported(`${local}() at the start of a pattern`);
    if (local !== "id" && local !== "key") this.#tokens.fail("a pattern can start with no call but id() or key()");
    if (args.length === arity + 1) throw new Unsupported(`${local}() with ${args.length} arguments in a pattern`);

    const isString = (arg: Expr): boolean => arg.kind === "literal" && typeof arg.value === "string";
    const isSimple = (arg: Expr): boolean => arg.kind === "literal" || arg.kind === "variable";
    if (args.length !== arity || !args.every(isSimple) || (local === "key" && !isString(args[0]))) {
      this.#tokens.fail("a pattern can start with id(value) or key('name', value), of a literal or a variable");
    }
    const kinds = local === "id" ? [ELEMENT] : [DOCUMENT, ATTRIBUTE, ...CHILD_KINDS];
    return { candidates: { kinds }, call, predicates: [], anyDepth: false };
  }
}

function alternativeOf(steps: readonly PatternStep[], priority: number): Alternative {
  const { candidates, documentTest, call, predicates } = steps[steps.length - 1];
  const certain = steps.length === 1 && predicates.length === 0 && !documentTest && !call;
  return { steps, priority, candidates, certain };
}

function kindsOf({ axis, test }: StepExpr, mayBeDocument: boolean): readonly number[] {
  if (test.typeFits === false) return [];
  if (test.nodeKind === DOCUMENT && axis === "child" && mayBeDocument) return [DOCUMENT];
  const kinds = axis === "attribute" ? [ATTRIBUTE] : CHILD_KINDS;
  return kinds.filter((kind) => kind === (test.nodeKind ?? kind));
}

function priorityOf(test: NodeTest): number {
  if (test.element) return priorityOf(test.element);
  const isNamed = test.local !== undefined && test.uri !== undefined;
  if (test.typeFits !== undefined) return isNamed ? 0.25 : 0;
  if (isNamed) return 0;
  return test.local === undefined && test.uri === undefined ? -0.5 : -0.25;
}
