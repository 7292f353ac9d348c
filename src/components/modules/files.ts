import { createRequire } from "node:module";
import { parse as parseProperties } from "dot-properties";
import { LRUCache } from "lru-cache";
import { XALAN } from "../../engine/dialect.js";
import { type Configuration, childrenNamed, setting } from "../../config/configuration.js";
import { propertiesText } from "../../config/properties.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import type { InputModule, RouteContext } from "../../pipeline/routing-component.js";
import type { Source } from "../../sources/source.js";
import { schemeOf } from "../../base/uri.js";
import { withinTimeLimit } from "../../engine/text/time-limit.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { XPath } from "../../engine/xpath/index.js";
import { defineModule, trusted } from "./define.js";

/** The value of a key in a Java properties file. */
export const propertiesFileModule = trusted(
  defineModule("properties-file", ["PropertiesFileModule"], (key, context, configuration) => {
    const file = declaredFile(context, configuration);
    const properties = parsedProperties.memo(propertiesText(file.contentNow().bytes, file.uri));
    return Object.hasOwn(properties, key) ? String(properties[key]) : undefined;
  }),
);

const parsedProperties = new LRUCache<string, Record<string, unknown>>({
  max: 50,
  memoMethod: (text) => parseProperties(text),
});

/** The first value that an XPath selects in an XML file. */
const xmlFile = defineModule("xml-file", ["XMLFileModule", "XPathXMLFileModule"], (asked, context, configuration) => {
  const path = setting(configuration, "parameter") || asked;
  const root = new XmlNode(declaredFile(context, configuration).treeNow());
  try {
    const select = compiled(path, configuration);
    const [item] = withinTimeLimit(() => select(root), "it", "Make it simpler.");
    if (item === undefined) return undefined;
    return load<typeof import("../../engine/xpath/runtime/items.js")>(
      "../../engine/xpath/runtime/items.js",
    ).stringValueOf1(item);
  } catch (error) {
    throw new ImagoError("IMAGO_SITEMAP", `the XPath "${path}" failed: ${messageOf(error)}`);
  }
});

export const xmlFileModule: InputModule = { ...xmlFile, takesXPath: true };

/** An input module cannot wait for an import, and most sites never need XPath on this thread. */
const load: <Module>(path: string) => Module = createRequire(import.meta.url);

const expressions = new LRUCache<string, XPath>({ max: 500 });

function compiled(path: string, configuration: Configuration): XPath {
  const prefixes = childrenNamed(configuration, "namespace").map(
    ({ attributes: { prefix = "", uri = "" } }): [string, string] => [prefix, uri],
  );
  const key = JSON.stringify([path, prefixes]);
  let expression = expressions.get(key);
  if (!expression) {
    const xpath = load<typeof import("../../engine/xpath/index.js")>("../../engine/xpath/index.js");
    expression = xpath.compileXPath(path, { dialect: XALAN, namespaces: Namespaces.of(prefixes) });
    expressions.set(key, expression);
  }
  return expression;
}

/** The last `<file src>`, from the site's root. Its `src` may hold `{module:name}`. */
function declaredFile(context: RouteContext, configuration: Configuration): Source {
  const declared = childrenNamed(configuration, "file").at(-1)?.attributes.src;
  const src = declared?.replace(/\{([\w-]+):([^{}]*)\}/g, (_, module, name) => context.moduleValue(module, name) ?? "");
  const source =
    src === undefined ? undefined : context.open(schemeOf(src) || src.startsWith("/") ? src : `context://${src}`);
  if (source && schemeOf(source.uri) === "file") return source;
  const message = `the input module "${configuration.attributes.name}" needs a <file src="…"/> that names a file of the site.`;
  throw new ImagoError("IMAGO_CONFIGURATION", message);
}
