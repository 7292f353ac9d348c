import { componentsOf, findComponent } from "../../components/registry.js";
import type { Components } from "../../sitemap/components.js";
import type { Declaration } from "../../pipeline/plan.js";

/** Imago's own component for a declaration. Of a site's own, a check knows neither the sources nor the effects. */
export function builtIn<Kind extends keyof Components>(
  kind: Kind,
  declaration: Declaration,
): Components[Kind] | undefined {
  const component = findComponent(kind, declaration);
  return componentsOf(kind).find((each) => each === component);
}
