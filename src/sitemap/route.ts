import type { ImagoError } from "../base/errors.js";
import type { Scope } from "../pipeline/plan.js";
import { loadSitemap, siteDeclarations } from "./load.js";
import type { Lineage, Route, Routing } from "./routing.js";
import { type Fallback, Walk } from "./walk.js";

export async function lineageOf(scope: Scope, routing: Routing): Promise<Lineage> {
  const parent = scope.parent && (await lineageOf(scope.parent, routing));
  const caller = routing.surroundings(scope.parent ?? scope);
  const inherited = parent?.sitemap.declarations ?? siteDeclarations(caller.files.settings, routing.listener);
  return { sitemap: await loadSitemap(scope, inherited, caller, routing), parent };
}

/** Routes one request, and again through map:handle-errors each time that it fails. */
export class Router {
  readonly #routing: Routing;
  /** The handlers around the place that the request has reached, innermost last. */
  readonly #fallbacks: Fallback[] = [];

  constructor(routing: Routing) {
    this.#routing = routing;
  }

  get canRecover(): boolean {
    return this.#fallbacks.length > 0;
  }

  /** Walks the sitemap of `scope`, and those that it mounts, until an element ends the request. */
  async route(scope: Scope): Promise<Route> {
    const walk = new Walk(scope, await lineageOf(scope, this.#routing), this.#routing, this.#fallbacks, 0);
    return (await walk.pipelines(false)) as Route;
  }

  /** The route of the nearest handler that takes the error. That handler is then used up. */
  async recover(error: ImagoError): Promise<Route> {
    for (let fallback = this.#fallbacks.pop(); fallback; fallback = this.#fallbacks.pop()) {
      const found = await fallback(error);
      if (found) return found;
    }
    throw error;
  }
}
