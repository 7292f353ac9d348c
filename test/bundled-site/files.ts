import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

const PROJECT = join(import.meta.dirname, "../..");

/** The files of the bundled site, for a copy that a test may change. */
export function bundledFiles() {
  const paths = ["sitemaps", "stylesheets", "xdocs", "docs"]
    .flatMap((folder) => readdirSync(join(PROJECT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(PROJECT, join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    ["cocoon.xconf", "README.md", ...paths].map((path) => [path, readFileSync(join(PROJECT, path))]),
  );
}
