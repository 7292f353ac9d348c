import { STANDARD } from "../dialect.js";
import type { QName } from "../xml/names.js";
import { Namespaces } from "../xml/namespaces.js";
import { ANYTHING, ITEM } from "./compile/code.js";
import { asArray } from "./compile/convert.js";
import type { Environment } from "./compile/environment.js";
import { compileExpression } from "./compile/expression.js";
import { Library } from "./compile/library.js";
import { literal, Unit } from "./compile/unit.js";
import { CODEPOINT_COLLATION, type DynamicContext, type StaticContext } from "./context.js";
import { fail } from "./error.js";
import type { FunctionSet } from "./functions/definition.js";
import { standardFunctions } from "./functions/index.js";
import { parseXPath } from "./syntax/parser.js";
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
    decimalFormats: options.decimalFormats,
    namesAsWritten: options.namesAsWritten,
  };
  const unit = new Unit();
  const library = options.functions ? new Library([...options.functions, ...standardFunctions]) : core;
  const env: Environment = {
    unit,
    statics,
    dynamic: "dynamic",
    focus: { item: { js: "item", item: ITEM, occurs: "optional" }, position: "1", size: "1" },
    variable: ({ lexical }: QName) =>
      options.variables?.includes(lexical)
        ? { ...ANYTHING, js: `(variables?.get(${literal(lexical)}) ?? ${unit.constant(EMPTY)})` }
        : undefined,
    call: (call, inner) => library.compile(call, inner),
  };
  const js = asArray(compileExpression(parseXPath(text, statics), env), env);
  const run = unit.link<
    (item: Item | undefined, variables: XPathInput["variables"], dynamic: DynamicContext) => Sequence
  >(`return (item, variables, dynamic) => ${js};`);
  return (item, input) => run(item, input?.variables, input?.dynamic ?? CLOSED);
}
