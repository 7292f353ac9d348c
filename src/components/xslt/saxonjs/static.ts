import { isUnavailable } from "../../../base/errors.js";
import { resolveUri } from "../../../base/uri.js";
import type { QName } from "../../../engine/xml/names.js";
import type { XmlNode } from "../../../engine/xml/node.js";
import type { Host } from "../../../engine/xslt/engine.js";
import { compileError, isXslt, XSLT_NAMESPACE } from "../../../engine/xslt/modules.js";
import { type Rename, renameInExpression, renameInTemplate } from "./expressions.js";
import { markupOf } from "./markup.js";
import { isAllowed, refusal } from "./sandbox.js";

// The compiler evaluates use-when, static variables and shadow attributes itself, in a process that has no host. So
// whatever they read is read here, and written into the copy.

const READING = /^(?:doc|doc-available|document|json-doc|(?:uri-)?collection|unparsed-text.*)$/;

type Read = (uri: string, host: Host) => string;

const quote = (text: string) => `'${text.replaceAll("'", "''")}'`;
const readDocument: Read = (uri, host) => `parse-xml(${quote(markupOf(host.document(uri)))})`;
const readText: Read = (uri, host) => quote(host.text(uri));

/** Each gives an expression for the function's value. */
const READS = new Map<string, Read>([
  ["doc", (uri, host) => attempt(() => readDocument(uri, host)) ?? failure("FODC0002", uri)],
  ["doc-available", (uri, host) => (attempt(() => readDocument(uri, host)) ? "true()" : "false()")],
  ["unparsed-text", (uri, host) => attempt(() => readText(uri, host)) ?? failure("FOUT1170", uri)],
  ["unparsed-text-available", (uri, host) => (attempt(() => readText(uri, host)) ? "true()" : "false()")],
]);

export function isYes(value: string | undefined): boolean {
  return ["yes", "true", "1"].includes(value?.trim() ?? "");
}

export function isStatic(element: XmlNode): boolean {
  return isXslt(element, "param", "variable") && isYes(element.attribute("static"));
}

export function isStaticAttribute(element: XmlNode, name: QName): boolean {
  const speaksToXslt = name.uri === (element.name.uri === XSLT_NAMESPACE ? "" : XSLT_NAMESPACE);
  return speaksToXslt && (name.local.startsWith("_") || holdsStaticExpression(element, name.local));
}

/** The value of a static attribute, in a form that reads nothing. */
export function settleStatic(element: XmlNode, name: QName, value: string, base: string, host: Host): string {
  const { namespaces, location } = element;
  const rename: Rename = (called, literal) => {
    if (!isAllowed(called)) throw refusal(`${called.local}() in a static expression`, location);
    if (!READING.test(called.local)) return undefined;
    const read = READS.get(called.local);
    if (read && literal !== undefined) return `(function($uri) {${read(resolveUri(literal, base), host)}})`;
    const remedy = `Use one of ${[...READS.keys()].join(", ")}, with a string literal as its only argument.`;
    throw compileError(`XPST0017 a static expression cannot read with this ${called.local}(). ${remedy}`, location);
  };
  if (!name.local.startsWith("_")) return renameInExpression(value, namespaces, rename);

  // A shadow attribute (XSLT 3.0, section 3.13.2) must not compute more static code, nor the name of a module.
  const shadowed = name.local.slice(1);
  const makesStaticCode = holdsStaticExpression(element, shadowed) || /^(?:_|static$)/.test(shadowed);
  if (makesStaticCode || isXslt(element, "import", "include")) throw refusal(`the attribute ${name.local}`, location);
  return renameInTemplate(value, namespaces, rename);
}

function holdsStaticExpression(element: XmlNode, attribute: string): boolean {
  return attribute === "use-when" || (attribute === "select" && isStatic(element));
}

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch (thrown) {
    if (isUnavailable(thrown)) return undefined;
    throw thrown;
  }
}

/** Raised only if the expression comes to the call. */
function failure(code: string, uri: string): string {
  return `error(QName('http://www.w3.org/2005/xqt-errors', '${code}'), ${quote(`${uri} cannot be read`)})`;
}
