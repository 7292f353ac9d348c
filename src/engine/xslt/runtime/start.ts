import { NO_NAME, type QName } from "../../xml/names.js";
import type { Receiver } from "../../xml/receiver.js";
import type { Tree } from "../../xml/tree.js";
import { fail } from "../../xpath/error.js";
import { type Sequence, untyped } from "../../xpath/values/items.js";
import type { Run } from "../engine.js";
import { applyTemplates } from "./apply.js";
import { runError } from "./failure.js";
import type { Output } from "./output.js";
import { writePrincipalResult } from "./results.js";
import { finish } from "./tail-calls.js";
import { type Executable, Transformation } from "./transformation.js";

// Initiating a transformation (XSLT 2.0, 2.3 and 2.4).

export function transform(executable: Executable, source: Tree | undefined, receiver: Receiver, run: Run): void {
  try {
    const t = new Transformation(executable, source, run);
    requireParameters(t);
    writePrincipalResult(t, receiver, (out) => {
      if (run.initialTemplate) callInitialTemplate(t, out, run.initialTemplate);
      else applyInitialMode(t, out, run.initialMode ?? NO_NAME);
    });
  } catch (thrown) {
    throw runError(thrown, { uri: executable.program.uri });
  }
}

/** What the caller gave for a global parameter. */
export function suppliedValue({ run }: Transformation, name: QName): Sequence | undefined {
  for (const [each, value] of run.typedParameters ?? []) {
    if (each.fingerprint === name.fingerprint) return value;
  }
  const text = name.uri === "" ? run.parameters.get(name.local) : undefined;
  return text === undefined ? undefined : [untyped(text)];
}

function requireParameters(t: Transformation): void {
  for (const { name, required } of t.executable.globals) {
    if (required && !suppliedValue(t, name)) fail("XTDE0050", `the parameter $${name.lexical} is required.`);
  }
}

function callInitialTemplate(t: Transformation, out: Output, name: QName): void {
  const { templates, templateRoutines } = t.executable;
  const index = templates.findIndex((each) => each.name.fingerprint === name.fingerprint);
  if (index < 0) fail("XTDE0040", `no template is named ${name.lexical}.`);
  if (t.run.initialMode) fail("XTDE0047", "a transformation starts with a template or in a mode, not both.");
  const required = templates[index].parameters.find((each) => each.required);
  if (required) fail("XTDE0060", `the initial template cannot require the parameter $${required.name.lexical}.`);
  finish(t, templateRoutines[index](t, out, t.source, 1, 1, 0));
}

function applyInitialMode(t: Transformation, out: Output, name: QName): void {
  const { modes, program } = t.executable;
  const isNamed = (each: QName): boolean => each.fingerprint === name.fingerprint;
  const isDeclared = name === NO_NAME || program.declaredModes.some(isNamed);
  const mode = modes.get(name.fingerprint);
  if (!mode || !isDeclared) fail("XTDE0045", `no template has the mode ${name.lexical}.`);
  applyTemplates(t, out, mode, [t.source ?? fail("XTDE0044", "there is neither a source nor an initial template.")]);
}
