import { isUnavailable, messageOf } from "../../base/errors.js";
import { defineGenerator } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import type { Source } from "../../sources/source.js";
import { compileJakartaRegexp } from "../../engine/text/jakarta-regexp.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { listFolder } from "./listing.js";
import { readText } from "./read-text.js";
import { selectionOf } from "./selection.js";

/** Lists a folder, with the nodes that an XPath selects from each XML file. */
export const xpathDirectoryGenerator = defineGenerator({
  name: "xpathdirectory",
  javaClasses: ["org.apache.cocoon.generation.XPathDirectoryGenerator"],
  async generate(step, context) {
    const { xpath, nsmapping, xmlFiles = "\\.xml$" } = step.parameters;
    const select = await selectionOf(step, nsmapping ? await readPrefixes(context.open(nsmapping)) : undefined);
    const isXml = compileJakartaRegexp(xmlFiles);
    return listFolder(step, context, ({ source, facts }) => {
      const root = select && isXml(facts.name) && rootOf(source, context);
      if (!root) return undefined;
      return { writeContent: (element, out) => element("xpath", { query: xpath }, () => select(root, out)) };
    });
  },
});

/** Reads lines of the form prefix=uri. */
async function readPrefixes(source: Source): Promise<Namespaces> {
  const lines = (await readText(source)).matchAll(/^[ \t]*([^\s=#]+)[ \t]*=(.*)$/gm);
  return Namespaces.of([...lines].map(([, prefix, uri]) => [prefix, uri.trim()]));
}

/** One broken file does not take the listing down. */
function rootOf(source: Source, context: Context): XmlNode | undefined {
  try {
    return rootElement(source.treeNow());
  } catch (error) {
    if (!isUnavailable(error)) throw error;
    context.log.warn(`${source.uri} is listed without its content: ${messageOf(error)}`);
    return undefined;
  }
}
