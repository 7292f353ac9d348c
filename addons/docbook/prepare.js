// Makes a document ready for DocBook XSL, which inserts text only through Java extensions and copies no images.

import { stylesheetFor } from "./installation.js";
import { PROFILING } from "./parameters.js";
import { findReferences, referenceKey } from "./references.js";

/** @import { Job, Xml, XmlNode, XmlWriter } from "imago" */
/** @typedef {{ text?: string, fileref?: string }} Replacement */

/**
 * Gives the document with its text data inserted, each image named by `nameImage`, and its profile applied.
 * @param {XmlNode} document
 * @param {Job} job
 * @param {(uri: string) => string} nameImage
 * @returns {Promise<Xml>}
 */
export async function prepare(document, job, nameImage) {
  const replacements = new Map();
  for (const [key, { element, uri, isText }] of await findReferences(document, job)) {
    replacements.set(key, isText ? { text: await textAt(uri, element, job) } : { fileref: nameImage(uri) });
  }
  /** @param {XmlNode} element */
  const replacementOf = (element) => replacements.get(referenceKey(element, job));
  /** @param {XmlWriter} out */
  const prepared = (out) => write(document.elements()[0], replacementOf, out);
  if (!Object.keys(PROFILING).some((name) => job.parameters[name])) return prepared;
  const profiler = await stylesheetFor("profiling/profile.xsl", document, job);
  return (await job.transform(profiler, prepared, job.parameters)).document();
}

/**
 * @param {XmlNode} node
 * @param {(element: XmlNode) => Replacement | undefined} replacementOf
 * @param {XmlWriter} out
 * @returns {void}
 */
function write(node, replacementOf, out) {
  if (node.kind !== "element") return out.copy(node);
  if (node.name.local === "imageobject") {
    const text = node.elements("imagedata").map(replacementOf)[0]?.text;
    if (text !== undefined) return out.element({ ...node.name, local: "textobject" }, {}, text);
  }
  const replacement = replacementOf(node);
  if (replacement?.text !== undefined) return out.text(replacement.text);
  out.copy(node, () => {
    if (replacement?.fileref) out.attribute("fileref", replacement.fileref);
    for (const child of node.children()) write(child, replacementOf, out);
  });
}

/**
 * @param {string} uri
 * @param {XmlNode} element
 * @param {Job} job
 */
async function textAt(uri, element, job) {
  if (await job.exists(uri)) return job.text(uri, element.attribute("encoding"));
  const name = element.attribute("fileref") ?? element.attribute("entityref");
  throw job.error("IMAGO_INVALID_DOCUMENT", `the text to insert, "${name}", does not exist.`, job.placeOf(element));
}
