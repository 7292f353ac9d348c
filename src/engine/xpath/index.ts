import { STANDARD } from "../dialect.js";
import { qname } from "../xml/names.js";
import { Namespaces } from "../xml/namespaces.js";
import type { Environment } from "./check/environment.js";
import { checkExpression } from "./check/expression.js";
import { Library } from "./check/library.js";
import { compileAlone } from "./compile.js";
import { CODEPOINT_COLLATION, type Compiler, type DynamicContext, type StaticContext } from "./context.js";
import { fail } from "./error.js";
import type { FunctionSet } from "./functions/definition.js";
import { standardFunctions } from "./functions/index.js";
import { parseXPath } from "./syntax/parser.js";
import { constant } from "./typed/build.js";
import { ANYTHING } from "./typed/types.js";
import { XS_NAMESPACE } from "./values/atomic-types.js";
import { EMPTY, type Item, type Sequence } from "./values/items.js";

// XPath by itself, for components that select nodes.

export interface XPathOptions extends Partial<StaticContext> {
  /** The variables that the expression may use, by name as written. */
  readonly variables?: readonly string[];
  /** Beside the standard ones. */
  readonly functions?: readonly FunctionSet[];
}

export interface XPathInput {
  readonly variables?: ReadonlyMap<string, Sequence>;
  /** Without it, the expression reads no documents and no clock. */
  readonly dynamic?: DynamicContext;
}

/** Both compiling and evaluating throw XPathError. */
export type XPath = (item?: Item, input?: XPathInput) => Sequence;

const core = new Library(standardFunctions);
const DEFAULT_NAMESPACES = Namespaces.of([["xs", XS_NAMESPACE]]);

const CLOSED: DynamicContext = {
  document: (uri) => fail("FODC0002", `this expression may not read ${uri}.`),
  text: (uri) => fail("FOUT1170", `this expression may not read ${uri}.`),
  collection: (uri) => fail("FODC0002", `this expression may not read ${uri}.`),
  now: () => fail("FOER0000", "this expression may not read the clock."),
  message: () => {},
};

export function compileXPath(text: string, options: XPathOptions = {}): XPath {
  const statics: StaticContext = {
    namespaces: DEFAULT_NAMESPACES.merge(options.namespaces ?? Namespaces.NONE),
    defaultElementNamespace: options.defaultElementNamespace ?? "",
    baseUri: options.baseUri,
    defaultCollation: options.defaultCollation ?? CODEPOINT_COLLATION,
    dialect: options.dialect ?? STANDARD,
    collations: options.collations,
    decimalFormats: options.decimalFormats,
    namesAsWritten: options.namesAsWritten,
  };
  const library = options.functions ? new Library([...options.functions, ...standardFunctions]) : core;
  const names = options.variables ?? [];
  const variables = names.map((name) => ({ name: qname(name), type: ANYTHING }));
  const run = compilerWith(library)(parseXPath(text, statics), statics, variables);
  return (item, input) => {
    const values = names.map((name) => input?.variables?.get(name) ?? EMPTY);
    try {
      return run(input?.dynamic ?? CLOSED, values, item, 1, 1);
    } catch (thrown) {
      if (!(thrown instanceof RangeError)) throw thrown;
      return fail(
        "XPDY0130",
        `a value is too large or nested too deeply, or a recursion never ends: ${thrown.message}.`,
      );
    }
  };
}

function compilerWith(library: Library): Compiler {
  const compiler: Compiler = (expr, statics, variables) =>
    compileAlone(variables, (focus, values) => {
      const env: Environment = {
        statics,
        focus,
        variable: ({ lexical }) => values[variables.findIndex(({ name }) => name.lexical === lexical)],
        callee: (name, arity) => library.callee(name, arity),
        compiler: constant(compiler),
      };
      return checkExpression(expr, env);
    });
  return compiler;
}
