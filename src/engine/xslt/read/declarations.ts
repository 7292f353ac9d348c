import { describePlace } from "../../../base/errors.js";
import { YES, YES_OR_NO } from "../output.js";
import {
  choiceIn,
  declaredName,
  attributeSetsIn,
  expressionIn,
  flagIn,
  optional,
  patternIn,
  typeIn,
} from "./attributes.js";
import { hasDefault, readParameter, readParameters } from "./bindings.js";
import { readBody } from "./body.js";
import type { StyleElement } from "./element.js";
import { trim } from "./place.js";
import { groupedByName, type Ranked, readEach, winners } from "./precedence.js";
import type { AttributeSet, ByName, Global, Key, StylesheetFunction } from "./program.js";
import { knownCollation } from "./scope.js";
import { asConstant } from "./static-variables.js";

/** Section 9.5. */
export function readGlobals(declarations: readonly Ranked[]): ByName<Global> {
  const chosen = winners(
    readEach(declarations, (declaration) => ({ global: readGlobal(declaration.element), ...declaration })),
    ({ global }) => global.name.fingerprint,
    ({ element, global }, rival) => {
      const other = describePlace(rival.global.location);
      element.slip("XTSE0630", `$${global.name.lexical} is already declared at ${other}.`);
    },
  );
  return new Map([...chosen].map(([name, { global }]) => [name, global]));
}

function readGlobal(element: StyleElement): Global {
  const { tunnel, ...binding } = readParameter(element, readBody);
  if (tunnel) element.mistake("XTSE0020", "a global parameter cannot be a tunnel parameter.");
  return asConstant({ isParameter: element.xslt === "param", ...binding }, element);
}

/** Section 10.3, and EXSLT's func:function. */
export function readFunctions(declarations: readonly Ranked[]): StylesheetFunction[] {
  const chosen = winners(
    readEach(declarations, (declaration) => ({ ...declaration, read: readFunction(declaration.element) })),
    ({ read }) => `${read.name.fingerprint}#${read.parameters.length}`,
    ({ element, read }, rival) => {
      const other = describePlace(rival.read.location);
      element.mistake("XTSE0770", `${read.name.lexical}() with as many parameters is already declared at ${other}.`);
    },
  );
  return [...chosen.values()].map(({ read }) => read);
}

function readFunction(element: StyleElement): StylesheetFunction {
  const name = declaredName(element);
  if (name.uri === "") element.mistake("XTSE0740", `the name of the function ${name.lexical}() needs a prefix.`);
  const [parameters, rest] = element.leading("param");
  if (element.isXslt) parameters.forEach(checkFunctionParameter);
  return {
    ...element.placed,
    name,
    parameters: readParameters(parameters, readBody),
    as: typeIn(element),
    body: readBody(element, rest),
    override: overrides(element),
    isMemoized: isMemoized(element),
    isExslt: !element.isXslt,
  };
}

function overrides(element: StyleElement): boolean {
  const override = flagIn(element, "override-extension-function", flagIn(element, "override", true));
  if (override !== flagIn(element, "override", override)) {
    element.fail("XTSE0020", "override and override-extension-function mean the same, and must not differ.");
  }
  return override;
}

/** Sections 10.3.7 and 10.3.8. */
function isMemoized(element: StyleElement): boolean {
  const isNew = choiceIn(element, "new-each-time", [...YES_OR_NO, "maybe"]) ?? "maybe";
  return flagIn(element, "cache") || (isNew !== "maybe" && !YES.includes(isNew));
}

function checkFunctionParameter(parameter: StyleElement): void {
  if (hasDefault(parameter)) parameter.mistake("XTSE0760", "a function's parameter cannot have a default value.");
  if (flagIn(parameter, "tunnel"))
    parameter.mistake("XTSE0020", "a function's parameter cannot be a tunnel parameter.");
  if (!flagIn(parameter, "required", true)) parameter.mistake("XTSE0020", "a function's parameter is always required.");
}

/** Section 16.3.1. */
export function readKeys(declarations: readonly Ranked[]): ByName<Key[]> {
  const keys = new Map<number, Key[]>();
  for (const [name, group] of groupedByName(declarations)) {
    const read = group.map(({ element }) => readKey(element));
    const odd = read.findIndex(({ collation }) => collation !== read[0].collation);
    group[odd]?.element.mistake("XTSE1220", `the keys named "${read[0].name.lexical}" have different collations.`);
    const unlike = read.findIndex(({ composite }) => composite !== read[0].composite);
    group[unlike]?.element.fail("XTSE1222", `only some of the keys named "${read[0].name.lexical}" are composite.`);
    keys.set(name, read);
  }
  return keys;
}

function readKey(element: StyleElement): Key {
  const { statics, reading, content } = element;
  if (content.length > 0) reading.needsSaxon();
  const body = readBody(element);
  if (element.has("use") === content.length > 0) {
    element.mistake("XTSE1205", `${element.name.lexical} needs either a use attribute or content.`);
  }
  const written = trim(element.attribute("collation") ?? statics.defaultCollation);
  const collation = knownCollation(written, statics.baseUri, reading);
  if (!collation) element.mistake("XTSE1210", `"${written}" is not a known collation.`);
  return {
    ...element.placed,
    name: declaredName(element),
    match: patternIn(element, "match"),
    select: optional(expressionIn, element, "use"),
    body,
    collation: collation ?? statics.defaultCollation,
    composite: flagIn(element, "composite"),
  };
}

/** Section 10.2. */
export function readAttributeSets(declarations: readonly Ranked[]): ByName<AttributeSet[]> {
  const groups = [...groupedByName(declarations)];
  const sets = new Map(groups.map(([name, group]) => [name, group.map(({ element }) => readAttributeSet(element))]));
  for (const [name, [{ element }]] of groups) {
    // A set that grows while it is iterated: all that this one uses, at any depth.
    const reached = new Set(usedBy(sets.get(name)));
    for (const other of reached) for (const used of usedBy(sets.get(other))) reached.add(used);
    if (reached.has(name)) element.fail("XTSE0720", `the attribute set "${element.attribute("name")}" uses itself.`);
  }
  return sets;
}

function usedBy(sets: readonly AttributeSet[] = []): number[] {
  return sets.flatMap(({ attributeSets }) => attributeSets.map(({ fingerprint }) => fingerprint));
}

function readAttributeSet(element: StyleElement): AttributeSet {
  flagIn(element, "streamable");
  return {
    ...element.placed,
    name: declaredName(element),
    attributeSets: attributeSetsIn(element),
    body: readBody(element, element.parts("attribute")),
  };
}
