// The files that a document names: images, other media, and text to insert.

/** @import { Tools, XmlNode } from "imago" */

/**
 * @typedef {object} Reference
 * @property {XmlNode} element
 * @property {string} uri
 * @property {boolean} isText
 */

export const XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace";
const ENTITY_URI = new URL("entity-uri.xsl", import.meta.url).href;

/**
 * Is equal for elements that name the same file in the same way.
 * @param {XmlNode} element
 * @param {Tools} tools
 */
export function referenceKey(element, tools) {
  const names = [element.attribute("fileref"), element.attribute("entityref")];
  if (names.every((name) => name === undefined)) return undefined;
  return JSON.stringify([baseOf(element, tools), ...names, isText(element), element.attribute("encoding")]);
}

/**
 * @param {XmlNode} document
 * @param {Tools} tools
 * @returns {Promise<Map<string, Reference>>} By `referenceKey`.
 */
export async function findReferences(document, tools) {
  const references = new Map();
  for (const element of tools.select(document, "//*[@fileref or @entityref]")) {
    const key = referenceKey(element, tools);
    if (references.has(key)) continue;
    const fileref = element.attribute("fileref");
    const uri = await (fileref === undefined ? entityUri(element, document, tools) : fileUri(fileref, element, tools));
    references.set(key, { element, uri, isText: isText(element) });
  }
  return references;
}

/**
 * XML Base, section 4.2.
 * @param {XmlNode} element
 * @param {Tools} tools
 * @returns {string}
 */
function baseOf(element, tools) {
  const { parent } = element;
  const { uri } = tools.placeOf(element);
  const outer = parent && tools.placeOf(parent).uri === uri ? baseOf(parent, tools) : uri;
  const own = element.attribute("base", XML_NAMESPACE);
  return own ? resolve(own, outer, element, tools) : outer;
}

/**
 * @param {string} reference
 * @param {string} base
 * @param {XmlNode} element
 * @param {Tools} tools
 */
function resolve(reference, base, element, tools) {
  if (URL.canParse(reference, base)) return new URL(reference, base).href;
  throw tools.error("IMAGO_INVALID_DOCUMENT", `"${reference}" is not a path or a URI.`, tools.placeOf(element));
}

/** @param {XmlNode} element */
function isText(element) {
  return element.name.local === "textdata" || element.attribute("format") === "linespecific";
}

/**
 * DocBook means a path from the file that holds it. DocBook XSL takes it from the main document in HTML and in
 * entities, so books are written both ways.
 * @param {string} fileref
 * @param {XmlNode} element
 * @param {Tools} tools
 */
async function fileUri(fileref, element, tools) {
  const own = resolve(fileref, baseOf(element, tools), element, tools);
  const main = resolve(fileref, tools.source, element, tools);
  return own === main || (await tools.exists(own)) || !(await tools.exists(main)) ? own : main;
}

/**
 * @param {XmlNode} element
 * @param {XmlNode} document
 * @param {Tools} tools
 */
async function entityUri(element, document, tools) {
  const name = element.attribute("entityref") ?? "";
  const uri = (await tools.transform(ENTITY_URI, document, { name })).document().text;
  if (uri) return uri;
  const message = `the entityref "${name}" names no unparsed entity. Declare it in the DOCTYPE, or use fileref.`;
  throw tools.error("IMAGO_INVALID_DOCUMENT", message, tools.placeOf(element));
}
