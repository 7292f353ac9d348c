import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { items } from "../../conformance/compare.js";
import { lacks } from "../../support/needs.js";
import { generatedStylesheet } from "./differential/expressions.js";
import { byCompiler, bySaxon, bySaxonJs, byXsltproc, hasSaxon, hasXsltproc } from "./oracles.js";

const FOLDER = new URL("differential/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, FOLDER), "utf8");

const SEED = 1;
const written = (version: string) =>
  readdirSync(FOLDER)
    .filter((name) => name.endsWith(`-${version}.xsl`))
    .map((name) => [name, read(name)]);
const XSLT_1 = [...written("1"), ["generated XPath 1.0", generatedStylesheet("1.0", SEED)]];
const XSLT_2 = [...written("2"), ["generated XPath 2.0", generatedStylesheet("2.0", SEED)]];

function agreesWith(oracle: typeof bySaxon, dialect: "xalan" | "saxon", stylesheets: string[][]) {
  it.each(stylesheets)("gives the same tree for %s", async (_, text) => {
    const files = { "style.xsl": text, "source.xml": read("source.xml"), "imported.xsl": read("imported.xsl") };
    const expected = items(await oracle(files), "xml-exact");
    expect(expected.length).toBeGreaterThan(50);
    expect(items(await byCompiler(dialect, files), "xml-exact")).toEqual(expected);
  });
}

describe("the compiler, beside SaxonJS", () => {
  agreesWith(bySaxonJs, "saxon", XSLT_2);
});

describe.skipIf(lacks("Saxon-HE (libsaxonhe-java)", hasSaxon))("the compiler, beside Saxon-HE", () => {
  agreesWith(bySaxon, "saxon", [...XSLT_1, ...XSLT_2]);
});

describe.skipIf(lacks("xsltproc", hasXsltproc))("the compiler, beside xsltproc", () => {
  agreesWith(byXsltproc, "xalan", XSLT_1);
});
