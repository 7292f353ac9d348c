// The processors that tests compare. Each gives the XML that a stylesheet makes of source.xml.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findProgram } from "../../support/needs.js";
import { type Files, sitemap, temporaryFolder, testSite } from "../../support/site.js";

const SAXON_JAR = "/usr/share/java/Saxon-HE.jar";

export const hasXsltproc = findProgram("xsltproc") !== undefined;
export const hasSaxon = findProgram("java") !== undefined && existsSync(SAXON_JAR);

/** `files` has source.xml and style.xsl. Only SaxonJS leaves compiled stylesheets in the state folder. */
async function serve(type: string, files: Files, options = {}) {
  const pipeline = `<map:match pattern="result">
    <map:generate src="source.xml"/><map:transform type="${type}" src="style.xsl"/><map:serialize type="xml"/>
  </map:match>`;
  const site = await testSite({ "sitemap.xmap": sitemap(pipeline), ...files }, { timeout: 100, ...options });
  const { status, text } = await site.get("/result");
  expect(status, site.log.join("\n")).toBe(200);
  return { text, ranOnSaxonJs: existsSync(join(site.folder, ".imago/xslt")) };
}

export async function byCompiler(dialect: "xalan" | "saxon", files: Files, options = {}) {
  const { text, ranOnSaxonJs } = await serve(dialect, files, options);
  expect(ranOnSaxonJs).toBe(false);
  return text;
}

export async function bySaxonJs(files: Files) {
  const { text, ranOnSaxonJs } = await serve("saxonjs", files);
  expect(ranOnSaxonJs).toBe(true);
  return text;
}

function run(program: string, options: string[], files: Files) {
  return execFileSync(program, options, { cwd: temporaryFolder(files), encoding: "utf8", stdio: "pipe" });
}

export async function byXsltproc(files: Files) {
  return run("xsltproc", ["--nonet", "style.xsl", "source.xml"], files);
}

export async function bySaxon(files: Files) {
  // The optimizer of Saxon 9.9 breaks some generated expressions.
  return run("java", ["-cp", SAXON_JAR, "net.sf.saxon.Transform", "-opt:0", "-s:source.xml", "-xsl:style.xsl"], files);
}
