import { STANDARD, XALAN } from "../../../../src/engine/dialect.js";
import { ImagoError } from "../../../../src/base/errors.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { serializeXml } from "../../../../src/engine/xml/serialize/index.js";
import { toTree } from "../../../../src/engine/xml/xml.js";
import { compileStylesheet } from "../../../../src/engine/xslt/compiler.js";
import { loadModules } from "../../../../src/engine/xslt/modules.js";

const NAMESPACES = `xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema"
  xmlns:err="http://www.w3.org/2005/xqt-errors" xmlns:f="urn:f" xmlns:dyn="http://exslt.org/dynamic" xmlns:func="http://exslt.org/functions"
  extension-element-prefixes="func" exclude-result-prefixes="xs err f dyn"`.replace(/\s+/g, " ");

export const root = (body) => `<xsl:template match="/">${body}</xsl:template>`;
export const value = (select) => `<xsl:value-of select="${select}"/>`;

function markupOf(xml) {
  return new TextDecoder().decode(serializeXml(toTree(xml), { method: "xml", omitXmlDeclaration: true }));
}

/** Compiles declarations as XSLT 2.0 for Saxon's dialect, or as 1.0 for Xalan's. `files` are under file:///site/. */
export async function compiled(declarations, { dialect = "saxon", files = {} } = {}) {
  const version = dialect === "xalan" ? "1.0" : "2.0";
  const text = `<xsl:stylesheet version="${version}" ${NAMESPACES}>${declarations}</xsl:stylesheet>`;
  const messages = [];
  const results = [];
  const host = {
    document(uri) {
      const file = files[uri.replace("file:///site/", "")];
      if (file === undefined) throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
      return parseXml(typeof file === "function" ? file() : file, { uri });
    },
    message: (message) => messages.push(message),
    resultDocument: (href, result, output) => results.push({ href, markup: markupOf(result), output }),
  };
  const open = (uri) => ({ uri, tree: async () => parseXml(text, { uri, positions: true }) });
  const stylesheet = compileStylesheet(await loadModules("file:///site/xsl/a.xsl", open), {
    host,
    dialect: dialect === "xalan" ? XALAN : STANDARD,
  });
  const run = (xml = "<doc/>", parameters = {}, more = {}) => {
    const source = xml === null ? undefined : parseXml(xml, { uri: "file:///site/data/doc.xml" });
    return markupOf((out) =>
      stylesheet.transform(source, out, { parameters: new Map(Object.entries(parameters)), host, ...more }),
    );
  };
  return { run, messages, results };
}

export async function result(declarations, xml?, options?) {
  return (await compiled(declarations, options)).run(xml);
}
