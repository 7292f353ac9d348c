import { isNCName, type QName, qname } from "../xml/names.js";
import type { Namespaces } from "../xml/namespaces.js";
import type { SerializeOptions } from "../xml/serialize/options.js";
import { fail } from "../xpath/error.js";

/** How a result is to be serialized (section 20). What the stylesheet does not say is left out. */
export interface OutputDefinition extends SerializeOptions {
  readonly undeclarePrefixes?: boolean;
}

/** Saxon takes the further spellings of XSLT 3.0 under any version. */
export const YES = ["yes", "true", "1"];
export const YES_OR_NO = [...YES, "no", "false", "0"];

const METHODS = ["xml", "html", "xhtml", "text"] as const;

const TEXTS = new Map<string, keyof OutputDefinition>([
  ["doctype-public", "doctypePublic"],
  ["doctype-system", "doctypeSystem"],
  ["encoding", "encoding"],
  ["media-type", "mediaType"],
  ["normalization-form", "normalizationForm"],
  ["version", "version"],
]);

const FLAGS = new Map<string, keyof OutputDefinition>([
  ["byte-order-mark", "byteOrderMark"],
  ["escape-uri-attributes", "escapeUriAttributes"],
  ["include-content-type", "includeContentType"],
  ["indent", "indent"],
  ["omit-xml-declaration", "omitXmlDeclaration"],
  ["standalone", "standalone"],
  ["undeclare-prefixes", "undeclarePrefixes"],
]);

/** The attributes of xsl:output that `withParameters` takes. */
export const OUTPUT_PARAMETERS: readonly string[] = [
  "method",
  "cdata-section-elements",
  ...TEXTS.keys(),
  ...FLAGS.keys(),
];

/** Lays attributes of xsl:output, by their names, over a definition. A bad value is XTDE0030. */
export function withParameters(
  base: OutputDefinition,
  parameters: Iterable<readonly [name: string, value: string]>,
  namespaces: Namespaces,
): OutputDefinition {
  let output = base;
  for (const [name, value] of parameters) output = { ...output, ...setting(output, name, value, namespaces) };
  return output;
}

function setting(output: OutputDefinition, name: string, text: string, namespaces: Namespaces): OutputDefinition {
  const value = text.trim();
  const textual = TEXTS.get(name);
  if (textual) return { [textual]: name.startsWith("doctype") ? text : value };
  if (name === "standalone" && value === "omit") return { standalone: undefined };
  const flag = FLAGS.get(name);
  if (flag) return { [flag]: YES.includes(value) || (!YES_OR_NO.includes(value) && invalid(name, value, "yes or no")) };
  if (name === "method") return { method: methodNamed(value, namespaces) };
  const elements = value.split(/\s+/).flatMap((each) => (each === "" ? [] : resolve(name, each, namespaces)));
  return { cdataSectionElements: [...(output.cdataSectionElements ?? []), ...elements] };
}

/** Another processor's method, such as saxon:xhtml, is taken by its local name, or else for the default. */
function methodNamed(value: string, namespaces: Namespaces): OutputDefinition["method"] {
  const { local, prefix } = resolve("method", value, namespaces);
  const method = METHODS.find((each) => each === local);
  return method || prefix !== "" ? method : invalid("method", value, "xml, html, xhtml or text");
}

function resolve(parameter: string, lexical: string, namespaces: Namespaces): QName {
  const parts = lexical.split(":");
  const [prefix, local] = parts.length === 2 ? parts : ["", lexical];
  const uri = namespaces.uriOf(prefix);
  if (uri === undefined || !parts.every(isNCName) || !isNCName(local)) {
    return invalid(parameter, lexical, "a name whose prefix is declared");
  }
  return qname(local, uri, prefix);
}

function invalid(name: string, value: string, expected: string): never {
  return fail("XTDE0030", `${name} is "${value}", but must be ${expected}.`);
}
