import { NO_NAME, nameOfCode, type QName } from "../../xml/names.js";
import { call, constant, declare, fixedVariable, list, record, returning, use } from "../../xpath/typed/build.js";
import type { Term, Variable } from "../../xpath/typed/tree.js";
import { OPAQUE } from "../../xpath/typed/types.js";
import type { ByName, Program, Template } from "../read/program.js";
import { byName, type TemplateHead } from "../runtime/executable.js";
import type { Linked } from "../runtime/transformation.js";
import { checkAccumulator } from "./accumulators.js";
import { defineFunction, headOf } from "./functions.js";
import { Globals } from "./globals.js";
import { checkBody } from "./instructions.js";
import { StylesheetNames } from "./names.js";
import { newRoutine, type Routine } from "./routines.js";
import { checkRule, keyTable, modeTable } from "./rules.js";
import type { Checking } from "./scope.js";
import { attributeSet, namedTemplate } from "./templates.js";

/** The first pass. It gives statements that declare the whole stylesheet, and return it as `Linked`. */
export function checkProgram(program: Program): Term[] {
  const templates = [...program.namedTemplates.values()];
  const templateRoutines = new Map(templates.map((template, index) => [template, newRoutine(`template${index}`)]));
  const functions = program.functions.map(headOf);
  const functionRoutines = functions.map((_, index) => newRoutine(`function${index}`));
  const modes = new Identifiers("mode");
  const attributeSets = new Identifiers("attributeSet");
  const keyNames = [...program.keys.values()].map(([{ name }]) => name);
  const checking: Checking = {
    program,
    names: new StylesheetNames({
      functions,
      routine: (index) => functionRoutines[index],
      keys: keyNames,
      global: (name) => globals.reference(name),
      observe: (part) => checking.observed.add(part),
    }),
    observed: new Set(),
    frames: [],
    body: checkBody,
    mode: (name) => use(modes.of(name)),
    routineOf: (template) => templateRoutines.get(template) as Routine,
    attributeSet: (name) => attributeSets.of(name),
  };
  const globals: Globals = new Globals(checking);
  const declaredModes = [
    NO_NAME,
    program.defaultMode,
    ...[...program.modes.values()].map(({ name }) => name),
    ...program.rules.flatMap((rule) => (rule.modes === "all" ? [] : rule.modes)),
  ];
  for (const name of declaredModes) checking.mode(name);

  const checkedGlobals = globals.finish();
  const keys = tableOf(program.keys, (declarations) => keyTable(declarations, checking));
  const accumulators = tableOf(program.accumulators, (each) => checkAccumulator(each, checking));
  const definitions = [
    ...checkedGlobals.definitions,
    ...program.functions.map((definition, index) => defineFunction(definition, functionRoutines[index], checking)),
    ...[...program.attributeSets.values()].map((each) => attributeSet(each, checking)),
    ...templates.map((template) => namedTemplate(template, checking)),
  ];
  const rules = program.rules.map((rule, index) => checkRule(rule, index, checking));
  const { uri, dialect, spaceRules, staticParameters } = program;
  const linked = record({
    program: record({
      uri: constant(uri),
      dialect: constant(dialect),
      spaceRules: constant(spaceRules),
      librarySpaceRules: constant(program.librarySpaceRules),
      privates: constant(program.privates),
      staticParameters: constant(staticParameters),
      outputs: tableOf(program.outputs, constant),
      declaredModes: constant([...new Set(declaredModes)]),
      modeAccumulators: tableOf(program.modes, (mode) => constant(mode.accumulators)),
      defaultMode: constant(program.defaultMode),
      globalContextItem: constant(program.globalContextItem),
    } satisfies Record<keyof Linked["program"], Term>),
    modes: tableOf(modes.byName, use),
    keys,
    accumulators,
    keyNames: constant(keyNames),
    globals: constant(checkedGlobals.heads),
    globalRoutines: list(checkedGlobals.routines),
    functions: constant(functions),
    functionRoutines: list(functionRoutines.map(({ reference }) => reference)),
    templates: constant(
      [...program.namedTemplates].map(([name, template]) => templateHead(nameOfCode(name), template)),
    ),
    templateRoutines: list([...templateRoutines.values()].map(({ reference }) => reference)),
  } satisfies Record<keyof Linked, Term>);
  return [
    ...definitions,
    ...rules.flatMap((rule) => rule.definitions),
    ...[...modes.byName].map(([name, variable]) => declare(variable, modeTable(nameOfCode(name), rules, checking))),
    returning(linked),
  ];
}

/** Gives each name of one kind an identifier. */
class Identifiers {
  readonly byName = new Map<number, Variable>();
  readonly #kind: string;

  constructor(kind: string) {
    this.#kind = kind;
  }

  of({ fingerprint }: QName): Variable {
    const variable = this.byName.get(fingerprint) ?? fixedVariable(`${this.#kind}${this.byName.size}`);
    this.byName.set(fingerprint, variable);
    return variable;
  }
}

/** The same table in the linked code, where names have other fingerprints. */
export function tableOf<Value>(table: ByName<Value>, termOf: (value: Value) => Term): Term {
  const names = constant([...table.keys()].map(nameOfCode));
  return call(OPAQUE, byName, names, list([...table.values()].map((value) => termOf(value))));
}

function templateHead(name: QName, { parameters }: Template): TemplateHead {
  return {
    name,
    parameters: parameters.map((each) => ({ name: each.name })),
  };
}
