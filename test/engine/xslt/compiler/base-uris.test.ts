import { expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

it("resolves the xml:base of a parentless copy against the instruction's base URI, and keeps any other", async () => {
  const copies = '<xsl:variable name="copies" as="element()*"><xsl:copy-of select="doc/*"/></xsl:variable>';
  expect(await result(root(copies + value("$copies/base-uri()")), '<doc><a xml:base="in/"/><b/></doc>')).toBe(
    "file:///site/xsl/in/ file:///site/data/doc.xml",
  );
});
