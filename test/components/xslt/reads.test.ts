import { describe, expect, it, vi } from "vitest";
import { sitemap, stylesheet, testSite } from "../../support/site.js";
import { whenDone } from "../../support/lifetime.js";

const PIPELINE = `<map:match pattern="*">
  <map:generate src="doc.xml"/><map:transform src="{1}.xsl"/><map:serialize type="text"/>
</map:match>`;

const page = (body: string, declarations = "") =>
  stylesheet(`${declarations}<xsl:template match="/" expand-text="yes">${body}</xsl:template>`, "3.0");
const nested = (location: string) =>
  `{transform(map { 'stylesheet-location': '${location}', 'source-node': . })?output}`;
const library = (text: string) =>
  `<xsl:package version="3.0" package-version="1" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
    <xsl:variable name="word" visibility="public" select="'${text}'"/></xsl:package>`;
const element = (text: string) => `<a>${text}</a>`;

/** Each way has a page that shows the word in the file at a URI, and what such a file holds. */
const WAYS: [name: string, pageFor: (uri: string) => string, fileWith: (word: string) => string][] = [
  ["xsl:evaluate", (uri) => page(`<xsl:evaluate xpath="'doc(&quot;${uri}&quot;)'"/>`), element],
  ["json-doc()", (uri) => page(`{json-doc('${uri}')?word}`), (word) => JSON.stringify({ word })],
  ["unparsed-text-lines()", (uri) => page(`{unparsed-text-lines('${uri}')}`), (word) => word],
  ["xsl:source-document", (uri) => page(`<xsl:source-document href="${uri}">{.}</xsl:source-document>`), element],
  ["a function item", (uri) => page(`{function-lookup(function-name(doc#1), 1)('${uri}')}`), element],
  [
    "a static variable",
    (uri) => page("{$word}", `<xsl:variable name="word" static="yes" select="string(doc('${uri}'))"/>`),
    element,
  ],
  ["a package", (uri) => page("{$word}", `<xsl:use-package name="${uri}"/>`), library],
  ["the stylesheet of transform()", (uri) => page(nested(uri)), (word) => page(word)],
  ["an import within transform()", (uri) => page(nested(`imports-${uri}.xsl`)), (word) => page(word)],
  ["doc() within transform()", (uri) => page(nested(`reads-${uri}.xsl`)), element],
  ["a static variable within transform()", (uri) => page(nested(`holds-${uri}.xsl`)), element],
];

const innerStylesheets = (uri: string) => ({
  [`imports-${uri}.xsl`]: stylesheet(`<xsl:import href="${uri}"/>`, "3.0"),
  [`reads-${uri}.xsl`]: page(`{doc('${uri}')}`),
  [`holds-${uri}.xsl`]: page("{$word}", `<xsl:variable name="word" static="yes" select="string(doc('${uri}'))"/>`),
});

describe("what XSLT 3.0 reads in a site", () => {
  it("is guarded, and recorded for the cache", async () => {
    const { get, write, log } = await testSite({
      "sitemap.xmap": sitemap(PIPELINE),
      "doc.xml": "<doc/>",
      ...innerStylesheets("word"),
      ...innerStylesheets(".word"),
    });
    for (const [name, pageFor, fileWith] of WAYS) {
      const texts = async () => [(await get("/open")).text, (await get("/twin")).text];
      write({ "open.xsl": pageFor("word"), "twin.xsl": pageFor("word"), word: fileWith("tea") });
      expect(await texts(), `${name}: ${log.at(-1)}`).toEqual(["tea", "tea"]);
      write({ word: fileWith("jam") });
      expect(await texts(), name).toEqual(["jam", "jam"]);

      write({ "private.xsl": pageFor(".word"), ".word": fileWith("secret") });
      expect((await get("/private")).status, name).toBe(500);
      expect(log.at(-1), name).toContain("is private");
    }
  });

  it("takes a URI of an unknown scheme to name nothing, but tells of a scheme of Cocoon's", async () => {
    const { get, log } = await testSite({
      "sitemap.xmap": sitemap(PIPELINE),
      "doc.xml": "<doc/>",
      "unknown.xsl": page("{doc-available('bib:a')} {count(document('urn:a'))} {unparsed-text-available('x-y:a')}"),
      "cocoons.xsl": page("{doc-available('xmldb:a')}"),
    });
    expect((await get("/unknown")).text).toBe("false 0 false");
    expect(log.join()).toContain("does not open bib: sources");
    expect((await get("/cocoons")).status).toBe(500);
  });

  it("includes no environment variable, and no entity of parse-xml()", async () => {
    vi.stubEnv("TEA", "secret");
    whenDone(() => void vi.unstubAllEnvs());
    const variables = "environment-variable('TEA'), available-environment-variables()";
    const { get } = await testSite({
      "sitemap.xmap": sitemap(PIPELINE),
      "doc.xml": "<doc/>",
      "inner.xsl": page(`[{${variables}}]`),
      "variables.xsl": page(
        `[{${variables}}][{$early}][<xsl:evaluate xpath="&quot;${variables}&quot;"/>]${nested("inner.xsl")}`,
        `<xsl:variable name="early" static="yes" select="${variables}"/>`,
      ),
      "entity.xsl": page(`{parse-xml('&lt;!DOCTYPE a [&lt;!ENTITY e SYSTEM ".word">]>&lt;a>&amp;e;&lt;/a>')}`),
      ".word": "secret",
    });
    expect((await get("/variables")).text).toBe("[][][][]");
    expect((await get("/entity")).status).toBe(500);
  });
});
