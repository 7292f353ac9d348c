import { NO_NAME, nameOfCode } from "../../xml/names.js";
import { type Js, Unit } from "../../xpath/compile/unit.js";
import type { Program } from "../read/program.js";
import type { Linked } from "../runtime/transformation.js";
import { Calls } from "./calls.js";
import { Globals } from "./globals.js";
import { inheritedBy } from "./inherited.js";
import { generateBody } from "./instructions.js";
import { modeIdentifier, templateIdentifier } from "./invocations.js";
import { keyTable, modeTable, templateRules } from "./rules.js";
import type { Generation } from "./scope.js";
import { defineFunction, functionIdentifier } from "./stylesheet-functions.js";
import { attributeSet, namedTemplate } from "./templates.js";

/** Turns a stylesheet into one piece of JavaScript, and links it. */
export function generate(program: Program): Linked {
  const generation: Generation = {
    program,
    unit: new Unit(),
    inherited: inheritedBy(program),
    frames: [],
    modes: new Set([NO_NAME.fingerprint]),
    body: generateBody,
    global: (name, scope) => globals.reference(name, scope),
    call: (call, env, scope) => calls.compile(call, env, scope),
  };
  const globals = new Globals(generation);
  const calls = new Calls(program);

  const globalFunctions = globals.definitions();
  const templates = new Map(
    [...program.namedTemplates.keys()].map((name) => [name, templateIdentifier(nameOfCode(name))]),
  );
  const keys = [...program.keys].map(([name, declarations]) => [name, keyTable(declarations, generation)] as const);
  const declarations = [
    ...globalFunctions.values(),
    ...program.functions.map((definition) => defineFunction(definition, generation)),
    ...[...program.attributeSets.values()].map((each) => attributeSet(each, generation)),
    ...[...program.namedTemplates].map(([name, each]) =>
      namedTemplate(each, templateIdentifier(nameOfCode(name)), generation),
    ),
    ...templateRules(generation),
  ];
  const modes = [...generation.modes];
  return generation.unit.link(`${declarations.join("\n")}
${modes.map((name) => modeTable(name, generation)).join("\n")}
return {
  modes: ${mapOf(modes.map((name) => [name, modeIdentifier(name)]))},
  namedTemplates: ${mapOf([...templates])},
  keys: ${mapOf(keys)},
  declarations: { ${[...globalFunctions.keys(), ...program.functions.map(functionIdentifier)].join(", ")} },
};`);
}

function mapOf(entries: readonly (readonly [fingerprint: number, value: Js])[]): Js {
  return `new Map([${entries.map(([fingerprint, value]) => `[${fingerprint}, ${value}]`).join(",\n")}])`;
}
