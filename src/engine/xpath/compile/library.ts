import type { QName } from "../../xml/names.js";
import type { FunctionDefinition, FunctionSet } from "../functions/definition.js";
import { numberOf, stringValueOf } from "../runtime/items.js";
import type { ExprOf } from "../syntax/tree.js";
import { xs } from "../values/atomic-types.js";
import { cast } from "../values/cast.js";
import { builtInNamed } from "./built-ins.js";
import { booleanCode, type Code, doubleCode, holds, isArray, stringCode } from "./code.js";
import { coerceKeepingRaw } from "./coerce.js";
import { asBoolean, asNumber, asString, boxed, contextItem, firstOf, mapItems } from "./convert.js";
import type { Environment } from "./environment.js";
import { compileExpression } from "./expression.js";
import { type DeclaredType, parseSignature, type Signature } from "./signature.js";
import type { Js } from "./unit.js";

/** Whether the compiler itself has this function. */
export function isBuiltIn(name: QName, arity?: number): boolean {
  return builtInNamed(name, arity) !== undefined;
}

interface Overload {
  readonly definition: FunctionDefinition;
  /** Parsed on first use. */
  signature?: Signature;
}

/** Compiles calls of functions that are written in TypeScript. */
export class Library {
  readonly #overloads = new Map<string, Overload[]>();

  constructor(sets: readonly FunctionSet[]) {
    for (const { namespace, functions } of sets) {
      for (const definition of functions) {
        const key = `${definition.signature.split("(", 1)[0]} ${namespace}`;
        this.#overloads.set(key, [...(this.#overloads.get(key) ?? []), { definition }]);
      }
    }
  }

  has(name: QName, arity?: number): boolean {
    return this.#find(name, arity) !== undefined;
  }

  compile({ name, args }: ExprOf<"call">, env: Environment): Code | undefined {
    const found = this.#find(name, args.length);
    if (!found) return undefined;
    const [{ call, needs = [], implied, ordered }, { parameters, result }] = found;
    const values = args.map((arg) => compileExpression(arg, env));
    if (implied && values.length === parameters.length - 1) {
      values.push(implied === "item" ? contextItem(env) : stringCode(asString(contextItem(env), env)));
    }
    const passed = values.map((value, index) => {
      const type = parameters[Math.min(index, parameters.length - 1)];
      return argument(value, type, env, `argument ${index + 1} of ${name.lexical}()`);
    });
    return {
      js: env.unit.call(call, ...needs.map((need) => needed(need, env)), ...passed),
      item: result.item,
      occurs: result.occurs,
      raw: !isArray(result) && (result.isInt || isExactly(result, "string")),
      order: ordered && "document",
    };
  }

  #find({ local, uri }: QName, arity: number | undefined): [FunctionDefinition, Signature] | undefined {
    for (const overload of this.#overloads.get(`${local} ${uri}`) ?? []) {
      const { definition } = overload;
      overload.signature ??= parseSignature(definition.signature, definition.implied !== undefined);
      const { fewest, most } = overload.signature;
      if (arity === undefined || (arity >= fewest && arity <= most)) return [definition, overload.signature];
    }
    return undefined;
  }
}

function needed(need: "dynamic" | "static" | "item", env: Environment): Js {
  if (need === "item") return boxed(contextItem(env), env).js;
  return need === "dynamic" ? env.dynamic : env.unit.constant(env.statics);
}

function isExactly({ item }: DeclaredType, name: keyof typeof xs): boolean {
  return item.kind === "atomic" && item.type === xs[name];
}

/** What compatibility mode does to an argument before the usual rules: XPath 2.0, section 3.1.5. */
function compatibleArgument(code: Code, type: DeclaredType, env: Environment): Code {
  if (!env.statics.dialect.compatible || isArray(type)) return code;
  if (isExactly(type, "string")) return stringCode(asString(code, env));
  if (isExactly(type, "double") || isExactly(type, "numeric")) return doubleCode(asNumber(code, env));
  return env.statics.dialect.oldNumbers && isExactly(type, "boolean")
    ? booleanCode(asBoolean(code, env))
    : firstOf(code, env);
}

/** Converts an argument to its declared type, and to the primitive that the function is promised. */
function argument(given: Code, type: DeclaredType, env: Environment, what: string): Js {
  const { unit } = env;
  const code = coerceKeepingRaw(compatibleArgument(given, type, env), type, env, "XPTY0004", what);
  const each = (convert: (value: Js) => Js): Js => mapItems(boxed(code, env), env, type.item, convert).js;
  if (isExactly(type, "string")) return code.raw ? code.js : each((value) => unit.call(stringValueOf, value));
  if (type.isInt) return code.raw ? code.js : each((value) => unit.call(numberOf, value));
  if (isExactly(type, "integer") && !(code.raw && holds(code, xs.integer))) {
    return each((value) => unit.call(cast, value, unit.constant(xs.integer)));
  }
  return boxed(code, env).js;
}
