import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createSite } from "imago";
import { whenDone } from "./lifetime.js";

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A folder that is removed when the test ends. */
export function temporaryFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "imago-")));
  whenDone(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** A sitemap with one map:pipeline. */
export function sitemap(pipeline: string, components = "") {
  return `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
  <map:components>${components}</map:components>
  <map:pipelines><map:pipeline>${pipeline}</map:pipeline></map:pipelines>
</map:sitemap>`;
}

export function stylesheet(declarations: string, version = "1.0") {
  return `<xsl:stylesheet version="${version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">${declarations}</xsl:stylesheet>`;
}

/** A real site in a temporary folder, closed when the test ends. */
export async function testSite(files: Files, options: object | ((folder: string) => object) = {}) {
  const folder = temporaryFolder(files);
  const log: string[] = [];
  const logDestination = { write: (line: string) => void log.push(JSON.parse(line).msg) };
  const chosen = typeof options === "function" ? options(folder) : options;
  const site = await createSite({ folder, logLevel: "debug", logDestination, ...chosen });
  whenDone(() => site.close());
  return {
    folder,
    site,
    /** The message of each log line so far. */
    log,
    write: (changed: Files) => writeFiles(folder, changed),
    get: async (url: string, request = {}) => {
      const response = await site.request({ url, ...request });
      const bytes = await response.bytes();
      return { status: response.status, headers: response.headers, bytes, text: bytes.toString() };
    },
  };
}
