import { describePlace, ImagoError } from "../base/errors.js";
import { isScript } from "../base/uri.js";
import type { CustomModule } from "../pipeline/plan.js";
import type { Sources } from "../sources/sources.js";
import type { XmlNode } from "../engine/xml/node.js";
import type { ComponentLookup } from "./components.js";
import { type CustomModules, type SitemapListener, sectionsIn } from "./declarations.js";

/** Loads the JavaScript modules that a sitemap declares. One that cannot be used is an error of the sitemap. */
export async function loadCustomModules(
  sitemap: XmlNode,
  base: string,
  sources: Sources,
  components: ComponentLookup,
  { fault }: SitemapListener,
): Promise<CustomModules> {
  const modules = new Map<number, CustomModule>();
  for (const { kind, section } of sectionsIn(sitemap.elements("components"))) {
    for (const element of section.elements()) {
      const src = (element.attribute("class") ?? element.attribute("src") ?? "").trim();
      if (!isScript(src)) continue;
      try {
        modules.set(element.index, await components.load(kind, sources.open(src, base), sources));
      } catch (thrown) {
        const { message, location } = ImagoError.from(thrown);
        const reason = location ? `${describePlace(location)} ${message}` : message;
        const error = new ImagoError(
          "IMAGO_COMPONENT",
          `the ${kind} ${src} cannot be loaded: ${reason}`,
          element.location,
        );
        if (!fault) throw error;
        fault(error);
        // It stays declared, so that each use of it is not a further fault.
        modules.set(element.index, { url: src, cacheable: false, files: [] });
      }
    }
  }
  return modules;
}
