import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ImagoError, messageOf } from "../base/errors.js";
import { FOLDER_SITEMAP, rootSitemapOf } from "../site/options.js";

const STARTER = new URL("../../sitemaps/starter/", import.meta.url);
const GITIGNORE = ".gitignore";

/** Each file of the starter site, and what it is for. */
const FILES = new Map([
  ["sitemap.xmap", "says how each address is answered"],
  ["pages/index.xml", "the first page"],
  ["pages/about.xml", "the second page"],
  ["not-found.xml", "the page for a wrong address"],
  ["style/page.xsl", "turns the pages into HTML"],
  ["style/site.css", "their colours and layout"],
  [GITIGNORE, "keeps Imago's own folder, .imago, out of Git"],
]);

/** Writes the starter site. It never overwrites a file. */
export async function init(folder: string): Promise<void> {
  if (existsSync(folder) && rootSitemapOf(folder) !== FOLDER_SITEMAP) refuse(`${folder} holds a site already`);
  let kept: string[];
  try {
    kept = [...FILES.keys()].filter((name) => lstatSync(join(folder, name), { throwIfNoEntry: false }));
    // A new repository often has a .gitignore, and the site works with any.
    const inTheWay = kept.filter((name) => name !== GITIGNORE);
    if (inTheWay.length > 0) refuse(`${folder} has ${inTheWay.join(" and ")} already`);
    for (const name of FILES.keys()) if (!kept.includes(name)) copy(name, folder);
  } catch (error) {
    if (error instanceof ImagoError) throw error;
    throw new ImagoError(
      "IMAGO_CONFIGURATION",
      `the site cannot be written: ${messageOf(error)}. Name another folder.`,
    );
  }
  process.stdout.write(summary(folder, kept));
}

function refuse(problem: string): never {
  throw new ImagoError("IMAGO_CONFIGURATION", `${problem}, so nothing was written. Name a new or empty folder.`);
}

function copy(name: string, folder: string): void {
  // npm leaves a file named .gitignore out of a package.
  const content = readFileSync(new URL(name === GITIGNORE ? "gitignore" : name, STARTER));
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { flag: "wx" });
}

function summary(folder: string, kept: readonly string[]): string {
  const width = Math.max(...[...FILES.keys()].map((name) => name.length));
  const rows = [...FILES].map(
    ([name, purpose]) =>
      `  ${name.padEnd(width)}  ${kept.includes(name) ? "left as it was: add .imago/ to it" : purpose}`,
  );
  const next = `Next, run this and open http://127.0.0.1:8888/\n\n  imago serve ${shellWord(folder)} --dev`;
  return `Made a site in ${folder}\n\n${rows.join("\n")}\n\n${next}\n`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
