import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { stylesheetFor } from "./installation.js";
import { PDF_PARAMETERS } from "./parameters.js";
import { prepare } from "./prepare.js";

const FIT = new URL("fit.xsl", import.meta.url).href;

/** @type {import("imago").Toolchain} */
export const pdf = {
  description: "A PDF with bookmarks, named after the document",
  parameters: PDF_PARAMETERS,
  async run(job) {
    const document = await job.read(job.source, { xinclude: true });
    const stylesheet = await stylesheetFor("fo/docbook.xsl", document, job);
    const prepared = await prepare(document, job, (uri) => uri);
    job.progress(0.1);
    const made = await job.transform(stylesheet, prepared, {
      ...job.parameters,
      "fop1.extensions": "1",
      // FOP comes without hyphenation patterns.
      hyphenate: "false",
      "callout.graphics.path": new URL("../images/callouts/", stylesheet).href,
    });
    const fitted = await job.transform(FIT, made.document());
    job.progress(0.4);
    await job.write(`${posix.parse(fileURLToPath(job.source)).name}.pdf`, await job.pdf(fitted.document()));
  },
};
