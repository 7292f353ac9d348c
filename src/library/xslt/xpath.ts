import { LRUCache } from "lru-cache";
import { folderUri } from "../../base/uri.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import { FN_NAMESPACE } from "../../engine/xpath/context.js";
import { compileXPath, type XPath } from "../../engine/xpath/index.js";
import type { Item } from "../../engine/xpath/values/items.js";
import { transformFunctions } from "../../engine/xslt/compiler.js";
import { contextOver } from "../../engine/xslt/host-context.js";
import { runError } from "../../engine/xslt/runtime/failure.js";
import type { EvaluateOptions, Input, Value } from "./api.js";
import { LocalFiles } from "./files.js";
import { localHost, nodeOf } from "./host.js";
import { fromItem, isPlainObject, toItem, toSequence } from "./values.js";

const USUAL_NAMESPACES = {
  fn: FN_NAMESPACE,
  array: `${FN_NAMESPACE}/array`,
  map: `${FN_NAMESPACE}/map`,
  math: `${FN_NAMESPACE}/math`,
};

const compiled = new LRUCache<string, XPath>({ max: 500 });

/** The items that an expression of XPath 3.1 gives. `context` is a document, a node, or data for a map or an array. */
export function evaluate(expression: string, context?: Input | object, options: EvaluateOptions = {}): Value[] {
  const files = new LocalFiles(options.catalogs);
  const item = context === undefined ? undefined : itemOf(context, files);
  const variables = new Map(Object.entries(options.variables ?? {}).map(([name, value]) => [name, toSequence(value)]));
  const host = localHost(files, options.onMessage, item instanceof XmlNode ? item : undefined);
  try {
    const xpath = xpathFor(expression, [...variables.keys()], options.namespaces);
    return xpath(item, { variables, dynamic: contextOver(host) }).map(fromItem);
  } catch (thrown) {
    throw runError(thrown);
  }
}

function itemOf(context: Input | object, files: LocalFiles): Item {
  const isData = Array.isArray(context) || context instanceof Map || isPlainObject(context);
  return isData ? toItem(context) : nodeOf(context as Input, files);
}

function xpathFor(expression: string, variables: string[], namespaces: EvaluateOptions["namespaces"] = {}): XPath {
  const baseUri = folderUri(process.cwd());
  const key = JSON.stringify([expression, variables, namespaces, baseUri]);
  const xpath =
    compiled.get(key) ??
    compileXPath(expression, {
      baseUri,
      variables,
      functions: [transformFunctions],
      namespaces: Namespaces.of(Object.entries({ ...USUAL_NAMESPACES, ...namespaces })),
      defaultElementNamespace: namespaces[""],
    });
  compiled.set(key, xpath);
  return xpath;
}
