import type { QName } from "../../xml/names.js";
import { ANYTHING, type Code, NODE, stringCode } from "../../xpath/compile/code.js";
import { coerce } from "../../xpath/compile/coerce.js";
import { asString } from "../../xpath/compile/convert.js";
import type { Environment } from "../../xpath/compile/environment.js";
import { compileExpression } from "../../xpath/compile/expression.js";
import { isBuiltIn, Library } from "../../xpath/compile/library.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import { fail, Unsupported } from "../../xpath/error.js";
import { standardFunctions } from "../../xpath/functions/index.js";
import { isLaterFunction } from "../../xpath/functions/later.js";
import type { Expr, ExprOf } from "../../xpath/syntax/tree.js";
import { XS_NAMESPACE } from "../../xpath/values/atomic-types.js";
import { availabilityFunctions } from "../availability.js";
import { extensionFunctions } from "../extensions/index.js";
import { findByKey, keyRoot, xsltFunctions } from "../functions.js";
import type { Program, StylesheetFunction } from "../read/program.js";
import { resolveName, splitName } from "../runtime/names.js";
import { compileEvaluation, isEvaluation } from "./evaluate.js";
import { currentItem, failure, keyValues } from "./expressions.js";
import type { Scope } from "./scope.js";
import { callFunction, takes } from "./stylesheet-functions.js";

type Call = ExprOf<"call">;

const library = new Library([
  ...standardFunctions,
  { namespace: FN_NAMESPACE, functions: xsltFunctions },
  ...extensionFunctions,
]);

/** The functions that need to know the scope of their call, with the numbers of arguments that they take. */
const SCOPED = new Map([
  ["current", { arities: [0], compile: current }],
  ["key", { arities: [2, 3], compile: key }],
]);

const NOT_IN_PATTERNS = new Map([
  ["current-group", "XTSE1060"],
  ["current-grouping-key", "XTSE1070"],
]);

/** Compiles the calls of all functions that a stylesheet can see. */
export class Calls {
  readonly #functions: readonly StylesheetFunction[];
  readonly #availability = new Library([
    { namespace: FN_NAMESPACE, functions: availabilityFunctions((name, arity) => this.#has(name, arity)) },
  ]);
  /** The local names that function-available has been asked about so far. */
  readonly #probed = new Set<string | undefined>();

  constructor(program: Program) {
    this.#functions = program.functions;
  }

  compile(call: Call, env: Environment, scope: Scope): Code | undefined {
    const { name, args } = call;
    const own = this.#own(name, args.length);
    if (own && (own.override || !library.has(name, args.length))) {
      return callFunction(
        own,
        args.map((arg) => compileExpression(arg, env)),
        env,
        scope,
      );
    }
    if (isEvaluation(name, args.length)) return compileEvaluation(call, env, scope);
    const standard = name.uri === FN_NAMESPACE ? name.local : "";
    const forbidden = scope.isPattern && NOT_IN_PATTERNS.get(standard);
    if (forbidden) fail(forbidden, `a pattern cannot call ${standard}().`);
    if (scope.isPattern && standard === "regex-group") return stringCode('""');
    if (standard === "function-available") this.#probed.add(splitName(stringLiteral(args[0]) ?? "")?.[1]);
    return (
      scopedFunction(name, args.length)?.(call, env, scope) ??
      library.compile(call, env) ??
      this.#availability.compile(call, env) ??
      this.#unknown(call, env, scope)
    );
  }

  #own({ fingerprint }: QName, arity: number | undefined): StylesheetFunction | undefined {
    return this.#functions.find(
      (each) => each.name.fingerprint === fingerprint && (arity === undefined || takes(each, arity)),
    );
  }

  #has(name: QName, arity?: number): boolean {
    const isOurs = isBuiltIn(name, arity) || library.has(name, arity) || this.#availability.has(name, arity);
    return isOurs || isEvaluation(name, arity) || !!scopedFunction(name, arity) || !!this.#own(name, arity);
  }

  /** Stylesheets keep calls of Java and of other processors' extensions in branches that are never taken. */
  #unknown({ name, args }: Call, env: Environment, scope: Scope): Code | undefined {
    const isCompatible = env.statics.dialect.compatible;
    if (isLaterFunction(name, args.length) && !(isCompatible && this.#probed.has(name.local))) {
      throw new Unsupported(`the function ${name.lexical}()`);
    }
    const isStandard = name.uri === FN_NAMESPACE || name.uri === XS_NAMESPACE;
    const isMistake = isCompatible
      ? isStandard && this.#has(name)
      : isStandard || this.#functions.some((each) => each.name.uri === name.uri);
    if (isMistake) return undefined;
    const message = `there is no function ${name.lexical}() with ${args.length} arguments in the namespace ${name.uri}.`;
    return { ...ANYTHING, js: failure(scope, isCompatible ? "XTDE1425" : "XPST0017", message) };
  }
}

function scopedFunction({ uri, local }: QName, arity: number | undefined): typeof key | undefined {
  const scoped = uri === FN_NAMESPACE ? SCOPED.get(local) : undefined;
  return arity === undefined || scoped?.arities.includes(arity) ? scoped?.compile : undefined;
}

function stringLiteral(expr: Expr | undefined): string | undefined {
  return expr?.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}

/** XSLT 2.0, 16.6.1. */
function current(_call: Call, _env: Environment, scope: Scope): Code {
  return currentItem(scope, "XTDE1360", "current()");
}

/** XSLT 2.0, 16.3.2. */
function key({ args }: Call, env: Environment, scope: Scope): Code {
  const { unit } = env;
  const [values, top] = args.slice(1).map((arg) => compileExpression(arg, env));
  const within = top
    ? coerce(top, { item: NODE, occurs: "one" }, env, "XPTY0004", "argument 3 of key()").js
    : unit.call(keyRoot, env.focus?.item.js ?? "undefined");
  const js = unit.call(findByKey, "t", keyName(args[0], env, scope), keyValues(values, env), within);
  return { js, item: NODE, occurs: "any", order: "document" };
}

function keyName(expr: Expr, env: Environment, { generation }: Scope): Js {
  const { unit, statics } = env;
  const declarations = [...generation.program.keys.values()].map(([{ name }]) => name);
  const known = declarations.find((name) => name.uri === "" && name.local === stringLiteral(expr));
  if (known) return unit.constant(known);
  const text = asString(compileExpression(expr, env), env);
  return unit.call(resolveName, text, unit.constant(statics.namespaces), literal("XTDE1260"));
}
