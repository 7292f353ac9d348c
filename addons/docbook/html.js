import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { stylesheetFor } from "./installation.js";
import { CHUNK_PARAMETERS, HTML_PARAMETERS } from "./parameters.js";
import { prepare } from "./prepare.js";

/** @import { Job, Result, Toolchain, Transformation, XmlNode } from "imago" */

const PAGE = new URL("page.xsl", import.meta.url).href;
const BUNDLED_CSS = new URL("docbook.css", import.meta.url).href;
const CSS_PATH = "docbook.css";

const SETTINGS = {
  "html.stylesheet": CSS_PATH,
  "keep.relative.image.uris": "1",
  "callout.graphics": "0",
  "callout.unicode": "1",
  "admon.style": "",
  "chunk.quietly": "1",
  // So that a link into a page outlasts the next publication.
  "generate.consistent.ids": "1",
};

/** @type {Toolchain} */
export const html = {
  description: "One page, index.html",
  parameters: HTML_PARAMETERS,
  run: (job) => publishPages(job, "html/docbook.xsl", (made) => [["index.html", made], ...made.results]),
};

/** @type {Toolchain} */
export const chunkedHtml = {
  description: "A page for each chapter and section, starting at index.html",
  parameters: CHUNK_PARAMETERS,
  run: (job) => publishPages(job, "html/chunk.xsl", (made) => [...made.results]),
};

/**
 * @param {Job} job
 * @param {string} stylesheetPath
 * @param {(made: Transformation) => [path: string, page: Result][]} pagesOf
 */
async function publishPages(job, stylesheetPath, pagesOf) {
  const document = await job.read(job.source, { xinclude: true });
  const stylesheet = await stylesheetFor(stylesheetPath, document, job);
  await job.copy(job.parameters["html.stylesheet"] || BUNDLED_CSS, CSS_PATH);
  const images = new Images(job);
  const prepared = await prepare(document, job, (uri) => images.name(uri));
  job.progress(0.2);
  const pages = pagesOf(await job.transform(stylesheet, prepared, { ...job.parameters, ...SETTINGS }));
  job.progress(0.8);
  for (const [path, result] of pages) {
    const page = result.document();
    await job.write(path, (await job.transform(PAGE, page)).bytes());
    await images.copyFor(page, path);
  }
}

/** Copies only the images that pages show: a mediaobject also offers others, for print. */
class Images {
  #job;
  /** @type {Map<string, string>} By the reference that pages use. */
  #uris = new Map();
  #copied = new Set();

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
  }

  /**
   * A file keeps its path from the document, with "_" for each step up. A remote image stays where it is.
   * @param {string} uri
   */
  name(uri) {
    if (/^(https?|data):/.test(uri)) return uri;
    const folder = new URL(".", this.#job.source).pathname;
    const steps = posix.relative(folder, new URL(uri).pathname).split("/");
    const reference = steps.map((step) => (step === ".." ? "_" : step)).join("/");
    this.#uris.set(reference, uri);
    return reference;
  }

  /**
   * @param {XmlNode} page
   * @param {string} pagePath
   */
  async copyFor(page, pagePath) {
    for (const { text: reference } of this.#job.select(page, "//@src | //@data")) {
      const uri = this.#uris.get(reference);
      // <?dbhtml dir?> puts a page in a folder, but leaves its images' references as they are.
      const path = posix.join(posix.dirname(pagePath), decodePercents(reference));
      if (!uri || this.#copied.has(path)) continue;
      this.#copied.add(path);
      if (await this.#job.exists(uri)) await this.#job.copy(uri, path);
      else this.#job.log(`The image "${reference}" of ${pagePath} does not exist.`);
    }
  }
}
