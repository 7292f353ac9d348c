import type { ComponentLookup } from "../sitemap/components.js";
import { failureOf, loadModule } from "./custom/modules.js";
import { componentFor, findComponent } from "./registry.js";

/** The registry's components and a site's own, as sitemaps are given them. */
export const COMPONENTS: ComponentLookup = {
  find: findComponent,
  get: componentFor,
  load: (kind, source, sources) =>
    loadModule(kind, source, sources).catch((thrown) => Promise.reject(failureOf(thrown))),
};
