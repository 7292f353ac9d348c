import { describePlace, ImagoError } from "../../../base/errors.js";
import { XmlNode } from "../../xml/node.js";
import { DOCUMENT, Tree } from "../../xml/tree.js";
import { type DynamicContext, FN_NAMESPACE, type StaticContext } from "../../xpath/context.js";
import { fail, XPathError } from "../../xpath/error.js";
import { define, type FunctionSet } from "../../xpath/functions/definition.js";
import { booleanOption, optionValues, single, stringOption } from "../../xpath/options.js";
import { absoluteUri } from "../../xpath/functions/uris.js";
import { stringValueOf } from "../../xpath/runtime/items.js";
import { rootOf } from "../../xpath/runtime/nodes.js";
import { normalized, serializeToText } from "../../xpath/serialize/index.js";
import { parametersInMap } from "../../xpath/serialize/parameter-map.js";
import { overlay } from "../../xpath/serialize/parameters.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { Sequence } from "../../xpath/values/items.js";
import { MapItem } from "../../xpath/values/maps.js";
import { allResults, hasPrincipal, type Result } from "../all-results.js";
import { PROPERTIES } from "../availability.js";
import type { Host, Run } from "../engine.js";
import { XSLT_NAMESPACE } from "../modules.js";
import { withDefaults } from "../serialize.js";
import * as option from "./options.js";
import { stylesheetFor } from "./stylesheets.js";

// fn:transform (F&O 3.1, 14.7.1).

/** That of a running stylesheet has more. */
type Caller = DynamicContext & { readonly run?: Run };

function transform(caller: Caller, { baseUri }: StaticContext, options: MapItem): MapItem {
  checkProcessor(options);
  const format = stringOption(options, "delivery-format") ?? "document";
  const deliver = deliveryIn(format, options);
  const postProcess = option.binaryFunctionOption(options, "post-process");
  const { source, ...start } = invocationIn(options);
  const stated = stringOption(options, "base-output-uri");
  const baseOutputUri = stated ? absoluteUri(stated, baseUri, "FOXT0002") : undefined;
  const host = hostOf(caller);
  const run: Run = {
    ...start,
    parameters: new Map(),
    baseOutputUri,
    rawResult: format === "raw",
    checksAssertions: booleanOption(options, "enable-assertions"),
    host: booleanOption(options, "enable-messages") === false ? { ...host, message: () => {} } : host,
  };
  return asDynamicErrors(() => {
    const results = allResults(stylesheetFor(options, host, baseUri), source, run);
    const principal = hasPrincipal(results) ? [[baseOutputUri ?? "output", results.principal] as const] : [];
    return MapItem.of(
      [...principal, ...results.others].map(([key, result]) => {
        const value = deliver(result);
        return [key, postProcess ? postProcess.call([[key], value]) : value];
      }),
    );
  });
}

function checkProcessor(options: MapItem): void {
  const version = optionValues(options, "xslt-version", xs.decimal);
  if (version && Number(stringValueOf(single("xslt-version", version))) > 3) {
    fail("FOXT0001", "transform() has no processor for an XSLT later than 3.0.");
  }
  for (const [name, items] of option.bindingsOption(options, "requested-properties")) {
    const value = single(name.local, items);
    const wanted = typeof value === "boolean" ? (value ? "yes" : "no") : stringValueOf(value);
    const actual = name.uri === XSLT_NAMESPACE ? PROPERTIES.get(name.local) : undefined;
    if (actual === undefined || name.local === "version" || actual === wanted) continue;
    fail("FOXT0001", `transform() has no processor whose ${name.local} is "${wanted}". Imago's is "${actual}".`);
  }
}

function deliveryIn(format: string, options: MapItem): (result: Result) => Sequence {
  const asItems = ({ content }: Result): Sequence => (content instanceof Tree ? [new XmlNode(content)] : content);
  if (format === "raw") return asItems;
  if (format === "document") return ({ content, output }) => [new XmlNode(normalized(content, output.itemSeparator))];
  if (format !== "serialized") option.refuse(`delivers as "document", "serialized" or "raw", and not as "${format}".`);
  const parameters = parametersInMap(option.mapOption(options, "serialization-params") ?? MapItem.of());
  return ({ content, output }) => [serializeToText(...withDefaults(content, overlay(output, parameters)))];
}

function invocationIn(options: MapItem): Omit<Run, "host" | "parameters"> & { source: Tree | undefined } {
  option.atMostOne(options, "initial-mode", "initial-template", "initial-function");
  option.atMostOne(options, "source-node", "initial-match-selection");
  const node = option.nodeOption(options, "source-node");
  const initialTemplate = option.nameOption(options, "initial-template");
  const name = option.nameOption(options, "initial-function");
  const given = option.arrayOption(options, "function-params");
  if (name && !given) option.refuse("needs function-params beside initial-function.");
  const isDocument = node?.kind === DOCUMENT;
  return {
    source: isDocument ? node.tree : undefined,
    contextItem: option.itemOption(options, "global-context-item") ?? (node && !isDocument ? rootOf(node) : undefined),
    selection: options.get("initial-match-selection") ?? (node && !isDocument ? [node] : undefined),
    initialMode: option.nameOption(options, "initial-mode"),
    initialTemplate,
    initialFunction: name && given && { name, arguments: given.members },
    typedParameters: option.bindingsOption(options, "stylesheet-params"),
    templateParameters: option.bindingsOption(options, "template-params"),
    tunnelParameters: option.bindingsOption(options, "tunnel-params"),
  };
}

/** A stylesheet's own host, not its documents, which its xsl:strip-space has been applied to. */
function hostOf(caller: Caller): Host {
  return (
    caller.run?.host ?? {
      document: (uri) => caller.document(uri),
      text: (uri, encoding) => caller.text(uri, encoding),
      collection: (uri) => caller.collection(uri),
      message: (text) => caller.message(text),
      resultDocument: () => {},
      clockRead: () => void caller.now(),
      grants: caller.grants,
    }
  );
}

/** To the caller, any error of the other stylesheet is a dynamic one, which xsl:try can catch. */
function asDynamicErrors<Value>(work: () => Value): Value {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof ImagoError) || !/^IMAGO_(?:XSLT_|SERIALIZE)/.test(thrown.code)) throw thrown;
    const { cause, location } = thrown;
    const place = location?.uri ? ` (in transform(), at ${describePlace(location)})` : "";
    if (cause instanceof XPathError) throw new XPathError(cause.qname, cause.message + place, cause.value);
    const [, code = "FOXT0003", message] = /^(?:([A-Z]{4}\d{4}) )?(.*)$/s.exec(thrown.message) ?? [];
    return fail(code, message + place);
  }
}

export const transformFunctions: FunctionSet = {
  namespace: FN_NAMESPACE,
  functions: [define("transform(map(*)) as map(*)", transform, { needs: ["dynamic", "static"] })],
};
