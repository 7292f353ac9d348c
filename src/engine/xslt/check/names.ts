import { type QName, qname } from "../../xml/names.js";
import { isBuiltIn } from "../../xpath/check/built-ins.js";
import { coerce, required } from "../../xpath/check/coerce.js";
import type { Callee, Environment } from "../../xpath/check/environment.js";
import { FN_NAMESPACE, type StaticContext } from "../../xpath/context.js";
import { fail } from "../../xpath/error.js";
import { call, constant, DYNAMIC, list, NOTHING, stringConstant } from "../../xpath/typed/build.js";
import { asArray, asString } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, atomic, ITEM, NODE, OPAQUE, one, optional, STRING } from "../../xpath/typed/types.js";
import { xs } from "../../xpath/values/atomic-types.js";
import { findByKey, keyName, keyRoot } from "../functions.js";
import { javaNameOf } from "../java/names.js";
import { LIBRARY } from "../library.js";
import { linkedName, localName, writtenName } from "../read/packages/names.js";
import type { FunctionHead } from "../runtime/executable.js";
import { callJava } from "../runtime/java-calls.js";
import { outputUriValue } from "../runtime/results.js";
import type { Inherited } from "../runtime/transformation.js";
import { checkEvaluation, isEvaluation } from "./evaluate.js";
import { currentItem, failure, keyValues } from "./expressions.js";
import { mergeFunction } from "./merge.js";
import { callRoutine, type Routine } from "./routines.js";
import { type ExpressionScope, focusArguments, type Names } from "./scope.js";
import { conformed } from "./values.js";

/** No extension is in one of these. */
const W3C_NAMESPACES = "http://www.w3.org/";

const NODES = { item: NODE, occurs: "any", order: "document" } as const;
const OPTIONAL_URI = optional(atomic(xs.anyURI));
const KEY_PARAMETERS = [one(STRING.item), { item: atomic(xs.anyAtomicType), occurs: "any" }, one(NODE)] as const;

/** The functions that give the current group, and their errors in the places that have none. */
const GROUP_FUNCTIONS = new Map([
  ["current-group", { inPattern: "XTSE1060", inFunctionItem: "XTDE1061" }],
  ["current-grouping-key", { inPattern: "XTSE1070", inFunctionItem: "XTDE1071" }],
  ["current-merge-group", { inPattern: "XTSE3470", inFunctionItem: "XTDE3480" }],
  ["current-merge-key", { inPattern: "XTSE3500", inFunctionItem: "XTDE3510" }],
]);

/** What a stylesheet declares, while it is checked or while it runs. */
export interface Declared {
  readonly functions: readonly FunctionHead[];
  /** Of the function at this place among them. */
  routine(index: number): Routine;
  readonly keys: readonly QName[];
  global(name: QName): Term | undefined;
  /** Told of each part of the context that an expression reads. Too late, once the stylesheet runs. */
  observe?(part: keyof Inherited): void;
}

/** Finds the globals and all the functions that a stylesheet can see. */
export class StylesheetNames implements Names {
  readonly #declared: Declared;

  constructor(declared: Declared) {
    this.#declared = declared;
  }

  global(name: QName): Term | undefined {
    return this.#declared.global(name);
  }

  callee(name: QName, arity: number, scope: ExpressionScope, statics: StaticContext): Callee {
    const own = this.#placeOf(linkedName(statics, "function", name, arity), arity);
    if (own >= 0 && (this.#declared.functions[own].override || !LIBRARY.has(name, arity))) return this.#own(own, arity);
    if (isEvaluation(name, arity)) return untyped(arity, (args, env) => checkEvaluation(name, args, env, scope));
    const standard = name.uri === FN_NAMESPACE ? name.local : "";
    const errors = GROUP_FUNCTIONS.get(standard);
    if (errors && scope.isPattern) fail(errors.inPattern, `a pattern cannot call ${standard}().`);
    if (scope.isPattern && standard === "regex-group") return untyped(arity, () => stringConstant(""));
    const callee =
      this.#scoped(name, arity, scope) ??
      LIBRARY.callee(name, arity) ??
      this.#java(name, arity, statics) ??
      this.#missing(name, arity);
    if (!errors && standard !== "regex-group") return callee;
    const message = `${standard}() has no value in a function item.`;
    const absent = errors ? failure(callee.result, errors.inFunctionItem, message) : stringConstant("");
    return { ...callee, call: (args, env) => (env.functionItem ? absent : callee.call(args, env)) };
  }

  has(name: QName, arity: number | undefined, statics: StaticContext): boolean {
    const arities = arity === undefined ? [0, 2] : [arity];
    const isScoped = arities.some((each) =>
      this.#scoped(name, each, { names: this, focus: undefined, locals: undefined }),
    );
    return (
      isBuiltIn(name, arity) ||
      LIBRARY.has(name, arity) ||
      isEvaluation(name, arity) ||
      isScoped ||
      this.#declared.functions.some(({ name: { local }, parameters: { length } }) => {
        return (
          local === name.local && this.#placeOf(linkedName(statics, "function", name, arity ?? length), arity) >= 0
        );
      })
    );
  }

