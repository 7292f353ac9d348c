import { readConfiguration } from "../config/configuration.js";
import { ImagoError } from "../errors.js";
import { declare, digest, type Warn } from "../pipeline/declaration.js";
import type { Declaration } from "../pipeline/plan.js";
import type { PooledKind } from "../pipeline/run.js";
import { didYouMean } from "../suggest.js";
import type { XmlNode } from "../xml/node.js";

const KINDS = ["generator", "transformer", "serializer", "reader", "matcher", "selector", "action", "pipe"] as const;

export type ComponentKind = (typeof KINDS)[number];

/** Hears what compiling a sitemap finds, beside its errors. */
export interface SitemapListener {
  readonly warn: Warn;
  /** For a declaration with a pool-min. */
  wantsInstances(kind: PooledKind, declaration: Declaration): void;
}

interface Section {
  readonly byName: ReadonlyMap<string, Declaration>;
  readonly defaultName: string | undefined;
}

/** The components that a sitemap can name: its own, over those of its parent. */
export class Declarations {
  readonly #sections = new Map<ComponentKind, Section>();
  /** Changes when any declaration or default does. */
  readonly key: string;

  /** `components` are the map:components elements. */
  constructor(components: readonly XmlNode[], parent: Declarations | undefined, listener: SitemapListener) {
    for (const kind of KINDS) {
      const inherited = parent && parent.#sections.get(kind);
      const byName = new Map(inherited?.byName);
      let defaultName = inherited?.defaultName;
      for (const section of components.flatMap((each) => each.elements(`${kind}s`))) {
        defaultName = section.attribute("default") ?? defaultName;
        for (const element of section.elements()) {
          const declaration = declarationOf(kind, element, listener);
          byName.set(declaration.name, declaration);
        }
      }
      this.#sections.set(kind, { byName, defaultName });
    }
    const own = components.map((each) => [each.location, readConfiguration(each)]);
    this.key = digest([parent?.key, own]);
  }

  /** The component that an element of a pipeline names with its `type`, or else the default one. */
  namedBy(element: XmlNode, kind: ComponentKind): Declaration {
    const section = this.#sections.get(kind);
    const name = element.attribute("type") ?? section?.defaultName;
    if (name === undefined) {
      const message = `${element.name.lexical} needs a type, as there is no default ${kind}.`;
      throw new ImagoError("IMAGO_SITEMAP", message, element.location);
    }
    const declaration = section?.byName.get(name);
    if (declaration) return declaration;
    const message = `no ${kind} is named "${name}".${didYouMean(name, section?.byName.keys() ?? [])}`;
    throw new ImagoError("IMAGO_UNKNOWN_COMPONENT", message, element.location);
  }
}

export function requiredAttribute(element: XmlNode, name: string): string {
  const value = element.attribute(name);
  if (value !== undefined) return value;
  throw new ImagoError("IMAGO_SITEMAP", `${element.name.lexical} needs the attribute "${name}".`, element.location);
}

function declarationOf(kind: ComponentKind, element: XmlNode, listener: SitemapListener): Declaration {
  const name = requiredAttribute(element, "name");
  const className = (element.attribute("class") ?? requiredAttribute(element, "src")).trim();
  const declaration = declare(name, className, readConfiguration(element), element.location, listener.warn);
  // Routing's components are shared by all requests, and need no pool.
  const pooled = kind !== "matcher" && kind !== "selector" && kind !== "action";
  if (pooled && declaration.pool.min > 0) listener.wantsInstances(kind, declaration);
  return declaration;
}
