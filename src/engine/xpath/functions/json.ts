import { TreeBuilder } from "../../xml/builder.js";
import { XmlNode } from "../../xml/node.js";
import type { DynamicContext, StaticContext } from "../context.js";
import { fail } from "../error.js";
import { xmlToJson } from "../json/from-xml.js";
import type { JsonOptions } from "../json/read.js";
import { jsonToItem } from "../json/to-items.js";
import { jsonToXml } from "../json/to-xml.js";
import { atomizeSequence } from "../values/arrays.js";
import { stringOf } from "../values/cast.js";
import { FunctionItem, type Item, TextValue } from "../values/items.js";
import type { MapItem } from "../values/maps.js";
import { define, type FunctionDefinition } from "./definition.js";
import { booleanOption, single, stringOption } from "../options.js";
import { readText } from "./texts.js";

// F&O 3.1, 17.5: functions on JSON.

type Duplicates = NonNullable<JsonOptions["duplicates"]>;

/** The first of `policies` is the default. */
function readingOptions(
  options: MapItem | undefined,
  policies: readonly Duplicates[],
  source = "the text",
): JsonOptions {
  const asked = stringOption(options, "duplicates") ?? policies[0];
  const duplicates =
    policies.find((each) => each === asked) ??
    fail("FOJS0005", `the option "duplicates" is "${asked}", but must be one of ${policies.join(", ")}.`);
  const escapes = booleanOption(options, "escape");
  const fallback = fallbackIn(options);
  if (escapes && fallback) fail("FOJS0005", 'the options "escape" and "fallback" exclude each other.');
  return {
    liberal: booleanOption(options, "liberal"),
    duplicates,
    escape: escapes,
    fallback,
    onError: (cause, { line, column }) =>
      fail("FOJS0001", `${source} is not JSON at line ${line}, column ${column}: ${cause}`),
    onTooDeep: () => fail("XPDY0130", `${source} is nested more deeply than the limit document-depth allows.`),
  };
}

function fallbackIn(options: MapItem | undefined): JsonOptions["fallback"] {
  const given = options?.get("fallback");
  if (!given) return undefined;
  const refuse = (): never => fail("XPTY0004", 'the option "fallback" must be a function from a string to a string.');
  const fallback = single("fallback", given);
  if (!(fallback instanceof FunctionItem) || fallback.arity !== 1) return refuse();
  return (sequence) => {
    const [text, ...more] = atomizeSequence(fallback.call([[sequence]]));
    return more.length === 0 && (typeof text === "string" || text instanceof TextValue) ? stringOf(text) : refuse();
  };
}

function withoutMark(json: string): string {
  return json.startsWith("\ufeff") ? json.slice(1) : json;
}

function parseJson(json: string | undefined, options?: MapItem, source?: string): Item | undefined {
  const reading = readingOptions(options, ["use-first", "use-last", "reject"], source);
  return json === undefined ? undefined : jsonToItem(withoutMark(json), reading);
}

function jsonDoc(dynamic: DynamicContext, statics: StaticContext, href?: string, options?: MapItem): Item | undefined {
  return href === undefined ? undefined : parseJson(readText(dynamic, statics, href), options, href);
}

function toXml(statics: StaticContext, json?: string, options?: MapItem): XmlNode | undefined {
  const reading = readingOptions(options, ["retain", "use-first", "reject"]);
  if (booleanOption(options, "validate")) fail("FOJS0004", 'the option "validate" needs a schema-aware processor.');
  if (json === undefined) return undefined;
  const builder = new TreeBuilder();
  if (statics.baseUri !== undefined) builder.facts.entityUris = new Map([[0, statics.baseUri]]);
  jsonToXml(withoutMark(json), builder, reading);
  return new XmlNode(builder.finish());
}

function fromXml(node?: XmlNode, options?: MapItem): string | undefined {
  const indent = booleanOption(options, "indent") ?? false;
  return node && xmlToJson(node, indent);
}

export const jsonFunctions: readonly FunctionDefinition[] = [
  define("parse-json(xs:string? [, map(*)]) as item()?", parseJson),
  define("json-doc(xs:string? [, map(*)]) as item()?", jsonDoc, { needs: ["dynamic", "static"] }),
  define("json-to-xml(xs:string? [, map(*)]) as document-node()?", toXml, { needs: ["static"] }),
  define("xml-to-json(node()? [, map(*)]) as xs:string?", fromXml),
];
