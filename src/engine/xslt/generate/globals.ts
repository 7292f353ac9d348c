import type { QName } from "../../xml/names.js";
import { ANYTHING, type Code, NODE, stored } from "../../xpath/compile/code.js";
import { asArray } from "../../xpath/compile/convert.js";
import type { Focus } from "../../xpath/compile/environment.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { Global } from "../read/program.js";
import { suppliedValue } from "../runtime/start.js";
import {
  changing,
  declared,
  environmentOf,
  FRESH_CONTEXT,
  type Generation,
  placed,
  type Scope,
  topScope,
  traced,
} from "./scope.js";
import { parameterValue } from "./templates.js";
import { valueOfBinding } from "./values.js";

const SOURCE_FOCUS: Focus = { item: { js: "t.source", item: NODE, occurs: "optional" }, position: "1", size: "1" };

interface Entry {
  readonly global: Global;
  readonly slot: number;
  started?: boolean;
  /** Only its type counts. */
  value?: Code;
  definition?: Js;
}

/** Global variables and parameters (XSLT 2.0, 9.5). Each is generated at its first use, so that its type is known. */
export class Globals {
  readonly #generation: Generation;
  readonly #entries = new Map<number, Entry>();

  constructor(generation: Generation) {
    this.#generation = generation;
    for (const [fingerprint, global] of generation.program.globals) {
      this.#entries.set(fingerprint, { global, slot: this.#entries.size });
    }
  }

  reference(name: QName, scope: Scope): Code | undefined {
    const entry = this.#entries.get(name.fingerprint);
    if (!entry) return undefined;
    this.#generate(entry);
    // Only a global that refers to itself has no type yet.
    entry.value ??= { ...(entry.global.as ?? ANYTHING), js: "" };
    const compute = declared(scope, identifierOf(entry));
    return stored(
      entry.value,
      `(t.globals[${entry.slot}] ?? t.global(${entry.slot}, ${literal(name.lexical)}, ${compute}))`,
    );
  }

  /** The function that computes each, by its identifier. */
  definitions(): Map<Js, Js> {
    const entries = [...this.#entries.values()];
    for (const entry of entries) this.#generate(entry);
    return new Map(entries.map((entry) => [identifierOf(entry), entry.definition ?? ""]));
  }

  #generate(entry: Entry): void {
    if (entry.started) return;
    entry.started = true;
    const { global } = entry;
    const { name, isParameter, location } = global;
    const { unit } = this.#generation;
    const scope = topScope(
      this.#generation,
      `${isParameter ? "param" : "variable"} name="${name.lexical}"`,
      SOURCE_FOCUS,
    );
    const value = placed(location, () =>
      isParameter ? parameterValue(global, "supplied", scope) : valueOfBinding(global, scope),
    );
    const result = entry.value && !global.as ? asArray(value, environmentOf(scope, global.statics)) : value.js;
    entry.value ??= value;
    const lookUp = isParameter ? `const supplied = ${unit.call(suppliedValue, "t", unit.constant(name))};\n` : "";
    const body = traced(scope, location, lookUp + changing(scope, FRESH_CONTEXT, `return ${result};`));
    entry.definition = `function ${identifierOf(entry)}(t) ${body}`;
  }
}

function identifierOf({ slot }: Entry): Js {
  return `global${slot}`;
}
