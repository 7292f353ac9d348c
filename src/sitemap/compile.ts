import { findComponent } from "../components/registry.js";
import { flag } from "../config/configuration.js";
import { DEFAULT_POOL_SIZES } from "../config/pool-sizes.js";
import { ImagoError } from "../errors.js";
import type { Declaration } from "../pipeline/plan.js";
import { didYouMean } from "../suggest.js";
import { rootElement, type XmlNode } from "../xml/node.js";
import type { Tree } from "../xml/tree.js";
import { type ComponentKind, Declarations, requiredAttribute, type SitemapListener } from "./declarations.js";
import type { ParameterTemplates, PipelineNode, Sitemap, SitemapNode, StepTemplate } from "./model.js";
import { compileTemplate, type Template } from "./variables.js";

const SITEMAP_NAMESPACE = "http://apache.org/cocoon/sitemap/1.0";

const AGGREGATOR: Declaration = {
  name: "aggregate",
  className: "imago:aggregate",
  configuration: { name: "generator", attributes: {}, text: "", children: [] },
  pool: DEFAULT_POOL_SIZES,
  location: { uri: "" },
  key: "aggregate",
};

type ElementCompiler = (element: XmlNode, declarations: Declarations) => SitemapNode;

const ELEMENTS = new Map<string, ElementCompiler>([
  ["match", match],
  ["generate", (element, declarations) => ({ kind: "generate", ...step(element, "generator", declarations) })],
  ["aggregate", aggregate],
  ["transform", (element, declarations) => ({ kind: "transform", ...step(element, "transformer", declarations) })],
  ["serialize", (element, declarations) => ({ kind: "serialize", ...last(element, "serializer", declarations) })],
  ["read", (element, declarations) => ({ kind: "read", ...last(element, "reader", declarations) })],
  ["redirect-to", redirect],
  ["mount", mount],
  ["select", unsupported],
  ["act", unsupported],
  ["call", unsupported],
]);

/** Children that the enclosing element reads itself. */
const NOT_STEPS = ["parameter", "handle-errors"];

export function compileSitemap(tree: Tree, parent: Declarations | undefined, listener: SitemapListener): Sitemap {
  const root = rootElement(tree);
  if (root?.name.local !== "sitemap" || root.name.uri !== SITEMAP_NAMESPACE) {
    const message = `the root element must be "sitemap" in the namespace ${SITEMAP_NAMESPACE}.`;
    throw new ImagoError("IMAGO_SITEMAP", message, root?.location ?? tree.location(0));
  }
  const declarations = new Declarations(root.elements("components"), parent, listener);
  const pipelines = root.elements("pipelines").flatMap((section) => section.elements());
  return {
    declarations,
    pipelines: pipelines
      .filter(({ name }) => !["component-configurations", "handle-errors"].includes(name.local))
      .map((each) => pipeline(each, declarations)),
  };
}

function pipeline(element: XmlNode, declarations: Declarations): PipelineNode {
  if (element.name.local !== "pipeline") throw unknownElement(element, ["pipeline", "handle-errors"]);
  return {
    ...step(element, "pipe", declarations),
    internalOnly: flag(element.attribute("internal-only")),
    children: children(element, declarations),
  };
}

function children(parent: XmlNode, declarations: Declarations): SitemapNode[] {
  return parent
    .elements()
    .filter(({ name }) => !NOT_STEPS.includes(name.local))
    .map((element) => {
      const compile = element.name.uri === SITEMAP_NAMESPACE ? ELEMENTS.get(element.name.local) : undefined;
      if (!compile) throw unknownElement(element, ELEMENTS.keys());
      return compile(element, declarations);
    });
}

function unknownElement({ name, parent, location }: XmlNode, known: Iterable<string>): ImagoError {
  const remedy =
    name.uri === SITEMAP_NAMESPACE ? didYouMean(name.local, known) : " It is not in the sitemap's namespace.";
  return new ImagoError("IMAGO_SITEMAP", `${name.lexical} cannot stand in ${parent?.name.lexical}.${remedy}`, location);
}

function optional(element: XmlNode, name: string): Template | undefined {
  const text = element.attribute(name);
  return text === undefined ? undefined : compileTemplate(text, element.location);
}

function required(element: XmlNode, name: string): Template {
  return compileTemplate(requiredAttribute(element, name), element.location);
}

function parameters(element: XmlNode): ParameterTemplates {
  return element.elements("parameter").map((each) => [required(each, "name"), required(each, "value")]);
}

function step(element: XmlNode, kind: ComponentKind, declarations: Declarations): StepTemplate {
  return {
    declaration: declarations.namedBy(element, kind),
    src: optional(element, "src"),
    parameters: parameters(element),
    location: element.location,
  };
}

function last(element: XmlNode, kind: ComponentKind, declarations: Declarations): StepTemplate & { status?: Template } {
  return {
    ...step(element, kind, declarations),
    mimeType: optional(element, "mime-type"),
    status: optional(element, "status-code"),
  };
}

function match(element: XmlNode, declarations: Declarations): SitemapNode {
  const common = step(element, "matcher", declarations);
  const pattern = required(element, "pattern");
  const matcher = findComponent("matcher", common.declaration);
  const test =
    pattern.constant === undefined ? undefined : matcher?.compile(pattern.constant, common.declaration.configuration);
  return { kind: "match", ...common, pattern, test, children: children(element, declarations) };
}

function aggregate(element: XmlNode): SitemapNode {
  const { location } = element;
  requiredAttribute(element, "element");
  return {
    kind: "generate",
    declaration: AGGREGATOR,
    parameters: ["element", "ns", "prefix"].map((name) => [
      compileTemplate(name, location),
      compileTemplate(element.attribute(name) ?? "", location),
    ]),
    parts: element.elements("part").map((part) => ({
      src: required(part, "src"),
      element: optional(part, "element"),
      ns: optional(part, "ns"),
      prefix: optional(part, "prefix"),
      stripRoot: optional(part, "strip-root"),
    })),
    location,
  };
}

function redirect(element: XmlNode): SitemapNode {
  if (element.attribute("resource") !== undefined) return unsupported(element);
  const permanent = flag(element.attribute("permanent"));
  return { kind: "redirect", uri: required(element, "uri"), permanent, location: element.location };
}

function mount(element: XmlNode): SitemapNode {
  const { location } = element;
  return { kind: "mount", src: required(element, "src"), uriPrefix: optional(element, "uri-prefix"), location };
}

function unsupported({ name, location }: XmlNode): SitemapNode {
  return { kind: "unsupported", what: name.lexical, location };
}
