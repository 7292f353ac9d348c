import { describePlace, type Location } from "../../../base/errors.js";
import { NO_NAME, type QName } from "../../xml/names.js";
import { ANYTHING } from "../../xpath/typed/types.js";
import { parsePattern } from "../patterns/pattern.js";
import { declaredName, optional, parseName, patternIn, referenceTo, typeIn, unreserved } from "./attributes.js";
import { readParameters } from "./bindings.js";
import { readBody } from "./body.js";
import { readContextItem } from "./context-item.js";
import type { StyleElement } from "./element.js";
import type { Body, InstructionOf, Parameter } from "./instructions.js";
import { isDecimal, tokensOf } from "./place.js";
import { type Ranked, readEach, winners } from "./precedence.js";
import type { Program, Template, TemplateRule } from "./program.js";
import type { Noting } from "./reading.js";
import { failingInstruction } from "./stand-ins.js";

/** Sections 6 and 10.1. A simplified module is one rule for the root. */
export function readTemplates(declarations: readonly Ranked[]): Pick<Program, "rules" | "namedTemplates"> {
  const templates = readEach(declarations, (declaration) => ({
    template: declaration.element.isXslt ? readTemplate(declaration) : readSimplified(declaration),
    ...declaration,
  }));
  const named = winners(
    templates.filter(({ template }) => template.name),
    ({ template }) => (template.name ?? NO_NAME).fingerprint,
    ({ element }, rival) => {
      const other = describePlace(rival.element.location);
      element.mistake("XTSE0660", `a template named "${element.attribute("name")}" is already declared at ${other}.`);
    },
  );
  return {
    rules: templates.map(({ template }) => template).filter((each): each is TemplateRule => "match" in each),
    namedTemplates: new Map([...named].map(([name, { template }]) => [name, template])),
  };
}

/** Checks a call against the template that it names. */
export function checkCall(call: InstructionOf<"call-template">, element: Noting, template?: Template): void {
  const { lexical } = call.name;
  if (!template) {
    element.mistake("XTSE0650", `no template is named "${lexical}".`);
    return;
  }
  const declared = template.parameters.filter(({ tunnel }) => !tunnel);
  const given = call.parameters.filter(({ tunnel }) => !tunnel);
  const missing = declared.find(({ name, required }) => required && !includes(given, name));
  if (missing)
    element.mistake("XTSE0690", `the template "${lexical}" requires the parameter "${missing.name.lexical}".`);
  const extra = !call.statics.dialect.compatible && given.find(({ name }) => !includes(declared, name));
  if (extra) element.mistake("XTSE0680", `the template "${lexical}" has no parameter "${extra.name.lexical}".`);
}

function includes(parameters: readonly { name: QName }[], { fingerprint }: QName): boolean {
  return parameters.some(({ name }) => name.fingerprint === fingerprint);
}

function readTemplate({ element, precedence, lowestImported }: Ranked): Template | TemplateRule {
  const name = element.recover(
    () => optional(declaredName, element, "name"),
    () => undefined,
  );
  const match = optional(patternIn, element, "match");
  if (!element.has("name") && !match) element.mistake("XTSE0500", `${element.name.lexical} needs a match or a name.`);
  if (!match && (element.has("mode") || element.has("priority"))) {
    element.slip("XTSE0500", "a template without a match cannot have a mode or a priority.");
  }
  const template: Template = {
    name,
    ...element.placed,
    label: name ? `template name="${name.lexical}"` : `template match="${element.attribute("match")}"`,
    as: typeIn(element),
    ...element.recover(
      () => readContent(element),
      (mistake) => ({ parameters: [], body: [failingInstruction(mistake, element.statics)] }),
    ),
    precedence,
    lowestImported,
  };
  return match
    ? {
        match,
        priority: priorityOf(element),
        modes: linkedModes(
          element,
          element.recover(
            () => modesOf(element),
            () => [element.scope.defaultMode],
          ),
        ),
        ...template,
      }
    : template;
}

function readContent(element: StyleElement): Pick<Template, "contextItem" | "parameters" | "body"> {
  const [first] = element.content;
  const declared = typeof first === "object" && first.xslt === "context-item" ? first.check() : undefined;
  const contextItem = declared && readContextItem(declared);
  if (!element.has("name") && contextItem?.use === "absent")
    declared?.fail("XTSE0020", "a template rule always has a context item.");
  const [parts, rest] = element.leading("param", element.content.slice(declared ? 1 : 0));
  const parameters = readParameters(parts, readBody);
  const body = readBody(element, rest);
  return { contextItem, parameters: parameters.map((each) => withVariablesBefore(each, body)), body };
}

/** The default of a parameter that stands too late may use the variables before it. */
function withVariablesBefore(parameter: Parameter, body: Body): Parameter {
  const { select, location, statics } = parameter;
  const order = ({ line = 0, column = 0 }: Location) => line - (location.line ?? 0) || column - (location.column ?? 0);
  const variables = body.filter(
    (each) => each.kind === "variable" && each.location.uri === location.uri && order(each.location) < 0,
  );
  if (variables.length === 0 || (!select && parameter.body.length === 0)) return parameter;
  if (!select) return { ...parameter, body: [...variables, ...parameter.body] };
  const selected: Body = [...variables, { kind: "sequence", location, statics, select }];
  return { ...parameter, as: parameter.as ?? ANYTHING, select: undefined, body: selected };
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
  if (Number.isNaN(priority)) {
    element.mistake("XTSE0530", message);
    return undefined;
  }
  if (!isDecimal(text)) element.slip("XTSE0530", message);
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
    element.mistake("XTSE0550", `mode is "${text}", but must name at least one mode, and each only once.`);
  }
  return modes;
}
