import type { Location } from "../../../base/errors.js";
import type { XmlNode } from "../../../engine/xml/node.js";
import { compileError, isXslt } from "../../../engine/xslt/modules.js";
import { FUNCTION_NAMESPACE, type FunctionName } from "./expressions.js";
import type { Sef } from "./library.js";

// SaxonJS lets a stylesheet call JavaScript, so what it may do is settled twice: before compiling, for the expressions
// that the compiler itself evaluates (static.ts), and afterwards, on the compiled form, for all the others.

const INTERACTIVE_NAMESPACE = "http://saxonica.com/ns/interactiveXSLT";
const SAXON_NAMESPACE = "http://saxon.sf.net/";

/** They read the environment, or run code that has not been inspected. */
const REFUSED = new Set([
  "available-environment-variables",
  "environment-variable",
  "function-lookup",
  "load-xquery-module",
  "transform",
]);
const CLOCK = new Set(["current-date", "current-dateTime", "current-time", "random-number-generator", "timestamp"]);
const HARMLESS_SAXON_FUNCTIONS = new Set(["apply", "discard-document", "timestamp"]);

/** Refuses an element that would have the compiler read a package, or the stylesheet act on a browser. */
export function checkElement(element: XmlNode): void {
  const { name, location } = element;
  if (name.uri === INTERACTIVE_NAMESPACE || isXslt(element, "use-package")) throw refusal(name.lexical, location);
}

/** Refuses a compiled stylesheet that could reach beyond its host. */
export function inspect(sef: Sef, locate: (line: number) => Location): { readsClock: boolean } {
  let readsClock = false;
  function visit(node: Sef, outerLine?: string): void {
    const line = node.line ?? outerLine;
    if (node.N === "evaluate") throw refusal("xsl:evaluate", locate(Number(line)));
    if (["fn", "fnRef", "ifCall"].includes(node.N)) {
      const [, uri = FUNCTION_NAMESPACE, local = ""] = /^(?:Q\{(.*)\})?([^#]*)/.exec(node.name ?? "") ?? [];
      const called = uri === INTERACTIVE_NAMESPACE ? "JavaScript (ixsl: and js:)" : `${local}()`;
      if (!isAllowed({ uri, local })) throw refusal(called, locate(Number(line)));
      readsClock ||= CLOCK.has(local);
    }
    for (const child of node.C ?? []) visit(child, line);
  }
  visit(sef);
  return { readsClock };
}

export function isAllowed({ uri, local }: FunctionName): boolean {
  if (uri === SAXON_NAMESPACE) return HARMLESS_SAXON_FUNCTIONS.has(local);
  return uri !== undefined && uri.startsWith("http://www.w3.org/") && !REFUSED.has(local);
}

export function refusal(what: string, location: Location): Error {
  return compileError(`${what} is not allowed, as it could reach outside the site.`, location);
}
