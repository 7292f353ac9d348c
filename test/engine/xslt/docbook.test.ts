import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { items } from "../../conformance/compare.js";
import { lacks } from "../../support/needs.js";
import { stylesheet } from "../../support/site.js";
import { byCompiler, byXsltproc, hasXsltproc } from "./oracles.js";

const DOCBOOK_XSL = "/usr/share/xml/docbook/stylesheet/docbook-xsl";

/** Numbers generated ids in the order of their first use, so that links must still lead to the same places. */
function withIdsRenamed(text: string, generated: RegExp) {
  const ids = [...new Set(text.match(generated))];
  return text.replace(generated, (id) => `generated-${ids.indexOf(id)}`);
}

describe.skipIf(lacks("docbook-xsl and xsltproc", hasXsltproc && existsSync(DOCBOOK_XSL)))("DocBook XSL", () => {
  it("makes the same HTML of a book as under xsltproc, but for generated ids", async () => {
    const files = {
      "source.xml": readFileSync(new URL("docbook/book.xml", import.meta.url)),
      // As XML, so that the trees can be compared exactly.
      "style.xsl": stylesheet(
        `<xsl:import href="file://${DOCBOOK_XSL}/html/docbook.xsl"/><xsl:output method="xml" encoding="UTF-8"/>`,
      ),
    };
    const expected = items(withIdsRenamed(await byXsltproc(files), /\bid[mp]?\d+/g), "xml-exact");
    const actual = await byCompiler("xalan", files, { allowPaths: [DOCBOOK_XSL] });
    expect(expected.length).toBeGreaterThan(1000);
    expect(items(withIdsRenamed(actual, /\bd\d+e\d+/g), "xml-exact")).toEqual(expected);
  });
});
