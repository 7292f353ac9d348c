import { compileXPath } from "../../dist/xpath/index.js";

/** Evaluates an expression that stands in an element of the catalog. */
export function evaluate(expression, element, item) {
  return compileXPath(expression, { namespaces: element.namespaces, baseUri: element.location.uri })(item);
}
