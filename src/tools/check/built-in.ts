import type { ComponentLookup, Components } from "../../sitemap/components.js";
import type { Declaration } from "../../pipeline/plan.js";

/** Imago's own component for a declaration. Of a site's own, a check knows neither the sources nor the effects. */
export function builtIn<Kind extends keyof Components>(
  components: ComponentLookup,
  kind: Kind,
  declaration: Declaration,
): Components[Kind] | undefined {
  return declaration.module ? undefined : components.find(kind, declaration);
}
