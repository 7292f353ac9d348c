import type { Location } from "../../errors.js";
import type { XmlNode } from "../../xml/node.js";
import { compileError, isXslt, XSLT_NAMESPACE } from "../modules.js";
import { FUNCTION_NAMESPACE, type FunctionName, renameInExpression, renameInTemplate } from "./expressions.js";
import type { Sef } from "./library.js";

// SaxonJS lets a stylesheet call JavaScript, so what it may do is settled twice: before compiling, for the expressions
// that the compiler itself evaluates, and afterwards, on the compiled form, for all the others.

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
const READING = /^(?:doc|doc-available|document|json-doc|(?:uri-)?collection|unparsed-text.*|parse-xml.*)$/;
const CLOCK = new Set(["current-date", "current-dateTime", "current-time", "random-number-generator", "timestamp"]);
const HARMLESS_SAXON_FUNCTIONS = new Set(["apply", "discard-document", "timestamp"]);

export function isYes(value: string | undefined): boolean {
  return ["yes", "true", "1"].includes(value?.trim() ?? "");
}

export function isStatic(element: XmlNode): boolean {
  return isXslt(element, "param", "variable") && isYes(element.attribute("static"));
}

/** Refuses an element that would have the compiler read or run something. */
export function checkElement(element: XmlNode): void {
  const { name, namespaces, location } = element;
  if (name.uri === INTERACTIVE_NAMESPACE || isXslt(element, "use-package")) throw refusal(name.lexical, location);

  const checkCall = (called: FunctionName): undefined => {
    if (isAllowed(called) && !READING.test(called.local)) return;
    throw compileError(`XPST0017 ${called.local}() cannot be used in use-when or another static expression.`, location);
  };
  const ownNamespace = name.uri === XSLT_NAMESPACE ? "" : XSLT_NAMESPACE;
  for (const attribute of element.attributes().filter((each) => each.name.uri === ownNamespace)) {
    const { local } = attribute.name;
    if (isStaticCode(element, local)) renameInExpression(attribute.stringValue, namespaces, checkCall);
    if (!local.startsWith("_")) continue;
    // A shadow attribute (XSLT 3.0, section 3.13.2) must not compute more static code, nor the name of a module.
    const shadowed = local.slice(1);
    if (isStaticCode(element, shadowed) || /^(?:_|static$)/.test(shadowed) || isXslt(element, "import", "include")) {
      throw refusal(`the shadow attribute ${local}`, location);
    }
    renameInTemplate(attribute.stringValue, namespaces, checkCall);
  }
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

function isStaticCode(element: XmlNode, attribute: string): boolean {
  return attribute === "use-when" || (attribute === "select" && isStatic(element));
}

function isAllowed({ uri, local }: FunctionName): boolean {
  if (uri === SAXON_NAMESPACE) return HARMLESS_SAXON_FUNCTIONS.has(local);
  return uri !== undefined && uri.startsWith("http://www.w3.org/") && !REFUSED.has(local);
}

function refusal(what: string, location: Location): Error {
  return compileError(`${what} is not allowed, as it could reach outside the site.`, location);
}
