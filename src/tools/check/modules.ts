import { ImagoError } from "../../base/errors.js";
import { openThroughCatalogs } from "../../components/xslt/catalogs.js";
import { parseXml } from "../../engine/xml/parse.js";
import { loadModules, type Modules, XSLT_NAMESPACE } from "../../engine/xslt/modules.js";
import type { Context } from "../../pipeline/context.js";

const EMPTY = `<stylesheet xmlns="${XSLT_NAMESPACE}" version="1.0"/>`;

/** Loads what it can of a stylesheet, and tells of each module that fails, where a request stops at the first. */
export async function loadSoundModules(
  src: string,
  context: Context,
  onFault: (error: ImagoError) => void,
): Promise<Modules | undefined> {
  const faulty = new Set<string>();
  let latest = "";
  function open(href: string, base?: string) {
    const source = openThroughCatalogs(context, href, base);
    const { uri } = source;
    latest = uri;
    const empty = () => parseXml(EMPTY, { uri });
    return faulty.has(uri) ? { uri, tree: async () => empty(), treeNow: empty } : source;
  }
  for (;;) {
    try {
      return await loadModules(src, open);
    } catch (thrown) {
      if (faulty.has(latest)) return undefined;
      onFault(ImagoError.from(thrown));
      faulty.add(latest);
    }
  }
}
