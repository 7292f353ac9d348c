import { expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const WITH_LOGO = `<!DOCTYPE doc [<!NOTATION png SYSTEM "png">
  <!ENTITY logo PUBLIC "-//Logo//EN" "logo.png" NDATA png>]><doc/>`;

it.each([
  ["unparsed-entity-uri('logo')", "file:///site/data/logo.png"],
  ["unparsed-entity-uri('logo', doc('b.xml')/doc)", "file:///site/xsl/logo.png"],
  ["unparsed-entity-public-id('logo', doc('b.xml'))", "-//Logo//EN"],
  ["unparsed-entity-uri('absent', .)", ""],
])("%s looks in the document of its node", async (select, expected) => {
  expect(await result(root(value(select)), WITH_LOGO, { files: { "xsl/b.xml": WITH_LOGO } })).toBe(expected);
});
