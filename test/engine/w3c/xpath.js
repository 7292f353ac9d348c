import { compileXPath } from "../../../dist/engine/xpath/index.js";
import { openFile } from "./environment.js";

const SUITE = { document: openFile, now: Date.now, message() {} };

/** Evaluates an expression that stands in an element of the catalog. */
export function evaluate(expression, { namespaces, location }, item, variables = new Map()) {
  const options = { namespaces, baseUri: location.uri, variables: [...variables.keys()] };
  return compileXPath(expression, options)(item, { variables, dynamic: SUITE });
}
