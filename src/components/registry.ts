import { ImagoError } from "../errors.js";
import type { Declaration } from "../pipeline/plan.js";
import type { Matcher } from "../pipeline/routing-component.js";
import type { StageComponents } from "../pipeline/run.js";
import { aggregateGenerator } from "./generators/aggregate.js";
import { fileGenerator } from "./generators/file.js";
import { markdownGenerator } from "./generators/markdown.js";
import { matchers } from "./matchers/index.js";
import { resourceReader } from "./readers/resource.js";
import { serializers } from "./serializers/index.js";
import { logTransformer } from "./transformers/log.js";
import { sqlTransformer } from "./transformers/sql.js";
import { xsltTransformer } from "./transformers/xslt.js";

interface Components extends StageComponents {
  matcher: Matcher;
}

const BUILT: { readonly [Kind in keyof Components]: readonly Components[Kind][] } = {
  generator: [fileGenerator, aggregateGenerator, markdownGenerator],
  transformer: [xsltTransformer, sqlTransformer, logTransformer],
  serializer: serializers,
  reader: [resourceReader],
  matcher: matchers,
};

/** A declaration's `src` is a Java class of Cocoon, or `imago:` and a component's name. */
export function findComponent<Kind extends keyof Components>(
  kind: Kind,
  { className }: Declaration,
): Components[Kind] | undefined {
  return BUILT[kind].find(({ name, javaClasses }) => javaClasses.includes(className) || className === `imago:${name}`);
}

export function componentFor<Kind extends keyof Components>(kind: Kind, declaration: Declaration): Components[Kind] {
  const component = findComponent(kind, declaration);
  if (component) return component;
  throw new ImagoError(
    "IMAGO_UNSUPPORTED",
    `the ${kind} "${declaration.name}" is the Java class ${declaration.className}, for which Imago has no counterpart.`,
  );
}
