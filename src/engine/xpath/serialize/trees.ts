import { XmlNode } from "../../xml/node.js";
import type { SerializeOptions } from "../../xml/serialize/options.js";
import { ELEMENT, PROCESSING_INSTRUCTION, TEXT, type Tree } from "../../xml/tree.js";
import { refuse } from "./error.js";

/** XML 1.0, production 13. */
const PUBLIC_ID = /^[-'()+,./:=?;!*#@$_%\w \r\n]*$/;
const NOT_IN_HTML_4 = /[\x7f-\x9f]/;

/**
 * What the writers are to be told for the xml, xhtml, html and text methods. Unlike a sitemap's serializers, which make
 * the best of any document, this raises the errors of the specification.
 */
export function checkedOptions(tree: Tree, options: SerializeOptions): SerializeOptions {
  const { method, doctypePublic = "", htmlVersion, version } = options;
  if (method === "text") return options;
  if (!PUBLIC_ID.test(doctypePublic)) {
    refuse("SEPM0016", `doctype-public="${doctypePublic}" has a character that no public identifier may have.`);
  }
  if (method !== "html") {
    checkXml(tree, options);
    return { ...options, isStandard: true };
  }
  const requested = htmlVersion ?? Number(version ?? 5);
  if (!(requested >= 1 && requested <= 5))
    refuse("SESU0013", `there is no HTML of version "${htmlVersion ?? version}".`);
  checkHtml(tree, requested);
  return { ...options, isStandard: true, htmlVersion: requested, undeclarePrefixes: false };
}

function checkXml(tree: Tree, options: SerializeOptions): void {
  const { version = "1.0", standalone, doctypeSystem, omitXmlDeclaration, undeclarePrefixes } = options;
  if (version !== "1.0" && version !== "1.1") refuse("SESU0013", `there is no XML of version "${version}".`);
  if (doctypeSystem || standalone !== undefined) {
    const content = new XmlNode(tree).children().filter(({ kind }) => kind === ELEMENT || kind === TEXT);
    if (content.length > 1 || content[0]?.kind === TEXT) {
      refuse("SEPM0004", "doctype-system and standalone need a result with one root element, and no text beside it.");
    }
  }
  if (omitXmlDeclaration && (standalone !== undefined || (version !== "1.0" && doctypeSystem))) {
    refuse("SEPM0009", "standalone, and a DOCTYPE in XML 1.1, need the XML declaration. Do not omit it.");
  }
  if (undeclarePrefixes && version === "1.0") refuse("SEPM0010", 'undeclare-prefixes needs version="1.1".');
}

function checkHtml(tree: Tree, version: number): void {
  if (version < 5 && (NOT_IN_HTML_4.test(tree.text) || NOT_IN_HTML_4.test(tree.values))) {
    refuse("SERE0014", "before version 5, HTML allows no character from U+007F to U+009F.");
  }
  for (let node = 0; node < tree.size; node++) {
    if (tree.kind(node) === PROCESSING_INSTRUCTION && tree.stringValue(node).includes(">")) {
      refuse("SERE0015", `in HTML, the processing instruction "${tree.name(node).local}" cannot hold ">".`);
    }
  }
}
