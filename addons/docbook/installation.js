// Where DocBook's stylesheets and schemas are. The XML catalogs map these URIs to files; none is fetched.

/** @import { Tools, XmlNode } from "imago" */

export const DOCBOOK_NAMESPACE = "http://docbook.org/ns/docbook";

const PLAIN = { uri: "http://docbook.sourceforge.net/release/xsl/current/", debianPackage: "docbook-xsl" };
const NAMESPACED = { uri: "http://docbook.sourceforge.net/release/xsl-ns/current/", debianPackage: "docbook-xsl-ns" };

export const INSTALLED_FOLDERS = [PLAIN.uri, NAMESPACED.uri, ...["5.0", "5.1", "5.2"].map(schemaFolder)];

/** @param {string} version Of DocBook 5. */
export function schemaFolder(version) {
  return `http://docbook.org/xml/${version}/rng/`;
}

/** @param {XmlNode} document */
export function isDocBook5(document) {
  return document.elements()[0].name.uri === DOCBOOK_NAMESPACE;
}

/**
 * The file that the catalogs give for a URI, if it is there.
 * @param {string} uri
 * @param {Tools} tools
 */
export async function installed(uri, tools) {
  const file = tools.resolve(uri);
  return file && (await tools.exists(file)) ? file : undefined;
}

/**
 * The URI of a stylesheet of DocBook XSL, in the flavour that suits the document.
 * @param {string} path
 * @param {XmlNode} document
 * @param {Tools} tools
 */
export async function stylesheetFor(path, document, tools) {
  const { uri, debianPackage } = isDocBook5(document) ? NAMESPACED : PLAIN;
  const file = await installed(uri + path, tools);
  if (file) return file;
  throw tools.error(
    "IMAGO_ADDON",
    `the DocBook XSL stylesheets are not installed: no XML catalog leads from ${uri}${path} to a file. ` +
      `On Debian or Ubuntu, install ${debianPackage} (DocBook 4 needs docbook-xsl and docbook-xml, and DocBook 5 ` +
      "docbook-xsl-ns and docbook5-xml). Elsewhere, map that URI to your copy in a catalog.",
  );
}
