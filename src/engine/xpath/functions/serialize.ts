import { XmlNode } from "../../xml/node.js";
import { ELEMENT } from "../../xml/tree.js";
import { fail } from "../error.js";
import { withDynamicErrors } from "../serialize/error.js";
import { serializeToText } from "../serialize/index.js";
import { isParameterElement, parametersInElement } from "../serialize/parameter-element.js";
import { parametersInMap } from "../serialize/parameter-map.js";
import type { SerializationParameters } from "../serialize/parameters.js";
import type { Item, Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { define, type FunctionDefinition } from "./definition.js";

function parametersIn(given: Item | undefined): SerializationParameters {
  if (given === undefined) return {};
  if (given instanceof MapItem) return parametersInMap(given);
  if (given instanceof XmlNode && given.kind === ELEMENT && isParameterElement(given))
    return parametersInElement(given);
  return fail(
    "XPTY0004",
    "the parameters of serialize() must be a map, or an output:serialization-parameters element.",
  );
}

function serialize(items: Sequence, given?: Item): string {
  const parameters = parametersIn(given);
  // `standalone` can only be said in a declaration.
  const omitXmlDeclaration = parameters.standalone === undefined;
  return withDynamicErrors(() => serializeToText(items, { omitXmlDeclaration, ...parameters }));
}

/** F&O 3.1, 14.7.3. */
export const serializeFunction: FunctionDefinition = define("serialize(item()* [, item()?]) as xs:string", serialize);
