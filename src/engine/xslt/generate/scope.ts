import type { Frame, Location } from "../../../base/errors.js";
import type { QName } from "../../xml/names.js";
import { type Code, one } from "../../xpath/compile/code.js";
import type { Environment, Focus } from "../../xpath/compile/environment.js";
import type { Js, Unit } from "../../xpath/compile/unit.js";
import type { StaticContext } from "../../xpath/context.js";
import { XPathError } from "../../xpath/error.js";
import type { ExprOf, ItemType } from "../../xpath/syntax/tree.js";
import { compileError } from "../modules.js";
import type { Body } from "../read/instructions.js";
import type { Program } from "../read/program.js";
import { passing } from "../runtime/failure.js";
import type { Inherited } from "../runtime/transformation.js";

// In generated code, `t` is the Transformation, `out` the Output, and `at` the number of the frame that was reached.

/** The generation of one stylesheet. Its methods let the parts of the generator recur without importing in a circle. */
export interface Generation {
  readonly program: Program;
  readonly unit: Unit;
  /** What the stylesheet can observe. The rest need not be kept up. */
  readonly inherited: ReadonlySet<keyof Inherited>;
  readonly frames: Frame[];
  /** The fingerprints of the modes that the code refers to. */
  readonly modes: Set<number>;
  /** Statements that write to `out`. */
  body(body: Body, scope: Scope): Js;
  global(name: QName, scope: Scope): Code | undefined;
  call(call: ExprOf<"call">, env: Environment, scope: Scope): Code | undefined;
}

export interface Local {
  readonly name: QName;
  readonly code: Code;
  readonly outer: Local | undefined;
  used: boolean;
}

export interface Scope {
  readonly generation: Generation;
  /** The generation's own, except in an expression that is compiled while the stylesheet runs. */
  readonly unit: Unit;
  /** Names the declaration in an error's trail. */
  readonly label: string;
  readonly focus: Focus | undefined;
  /** The innermost. */
  readonly locals: Local | undefined;
  readonly isPattern?: boolean;
}

export function topScope(generation: Generation, label: string, focus?: Focus): Scope {
  return { generation, unit: generation.unit, label, focus, locals: undefined };
}

export function focusOn(item: Js, type: ItemType, position: Js = "1", size: Js = "1"): Focus {
  return { item: one(item, type), position, size };
}

/** The three arguments by which a focus is passed to a template. */
export function focusArguments(focus: Focus | undefined): Js {
  return focus ? `${focus.item.js}, ${focus.position}, ${focus.size}` : "undefined, 0, 0";
}

export function withLocal(scope: Scope, name: QName, code: Code): Scope & { readonly locals: Local } {
  return { ...scope, locals: { name, code, outer: scope.locals, used: false } };
}

export function environmentOf(scope: Scope, statics: StaticContext): Environment {
  return {
    unit: scope.unit,
    statics,
    dynamic: "t",
    focus: scope.focus,
    variable: (name) => useLocal(scope, name) ?? scope.generation.global(name, scope),
    call: (call, env) => scope.generation.call(call, env, scope),
  };
}

export function localNamed({ locals }: Scope, name: QName): Local | undefined {
  let local = locals;
  while (local && local.name.fingerprint !== name.fingerprint) local = local.outer;
  return local;
}

function useLocal(scope: Scope, name: QName): Code | undefined {
  const local = localNamed(scope, name);
  if (local) local.used = true;
  return local?.code;
}

/** How code in this scope refers to the function of a global or a stylesheet function. */
export function declared({ unit, generation }: Scope, identifier: Js): Js {
  return unit === generation.unit ? identifier : `t.executable.declarations.${identifier}`;
}

/** Gives a static error of `generate` its place. */
export function placed<Result>(location: Location, generate: () => Result): Result {
  try {
    return generate();
  } catch (thrown) {
    throw thrown instanceof XPathError ? compileError(`${thrown.code} ${thrown.message}`, location) : thrown;
  }
}

/** An expression that notes the place, for a dynamic error. */
export function reach({ generation, label }: Scope, location: Location): Js {
  return `at = ${generation.frames.push({ label, location }) - 1}`;
}

/** The body of a function that adds itself to the trail of an error. */
export function traced(scope: Scope, location: Location, statements: Js): Js {
  const { unit, generation } = scope;
  const rethrow = unit.call(passing, "thrown", `${unit.constant(generation.frames)}[at]`);
  return `{\nlet ${reach(scope, location)};\ntry {\n${statements}\n} catch (thrown) { throw ${rethrow}; }\n}`;
}

export type Changes = { readonly [Part in keyof Inherited]?: Js };

/** What a function or a global does not inherit (XSLT 2.0, 5.4.4). */
export const FRESH_CONTEXT: Changes = {
  mode: "undefined",
  rule: "undefined",
  tunnel: "undefined",
  group: "undefined",
  captures: "undefined",
  temporary: "true",
};

/** Runs statements with parts of the dynamic context changed. */
export function changing({ generation, unit }: Scope, changes: Changes, statements: Js): Js {
  const parts = [...generation.inherited].filter((part) => part in changes);
  if (parts.length === 0) return statements;
  const outer = unit.name("outer");
  const enter = parts.map((part) => `const ${outer}${part} = t.${part}; t.${part} = ${changes[part]};`);
  const leave = parts.map((part) => `t.${part} = ${outer}${part};`);
  return `${enter.join("\n")}\ntry {\n${statements}\n} finally { ${leave.join(" ")} }`;
}
