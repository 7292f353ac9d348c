import { describePlace } from "../../../base/errors.js";
import { NO_NAME, type QName } from "../../xml/names.js";
import { parsePattern } from "../patterns/pattern.js";
import { declaredName, optional, parseName, patternIn, referenceTo, typeIn, unreserved } from "./attributes.js";
import { readParameters } from "./bindings.js";
import { readBody } from "./body.js";
import { readContextItem } from "./context-item.js";
import type { StyleElement } from "./element.js";
import type { Place } from "./place.js";
import type { InstructionOf } from "./instructions.js";
import { isDecimal, tokensOf } from "./place.js";
import { type Ranked, winners } from "./precedence.js";
import type { Program, Template, TemplateRule } from "./program.js";

/** Sections 6 and 10.1. A simplified module is one rule for the root. */
export function readTemplates(declarations: readonly Ranked[]): Pick<Program, "rules" | "namedTemplates"> {
  const templates = declarations.map((declaration) => ({
    template: declaration.element.isXslt ? readTemplate(declaration) : readSimplified(declaration),
    ...declaration,
  }));
  const named = winners(
    templates.filter(({ template }) => template.name),
    ({ template }) => (template.name ?? NO_NAME).fingerprint,
    ({ element }, rival) => {
      const other = describePlace(rival.element.location);
      element.fail("XTSE0660", `a template named "${element.attribute("name")}" is already declared at ${other}.`);
    },
  );
  return {
    rules: templates.map(({ template }) => template).filter((each): each is TemplateRule => "match" in each),
    namedTemplates: new Map([...named].map(([name, { template }]) => [name, template])),
  };
}

/** Checks a call against the template that it names. */
export function checkCall(call: InstructionOf<"call-template">, element: Place, template?: Template): void {
  const { lexical } = call.name;
  if (!template) element.fail("XTSE0650", `no template is named "${lexical}".`);
  const declared = template.parameters.filter(({ tunnel }) => !tunnel);
  const given = call.parameters.filter(({ tunnel }) => !tunnel);
  const missing = declared.find(({ name, required }) => required && !includes(given, name));
  if (missing) element.fail("XTSE0690", `the template "${lexical}" requires the parameter "${missing.name.lexical}".`);
  const extra = !call.statics.dialect.compatible && given.find(({ name }) => !includes(declared, name));
  if (extra) element.fail("XTSE0680", `the template "${lexical}" has no parameter "${extra.name.lexical}".`);
}

function includes(parameters: readonly { name: QName }[], { fingerprint }: QName): boolean {
  return parameters.some(({ name }) => name.fingerprint === fingerprint);
}

function readTemplate({ element, precedence, lowestImported }: Ranked): Template | TemplateRule {
  const name = optional(declaredName, element, "name");
  const match = optional(patternIn, element, "match");
  if (!name && !match) element.fail("XTSE0500", `${element.name.lexical} needs a match or a name.`);
  if (!match && (element.has("mode") || element.has("priority"))) {
    element.failStrictly("XTSE0500", "a template without a match cannot have a mode or a priority.");
  }
  const [first] = element.content;
  const declared = typeof first === "object" && first.xslt === "context-item" ? first.check() : undefined;
  const contextItem = declared && readContextItem(declared);
  if (!name && contextItem?.use === "absent") declared?.fail("XTSE0020", "a template rule always has a context item.");
  const [parameters, rest] = element.leading("param", element.content.slice(declared ? 1 : 0));
  const template: Template = {
    name,
    ...element.placed,
    label: name ? `template name="${name.lexical}"` : `template match="${element.attribute("match")}"`,
    contextItem,
    parameters: readParameters(parameters, readBody),
    as: typeIn(element),
    body: readBody(element, rest),
    precedence,
    lowestImported,
  };
  return match
    ? { match, priority: priorityOf(element), modes: linkedModes(element, modesOf(element)), ...template }
    : template;
}

function readSimplified({ element, precedence, lowestImported }: Ranked): TemplateRule {
  const { statics } = element;
  return {
    ...element.placed,
    name: undefined,
    label: 'template match="/"',
    parameters: [],
    as: undefined,
    body: readBody(element, [element]),
    precedence,
    lowestImported,
    match: { pattern: parsePattern("/", statics), statics },
    priority: undefined,
    modes: linkedModes(element, [NO_NAME]),
  };
}

function priorityOf(element: StyleElement): number | undefined {
  const text = element.attribute("priority");
  if (text === undefined) return undefined;
  const priority = Number(text);
  const message = `the priority "${text}" is not a decimal number.`;
  if (Number.isNaN(priority)) element.fail("XTSE0530", message);
  if (!isDecimal(text)) element.failStrictly("XTSE0530", message);
  return priority;
}

function linkedModes(element: StyleElement, modes: TemplateRule["modes"]): TemplateRule["modes"] {
  return modes === "all"
    ? (element.reading.allModes ?? modes)
    : modes.map((mode) => referenceTo("mode", mode, element));
}

function modesOf(element: StyleElement): TemplateRule["modes"] {
  const text = element.attribute("mode");
  if (text === undefined) return [element.scope.defaultMode];
  const tokens = tokensOf(text);
  if (tokens.length > 1 || text.includes("#")) element.reading.needsSaxon();
  if (tokens.length === 1 && tokens[0] === "#all") return "all";
  const modes = tokens.map((token) => {
    if (token === "#default") return element.scope.defaultMode;
    return token === "#unnamed" ? NO_NAME : unreserved(element, parseName(element, token, "XTSE0550"));
  });
  if (modes.length === 0 || new Set(modes.map(({ fingerprint }) => fingerprint)).size < modes.length) {
    element.fail("XTSE0550", `mode is "${text}", but must name at least one mode, and each only once.`);
  }
  return modes;
}
