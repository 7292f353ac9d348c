import { STANDARD } from "../../dialect.js";
import type { CompileOptions } from "../engine.js";
import type { Modules } from "../modules.js";
import { declaredName } from "./attributes.js";
import { declareAccumulators, readAccumulators } from "./accumulators.js";
import { readBody } from "./body.js";
import { readGlobalContextItem } from "./context-item.js";
import { readDecimalFormats } from "./decimal-formats.js";
import { readAttributeSets, readFunctions, readGlobals, readKeys } from "./declarations.js";
import type { StyleElement } from "./element.js";
import { readAliases } from "./literal.js";
import { readModes } from "./modes.js";
import { readCharacterMaps, readOutputs } from "./outputs.js";
import { defaultModeOf, groupedByName, rankDeclarations } from "./precedence.js";
import type { Program } from "./program.js";
import { BeyondXalan, Reading } from "./reading.js";
import { readSpaceRules } from "./space.js";
import { isStatic } from "./static-variables.js";
import { EXSLT_FUNCTIONS } from "./syntax.js";
import { checkCall, readTemplates } from "./templates.js";

/** Throws IMAGO_XSLT_COMPILE for a static error. */
export function readProgram(
  modules: Modules,
  { dialect = STANDARD, host, staticParameters }: Partial<CompileOptions> = {},
): Program {
  try {
    return read(modules, new Reading(dialect, host, staticParameters));
  } catch (thrown) {
    if (thrown instanceof BeyondXalan) return read(modules, new Reading(STANDARD, host, staticParameters));
    throw thrown;
  }
}

function read(modules: Modules, reading: Reading): Program {
  const declarations = rankDeclarations(modules, reading);
  const all = (...kinds: string[]) => declarations.filter(({ element }) => kinds.includes(kindOf(element)));

  all("import-schema")[0]?.element.fail("XTSE1650", "Imago does not import schemas.");
  readAliases(all("namespace-alias"), reading);
  readDecimalFormats(all("decimal-format"), reading);
  readCharacterMaps(all("character-map"), reading);
  for (const name of groupedByName(all("attribute-set")).keys()) reading.attributeSetNames.add(name);
  declareAccumulators(all("accumulator"), reading);

  const program: Program = {
    uri: modules.principal.uri,
    dialect: reading.dialect,
    ...readTemplates(all("template")),
    modes: readModes(all("mode")),
    defaultMode: defaultModeOf(modules.principal, reading),
    globalContextItem: readGlobalContextItem(all("global-context-item")),
    globals: readGlobals(all("variable", "param")),
    staticParameters: all("param").flatMap(({ element }) => (isStatic(element) ? declaredName(element) : [])),
    functions: readFunctions(all("function")),
    keys: readKeys(all("key")),
    accumulators: readAccumulators(all("accumulator"), readBody),
    attributeSets: readAttributeSets(all("attribute-set")),
    outputs: readOutputs(all("output"), reading),
    spaceRules: readSpaceRules(all("strip-space", "preserve-space")),
    collations: reading.collations,
  };
  for (const { call, element } of reading.calls) {
    checkCall(call, element, program.namedTemplates.get(call.name.fingerprint));
  }
  return program;
}

/** The declaration of XSLT that a top-level element is or stands for; "" for the stylesheet's own data. */
function kindOf({ scope, name, xslt }: StyleElement): string {
  if (scope.module.simplified) return "template";
  return name.uri === EXSLT_FUNCTIONS && name.local === "function" ? "function" : xslt;
}
