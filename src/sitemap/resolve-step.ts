import { flag } from "../config/configuration.js";
import type { Part, Step } from "../pipeline/plan.js";
import type { RouteContext } from "../pipeline/routing-component.js";
import type { ParameterTemplates, PartTemplate, StepTemplate } from "./model.js";
import type { Level, Template, Value } from "./variables.js";

type ResolvedParameters = Pick<Step, "parameters" | "untrusted" | "pieces">;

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
  const pieces: Record<string, readonly string[] | undefined> = Object.create(null);
  for (const [nameTemplate, valueTemplate] of templates) {
    const name = textOf(nameTemplate, level, context);
    const value = valueTemplate.evaluate(level, context);
    parameters[name] = value.text;
    pieces[name] = value.trusted ? undefined : value.pieces;
    if (!value.trusted) untrusted.push(name);
  }
  return { parameters, untrusted, pieces };
}

/** Fills in the variables of an element that names a component. */
export function resolveStep(
  template: StepTemplate,
  level: Level | undefined,
  context: RouteContext,
  nameOf = (src: Value) => src.text,
): Step {
  const { declaration, location } = template;
  const { parameters, untrusted, pieces } = resolveParameters(template.parameters, level, context);
  const untrustedSources: string[] = [];
  const srcOf = (src: Template | undefined): string => {
    if (!src || src.constant !== undefined) return src?.constant ?? "";
    const value = src.evaluate(level, context);
    const { text, trusted, pieces = ["", text] } = value;
    if (!trusted) untrustedSources.push(...pieces.filter((_, place) => place % 2 === 1));
    return nameOf(value);
  };
  return {
    declaration,
    src: srcOf(template.src),
    untrustedSources,
    parameters,
    untrusted,
    pieces,
    mimeType: textOf(template.mimeType, level, context) || declaration.configuration.attributes["mime-type"],
    parts: template.parts?.map((part) => resolvePart(part, srcOf(part.src), level, context)),
    serializers: template.serializers,
    location,
  };
}

function resolvePart(part: PartTemplate, src: string, level: Level | undefined, context: RouteContext): Part {
  return {
    src,
    element: textOf(part.element, level, context),
    ns: textOf(part.ns, level, context),
    prefix: textOf(part.prefix, level, context),
    stripRoot: flag(textOf(part.stripRoot, level, context)),
  };
}
