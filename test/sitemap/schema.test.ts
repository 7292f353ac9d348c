import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { RelaxNGValidator, XmlDocument, XmlValidateError } from "libxml2-wasm";
import { expect, it } from "vitest";
import { resolveUri } from "../../src/base/uri.js";
import { parseXml } from "../../src/engine/xml/parse.js";
import { serializeToString } from "../../src/engine/xml/serialize/index.js";
import { fileBytes, readSections } from "../conformance/case-file.js";
import { sitemap } from "../support/site.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const grammar = XmlDocument.fromBuffer(readFileSync(join(ROOT, "sitemaps/sitemap.rng")));
const validator = RelaxNGValidator.fromDoc(grammar);

function fits(xml: string) {
  const document = XmlDocument.fromString(xml);
  try {
    validator.validate(document);
    return true;
  } catch (error) {
    if (error instanceof XmlValidateError) return false;
    throw error;
  } finally {
    document.dispose();
  }
}

function filesUnder(folder: string, ending: string) {
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(ending)).map((name) => join(ROOT, folder, name));
}

/** What is wrong with each sitemap that a case writes. Our parser expands their entities. */
function faultsOf(path: string) {
  const files = readSections(readFileSync(path, "utf8"))
    .filter(({ verb }) => verb === "file")
    .map(({ words: [name, ...options], text }) => ({ name, uri: `file:///${name}`, bytes: fileBytes(text, options) }));
  const loadEntity = ({ systemId, baseUri }) => files.find(({ uri }) => uri === resolveUri(systemId, baseUri));
  return files
    .filter(({ name }) => name.endsWith(".xmap"))
    .flatMap(({ name, uri, bytes }) => {
      try {
        const tree = parseXml(bytes, { uri, loadEntity });
        return fits(serializeToString((out) => tree.copy(0, out))) ? [] : `${basename(path)} ${name} is invalid`;
      } catch (error) {
        return `${basename(path)} ${name} ${error.code}`;
      }
    });
}

it("accepts the sitemaps of the bundled site and of the starter", () => {
  const paths = filesUnder("sitemaps", ".xmap");
  expect(paths).toContain(join(ROOT, "sitemaps/starter/sitemap.xmap"));
  expect(paths.filter((path) => !fits(readFileSync(path, "utf8")))).toEqual([]);
});

it("accepts the sitemaps of the conformance cases, but for those that are broken on purpose", () => {
  expect(filesUnder("test/conformance/cases", ".case").flatMap(faultsOf).sort()).toEqual([
    "core-edit-sitemap.case sitemap.xmap IMAGO_ILL_FORMED",
    "sitemap-invalid.case maps/element.xmap is invalid",
    "sitemap-invalid.case maps/redirect.xmap is invalid",
  ]);
});

it("leaves foreign attributes and the configuration of components open", () => {
  const reader = '<map:reader name="r" src="R" logger="l"><any thing="x">text<map:parameter/></any></map:reader>';
  const steps = '<map:read xmlns:x="urn:x" x:note="n" xml:lang="en" id="r" src="a"/>';
  expect(fits(sitemap(steps, `<map:readers>${reader}</map:readers>`))).toBe(true);
});

it.each([
  ['<map:generat src="a"/>', ""],
  ['<generate src="a"/>', ""],
  ['<map:generate scr="a"/>', ""],
  ['<map:read src="a" mimetype="a/b"/>', ""],
  ["<map:match/>", ""],
  ['<map:when test="a"/>', ""],
  ['<map:redirect-to uri="a" permanent="ture"/>', ""],
  ['<map:transform><map:parameter name="a" select="b"/></map:transform>', ""],
  ["", "<map:serialisers/>"],
  ["", '<map:readers><map:reader name="r" scr="R"/></map:readers>'],
])("refuses %s%s", (steps, components) => {
  expect(fits(sitemap(steps, components))).toBe(false);
});
