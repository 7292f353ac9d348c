// DocBook 4 and 5, through the installed DocBook XSL stylesheets.

import { DOCBOOK_NAMESPACE, INSTALLED_FOLDERS } from "./installation.js";
import { chunkedHtml, html } from "./html.js";
import { pdf } from "./pdf.js";
import { findReferences } from "./references.js";
import { validate } from "./validate.js";

/** @type {import("imago").Addon} */
export default {
  name: "docbook",
  types: [
    { namespace: DOCBOOK_NAMESPACE },
    { publicId: "-//OASIS//DTD DocBook" },
    { publicId: "-//Norman Walsh//DTD DocBk XML" },
    { systemId: "docbookx.dtd" },
  ],
  folders: INSTALLED_FOLDERS,
  validate,
  async dependencies(tools) {
    const references = await findReferences(await tools.read(tools.source, { xinclude: true }), tools);
    return [...references.values()].map(({ uri }) => uri);
  },
  toolchains: { html, "chunked-html": chunkedHtml, pdf },
};
