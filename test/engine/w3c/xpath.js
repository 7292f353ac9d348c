import { compileXPath } from "../../../dist/engine/xpath/index.js";
import { openFile } from "./environment.js";

const SUITE = { document: openFile, now: Date.now, message() {} };

/** Evaluates an expression that stands in an element of the catalog. */
export function evaluate(expression, element, item, variables = new Map()) {
  let { namespaces } = element;
  // The catalog may write a name as XPath 3.0 does, even in a case for 2.0.
  const prefixed = expression.replaceAll("Q{}", "").replace(/\bQ\{([^}]+)\}/g, (_, uri, offset) => {
    namespaces = namespaces.bind(`q${offset}`, uri);
    return `q${offset}:`;
  });
  const options = { namespaces, baseUri: element.location.uri, variables: [...variables.keys()] };
  return compileXPath(prefixed, options)(item, { variables, dynamic: SUITE });
}
