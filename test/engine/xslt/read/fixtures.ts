import { ImagoError } from "../../../../src/base/errors.js";
import { XALAN } from "../../../../src/engine/dialect.js";
import { qname } from "../../../../src/engine/xml/names.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { loadModules } from "../../../../src/engine/xslt/modules.js";
import { readAndThen } from "../../../../src/engine/xslt/read/index.js";

export const XSL = 'xmlns:xsl="http://www.w3.org/1999/XSL/Transform"';

export function sheet(declarations, version = "2.0", attributes = "") {
  return `<xsl:stylesheet version="${version}" ${XSL} ${attributes}>${declarations}</xsl:stylesheet>`;
}

export const rule = (body) => `<xsl:template match="/">${body}</xsl:template>`;

/** Reads `main`, which may refer to `others` by their names. */
export async function read(main, others = {}, options = {}) {
  const files = { "main.xsl": main, ...others };
  const open = (reference, base = "file:///site/") => {
    const uri = new URL(reference, base).href;
    const text = files[uri.replace("file:///site/", "")];
    const treeNow = () => {
      if (text === undefined) throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
      return parseXml(text, { uri, positions: true });
    };
    return { uri, treeNow, tree: async () => treeNow() };
  };
  return readAndThen((program) => program, await loadModules("main.xsl", open), options);
}

export const readForXalan = (main, others = {}) => read(main, others, { dialect: XALAN });

/** The instructions of a rule with this content. */
export async function bodyOf(content, version = "2.0", attributes = "") {
  return (await read(sheet(rule(content), version, attributes))).rules[0].body;
}

export const named = (byName, local) => byName.get(qname(local).fingerprint);
