import { FN_NAMESPACE, type StaticContext } from "../context.js";
import { aggregateFunctions } from "./aggregates.js";
import { arrayFunctions } from "./arrays.js";
import { dateFunctions } from "./dates.js";
import { deepEqualFunction } from "./deep-equal.js";
import { define, type FunctionSet } from "./definition.js";
import { diagnosticFunctions } from "./diagnostics.js";
import { documentFunctions } from "./documents.js";
import { formattingFunctions } from "./formatting.js";
import { higherOrderFunctions } from "./higher-order.js";
import { idFunctions } from "./ids.js";
import { jsonFunctions } from "./json.js";
import { mapFunctions } from "./maps.js";
import { matchingFunctions } from "./matching.js";
import { mathFunctions } from "./math.js";
import { nodeFunctions } from "./nodes.js";
import { numberFunctions } from "./numbers.js";
import { qnameFunctions } from "./qnames.js";
import { regexFunctions } from "./regexes.js";
import { sequenceFunctions } from "./sequences.js";
import { serializeFunction } from "./serialize.js";
import { stringFunctions } from "./strings.js";
import { textFunctions } from "./texts.js";
import { anyUri, uriFunctions } from "./uris.js";

/** F&O 16: those that report on the static context. */
const contextFunctions = [
  define("default-collation() as xs:string", (statics: StaticContext) => statics.defaultCollation, {
    needs: ["static"],
  }),
  define("static-base-uri() as xs:anyURI?", (statics: StaticContext) => anyUri(statics.baseUri), { needs: ["static"] }),
];

/** The fn: namespace, except the functions that are built into the compiler. */
export const coreFunctions: FunctionSet = {
  namespace: FN_NAMESPACE,
  functions: [
    ...diagnosticFunctions,
    ...numberFunctions,
    ...stringFunctions,
    ...matchingFunctions,
    ...regexFunctions,
    ...uriFunctions,
    ...dateFunctions,
    ...qnameFunctions,
    ...nodeFunctions,
    ...sequenceFunctions,
    deepEqualFunction,
    ...higherOrderFunctions,
    ...aggregateFunctions,
    ...idFunctions,
    ...documentFunctions,
    ...textFunctions,
    ...jsonFunctions,
    serializeFunction,
    ...formattingFunctions,
    ...contextFunctions,
  ],
};

/** All of F&O 3.1. */
export const standardFunctions: readonly FunctionSet[] = [coreFunctions, mathFunctions, mapFunctions, arrayFunctions];
