import { ImagoError } from "../../base/errors.js";
import { XHTML_NAMESPACE } from "../xml/names.js";
import { XmlNode } from "../xml/node.js";
import { serializeXml } from "../xml/serialize/index.js";
import { ELEMENT, PROCESSING_INSTRUCTION, TEXT, type Tree } from "../xml/tree.js";
import type { OutputDefinition } from "./output.js";

/** XML 1.0, production 13. */
const PUBLIC_ID = /^[-'()+,./:=?;!*#@$_%\w \r\n]*$/;
const NOT_IN_HTML = /[\x7f-\x9f]/;

/**
 * Serializes a result as its stylesheet asks. Unlike a sitemap's serializers, which make the best of any document,
 * this raises the errors of the Serialization specification.
 */
export function serializeResult(result: Tree, output: OutputDefinition = {}): Uint8Array {
  const topLevel = new XmlNode(result).children();
  const method = output.method ?? defaultMethod(topLevel);
  if (method === "html") checkHtml(result, output);
  else if (method !== "text") checkXml(topLevel, output);
  if (method !== "text" && !PUBLIC_ID.test(output.doctypePublic ?? "")) {
    refuse("SEPM0016", `doctype-public="${output.doctypePublic}" has a character that no public identifier may have.`);
  }
  const indent = output.indent ?? (method === "html" || method === "xhtml");
  return serializeXml(result, { ...output, method, indent, normalizeUriAttributes: true });
}

/** XSLT 2.0, section 20. */
export function defaultMethod(topLevel: XmlNode[]): "xml" | "html" | "xhtml" {
  const first = topLevel.find(({ kind, stringValue }) => kind === ELEMENT || (kind === TEXT && stringValue.trim()));
  const { uri, local = "" } = first?.name ?? {};
  if (uri === XHTML_NAMESPACE && local === "html") return "xhtml";
  return uri === "" && local.toLowerCase() === "html" ? "html" : "xml";
}

function checkXml(topLevel: XmlNode[], output: OutputDefinition): void {
  const { version = "1.0", standalone, doctypeSystem, omitXmlDeclaration, undeclarePrefixes } = output;
  if (version !== "1.0" && version !== "1.1") refuse("SESU0013", `there is no XML of version "${version}".`);
  const content = topLevel.filter(({ kind }) => kind === ELEMENT || kind === TEXT);
  if ((doctypeSystem || standalone !== undefined) && (content.length > 1 || content[0]?.kind === TEXT)) {
    refuse("SEPM0004", "doctype-system and standalone need a result with one root element, and no text beside it.");
  }
  if (omitXmlDeclaration && (standalone !== undefined || (version !== "1.0" && doctypeSystem))) {
    refuse("SEPM0009", "standalone, and a DOCTYPE in XML 1.1, need the XML declaration. Do not omit it.");
  }
  if (undeclarePrefixes && version === "1.0") refuse("SEPM0010", 'undeclare-prefixes needs version="1.1".');
}

function checkHtml(result: Tree, { version = "4.0" }: OutputDefinition): void {
  if (!(Number(version) >= 2 && Number(version) <= 5)) refuse("SESU0013", `there is no HTML of version "${version}".`);
  if (Number(version) < 5 && NOT_IN_HTML.test(result.text + result.values)) {
    refuse("SERE0014", "HTML allows no character from U+007F to U+009F.");
  }
  for (let node = 0; node < result.size; node++) {
    if (result.kind(node) === PROCESSING_INSTRUCTION && result.stringValue(node).includes(">")) {
      refuse("SERE0015", `in HTML, the processing instruction "${result.name(node).local}" cannot hold ">".`);
    }
  }
}

function refuse(code: string, message: string): never {
  throw new ImagoError("IMAGO_SERIALIZE", `${code} ${message}`);
}