  #placeOf({ fingerprint }: QName, arity: number | undefined): number {
    const takes = ({ parameters: { length }, isExslt }: FunctionHead): boolean =>
      arity === undefined || arity === length || (isExslt && arity < length);
    return this.#declared.functions.findIndex((each) => each.name.fingerprint === fingerprint && takes(each));
  }

  #own(index: number, arity: number): Callee {
    const { name, parameters, as = ANYTHING, isExslt } = this.#declared.functions[index];
    return {
      parameters: parameters.slice(0, arity).map((type) => type ?? ANYTHING),
      result: as,
      call: (args, env) => {
        const values = args.map((value, at) =>
          conformed(value, {
            as: parameters[at],
            requirement: required(`argument ${at + 1} of ${name.lexical}()`),
          }),
        );
        return callRoutine(
          as,
          this.#declared.routine(index),
          [DYNAMIC],
          isExslt ? [...focusArguments(env.focus), ...values] : values,
        );
      },
    };
  }

  /** The functions that need to know the scope of their call. */
  #scoped({ uri, local }: QName, arity: number, scope: ExpressionScope): Callee | undefined {
    if (uri !== FN_NAMESPACE) return undefined;
    if (local === "current" && arity === 0) {
      // An inline function keeps the current item of its place, but current#0 has none (XSLT 3.0, 20.4.1).
      const lower: Callee["call"] = (_, { functionItem }) =>
        currentItem(functionItem === "reference" ? { ...scope, focus: undefined } : scope, "XTDE1360", "current()");
      return { parameters: [], result: one(ITEM), call: lower };
    }
    if (local === "current-output-uri" && arity === 0) {
      return { parameters: [], result: OPTIONAL_URI, call: (_, env) => this.#outputUri(scope, env) };
    }
    if (local !== "key" || arity < 2 || arity > 3) return mergeFunction(local, arity, scope);
    return { parameters: KEY_PARAMETERS.slice(0, arity), result: NODES, call: (args, env) => this.#key(args, env) };
  }

  /** XSLT 3.0, 25.3. */
  #outputUri({ isPattern }: ExpressionScope, { functionItem }: Environment): Term {
    this.#declared.observe?.("outputUri");
    return call(OPTIONAL_URI, outputUriValue, isPattern || functionItem ? NOTHING : DYNAMIC);
  }

  /** XSLT 3.0, 20.2.2. */
  #key([name, values, top]: readonly Term[], { statics, focus }: Environment): Term {
    const known = this.#declared.keys.find(
      (key) => name.kind === "constant" && name.value === key.local && key === localName(statics, qname(key.local)),
    );
    const resolved = known
      ? constant(known)
      : call(OPAQUE, keyName, asString(name, statics.dialect), constant(statics));
    const within = top
      ? coerce(top, one(NODE), required("argument 3 of key()"))
      : call(OPAQUE, keyRoot, focus?.item ?? NOTHING);
    return call(NODES, findByKey, DYNAMIC, resolved, keyValues(values), within);
  }

  /** The member is chosen when the call is reached, by its arguments. */
  #java(name: QName, arity: number, statics: StaticContext): Callee | undefined {
    const found = javaNameOf(name, statics);
    if (!found || this.#declared.functions.some((each) => writtenName(each.name).uri === name.uri)) return undefined;
    return untyped(arity, (args) => ({
      ...call(ANYTHING, callJava, DYNAMIC, constant(found), list(args.map((each) => asArray(each)))),
      nature: "stateful",
    }));
  }

  /** Stylesheets keep calls of other processors' extensions in branches that are never taken. */
  #missing(name: QName, arity: number): Callee {
    const message = `there is no function ${name.lexical}() with ${arity} argument${arity === 1 ? "" : "s"}`;
    const isStandard = name.uri.startsWith(W3C_NAMESPACES);
    const callee = untyped(arity, (_, { statics }) => {
      const { dialect } = statics;
      const isMistake = dialect.compatible
        ? isStandard && this.has(name, undefined, statics)
        : isStandard || this.#declared.functions.some((each) => writtenName(each.name).uri === name.uri);
      if (isMistake) fail("XPST0017", `${message}.`);
      return failure(
        ANYTHING,
        dialect.compatible ? "XTDE1425" : "XPST0017",
        `${message} in the namespace ${name.uri}.`,
      );
    });
    return { ...callee, isMissing: true };
  }
}

function untyped(arity: number, lower: Callee["call"]): Callee {
  return { parameters: Array.from({ length: arity }, () => ANYTHING), result: ANYTHING, call: lower };
}
