import { compileXPath } from "../../../dist/engine/xpath/index.js";

/** Evaluates an expression that stands in an element of the catalog. */
export function evaluate(expression, element, item) {
  let { namespaces } = element;
  // The catalog may write a name as XPath 3.0 does, even in a case for 2.0.
  const prefixed = expression.replaceAll("Q{}", "").replace(/\bQ\{([^}]+)\}/g, (_, uri, offset) => {
    namespaces = namespaces.bind(`q${offset}`, uri);
    return `q${offset}:`;
  });
  return compileXPath(prefixed, { namespaces, baseUri: element.location.uri })(item);
}
