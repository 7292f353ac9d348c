import { componentFor } from "../components/registry.js";
import type { Location } from "../errors.js";
import type { Plan, Scope } from "../pipeline/plan.js";
import type { RouteContext, Variables } from "../pipeline/routing-component.js";
import { StepContext, type Surroundings } from "../pipeline/step-context.js";
import type { Dependencies } from "../sources/dependencies.js";
import type { SitemapListener } from "./declarations.js";
import type { Sitemap } from "./model.js";

export type Route =
  | { readonly kind: "plan"; readonly plan: Plan; readonly status: number }
  | {
      readonly kind: "redirect";
      readonly uri: string;
      readonly status: number;
      readonly scope: Scope;
      readonly global: boolean;
    };

/** A turn that a request took in a sitemap. */
export interface Decision {
  readonly element: "match" | "select" | "act" | "call" | "mount" | "view";
  /** The pattern, the test that fitted, or the name of the action, resource, sitemap or view. */
  readonly subject: string;
  readonly variables?: Variables;
  readonly location: Location;
}

/** The request that is being routed. */
export interface Routing {
  /** From the site's root. */
  readonly path: string;
  /** Only a `cocoon:` request reaches internal-only pipelines. */
  readonly internal: boolean;
  /** Whether its result goes to a client, as after a redirect to `cocoon:`, and not into another pipeline. */
  readonly facesClient: boolean;
  /** What routing reads is recorded here. */
  readonly dependencies: Dependencies;
  readonly listener: SitemapListener;
  /** Where the turns are noted, if the request is watched. */
  readonly decisions: Decision[] | undefined;
  surroundings(scope: Scope): Surroundings;
  clearCache(): void;
}

export function scopeOf(uri: string, prefix: string, parent?: Scope): Scope {
  return { uri, prefix, parent, key: `${parent?.key ?? ""}${uri} ${prefix.length} ${prefix}` };
}

/** A sitemap, and those that mount it. */
export interface Lineage {
  readonly sitemap: Sitemap;
  readonly parent: Lineage | undefined;
}

/** What the matchers, selectors, actions and input modules of one sitemap see. */
export class SitemapContext extends StepContext implements RouteContext {
  readonly path: string;
  readonly #surroundings: Surroundings;
  readonly #routing: Routing;
  readonly #lineage: Lineage;

  constructor(surroundings: Surroundings, routing: Routing, lineage: Lineage) {
    super(surroundings, routing.dependencies);
    this.path = routing.path.slice(surroundings.scope.prefix.length);
    this.#surroundings = surroundings;
    this.#routing = routing;
    this.#lineage = lineage;
  }

  global(name: string): string | undefined {
    for (let each: Lineage | undefined = this.#lineage; each; each = each.parent) {
      const value = each.sitemap.globals.get(name);
      if (value !== undefined) return value;
    }
    return this.site.properties.get(name);
  }

  moduleValue(name: string, attribute: string): string | undefined {
    const declaration = this.#lineage.sitemap.declarations.named("module", name, { uri: this.sitemap.uri });
    return componentFor("module", declaration).value(attribute, this, declaration.configuration);
  }

  setAttribute(name: string, value: string): void {
    const { request } = this.#surroundings;
    request.attributes = new Map(request.attributes).set(name, value);
  }

  clearCache(): void {
    this.#routing.clearCache();
  }
}
