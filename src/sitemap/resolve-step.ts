import { flag } from "../config/configuration.js";
import type { Part, Step } from "../pipeline/plan.js";
import type { RouteContext } from "../pipeline/routing-component.js";
import type { ParameterTemplates, PartTemplate, StepTemplate } from "./model.js";
import type { Level, Template } from "./variables.js";

type ResolvedParameters = Pick<Step, "parameters" | "untrusted">;

const NO_PARAMETERS: ResolvedParameters = { parameters: Object.freeze(Object.create(null)), untrusted: [] };

export function textOf(template: Template | undefined, level: Level | undefined, context: RouteContext): string {
  return template ? (template.constant ?? template.evaluate(level, context).text) : "";
}

export function resolveParameters(
  templates: ParameterTemplates,
  level: Level | undefined,
  context: RouteContext,
): ResolvedParameters {
  if (templates.length === 0) return NO_PARAMETERS;
  const parameters: Record<string, string> = Object.create(null);
  const untrusted: string[] = [];
  for (const [nameTemplate, valueTemplate] of templates) {
    const name = textOf(nameTemplate, level, context);
    const { text, trusted } = valueTemplate.evaluate(level, context);
    parameters[name] = text;
    if (!trusted) untrusted.push(name);
  }
  return { parameters, untrusted };
}

/** Fills in the variables of an element that names a component. */
export function resolveStep(template: StepTemplate, level: Level | undefined, context: RouteContext): Step {
  const { declaration, location } = template;
  const { parameters, untrusted } = resolveParameters(template.parameters, level, context);
  return {
    declaration,
    src: textOf(template.src, level, context),
    parameters,
    untrusted,
    mimeType: textOf(template.mimeType, level, context) || declaration.configuration.attributes["mime-type"],
    parts: template.parts?.map((part) => resolvePart(part, level, context)),
    serializers: template.serializers,
    location,
  };
}

function resolvePart(part: PartTemplate, level: Level | undefined, context: RouteContext): Part {
  return {
    src: textOf(part.src, level, context),
    element: textOf(part.element, level, context),
    ns: textOf(part.ns, level, context),
    prefix: textOf(part.prefix, level, context),
    stripRoot: flag(textOf(part.stripRoot, level, context)),
  };
}
