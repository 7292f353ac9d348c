import { Library } from "../xpath/check/library.js";
import { FN_NAMESPACE } from "../xpath/context.js";
import { standardFunctions } from "../xpath/functions/index.js";
import { availabilityFunctions } from "./availability.js";
import { extensionFunctions } from "./extensions/index.js";
import { xsltFunctions } from "./functions.js";
import { transformFunctions } from "./nested/transform.js";
import type { Transformation } from "./runtime/transformation.js";
import { streamingFunctions } from "./streaming-functions.js";
import { isJavaAvailable } from "./java/names.js";

const availability = availabilityFunctions(
  (t, name, arity, statics) =>
    (t as Transformation).executable.hasFunction(name, arity, statics) ||
    isJavaAvailable(name, arity, statics, (t as Transformation).run.host.java),
);

/** The functions of ours that a stylesheet can call. */
export const LIBRARY: Library = new Library([
  ...standardFunctions,
  { namespace: FN_NAMESPACE, functions: [...xsltFunctions, ...streamingFunctions, ...availability] },
  transformFunctions,
  ...extensionFunctions,
]);
