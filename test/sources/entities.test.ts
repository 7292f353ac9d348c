import { describe, expect, it } from "vitest";
import { ImagoError } from "../../src/base/errors.js";
import { entityLoader } from "../../src/sources/entities.js";
import { parseXml } from "../../src/engine/xml/parse.js";
import { errorOf } from "../engine/xml/outline.js";

/** The text of a document in a site at `file:///`, whose guard refuses WEB-INF. */
function textOf(source, contents = {}) {
  const readOwn = (uri) => {
    const content = contents[new URL(uri).pathname.slice(1)];
    return content === undefined ? undefined : Buffer.from(content);
  };
  const readGuarded = (uri) => {
    const bytes = uri.includes("WEB-INF") ? undefined : readOwn(uri);
    if (!bytes) throw new ImagoError("IMAGO_NOT_FOUND", uri);
    return bytes;
  };
  const files = { readOwn, readGuarded, remember: (_, make) => make(files) };
  const loadEntity = entityLoader(files, ["file:///absent", "file:///WEB-INF/catalog"]);
  return parseXml(source, { uri: "file:///doc.xml", loadEntity }).stringValue(0);
}

const SYSTEM_ID = "http://example.org/dtd/a.dtd";
const DOCUMENT = `<!DOCTYPE a PUBLIC "-//X//DTD  A//EN" "${SYSTEM_ID}"><a>&e;</a>`;
const DTD = '<!ENTITY e "found">';
const xmlCatalog = (entries) => `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">${entries}</catalog>`;
const withCatalog = (catalog) => ({
  "WEB-INF/catalog": catalog,
  "WEB-INF/more/catalog": 'CATALOG ../catalog PUBLIC "-//X//DTD A//EN" a.dtd',
  "WEB-INF/more/a.dtd": DTD,
  "WEB-INF/secret": "password",
});

describe("catalogs", () => {
  it.each([
    '<public publicId="-//X//DTD A//EN" uri="more/a.dtd"/>',
    `<public publicId="-//X//DTD A//EN" uri="wrong"/><system systemId="${SYSTEM_ID}" uri="more/a.dtd"/>`,
    `<group xml:base="more/"><uri name="${SYSTEM_ID}" uri="a.dtd"/></group>`,
    '<rewriteSystem systemIdStartString="http://" rewritePrefix="wrong/"/>' +
      '<rewriteSystem systemIdStartString="http://example.org/dtd/" rewritePrefix="more/"/>',
    '<systemSuffix systemIdSuffix="/a.dtd" uri="more/a.dtd"/>',
    '<delegatePublic publicIdStartString="-//X//" catalog="more/catalog"/>',
    '<group prefer="system"><public publicId="-//X//DTD A//EN" uri="wrong"/></group><nextCatalog catalog="more/catalog"/>',
  ])("finds a DTD through %s", (entries) => {
    expect(textOf(DOCUMENT, withCatalog(xmlCatalog(entries)))).toBe("found");
  });

  it.each([
    `\uFEFF-- it's a PUBLIC comment --\r\nSGMLDECL "x" BASE "more/"\r\npublic '-//X//DTD A//EN'\r\n "a.dtd"`,
    'OVERRIDE NO PUBLIC "-//X//DTD A//EN" wrong CATALOG "more/catalog"',
    `SYSTEM "${SYSTEM_ID}" more/a.dtd`,
  ])("finds a DTD through the text catalog %j", (catalog) => {
    expect(textOf(DOCUMENT, withCatalog(catalog))).toBe("found");
  });

  it("ends a search through catalogs that name each other", () => {
    expect(textOf('<!DOCTYPE a SYSTEM "http://example.org/b"><a>x</a>', withCatalog("CATALOG more/catalog"))).toBe("x");
  });

  it("does not let a document climb out of a rewritten prefix", () => {
    const catalog = xmlCatalog('<rewriteSystem systemIdStartString="dtd/" rewritePrefix="more/"/>');
    const source = '<!DOCTYPE a [<!ENTITY e SYSTEM "dtd/%2e%2e/secret">]><a>&e;</a>';
    expect(() => textOf(source, withCatalog(catalog))).toThrow(/does not exist/);
  });
});

describe("DTDs and entities", () => {
  it("names the DTD that was not fetched when an entity is undeclared", () => {
    expect(() => textOf(DOCUMENT)).toThrow(/example\.org\/dtd\/a\.dtd, which was not read.*catalog/);
  });

  it("gives a 500 that names a missing DTD and the place that asks for it", () => {
    const error = errorOf(() => textOf('\n<!DOCTYPE a SYSTEM "a.dtd"><a/>'));
    expect(error).toMatchObject({ status: 500, location: { uri: "file:///doc.xml", line: 2 } });
    expect(error.message).toContain("file:///a.dtd");
  });

  it("prefers the site's copy of a well-known DTD, and does without one", () => {
    const source = '<!DOCTYPE a PUBLIC "-//APACHE//DTD Documentation V1.0//EN" "a.dtd"><a>&copy;</a>';
    expect(textOf(source, { "a.dtd": '<!ENTITY copy "own">' })).toBe("own");
    expect(textOf(source)).toBe("©");
  });

  it("reads a DTD from WEB-INF", () => {
    expect(textOf('<!DOCTYPE a SYSTEM "WEB-INF/a.dtd"><a>&e;</a>', { "WEB-INF/a.dtd": DTD })).toBe("found");
  });

  it.each([
    '<!ENTITY e SYSTEM "WEB-INF/secret">',
    '<!ENTITY e SYSTEM "WEB-INF/more/a.dtd">',
    '<!ENTITY % s SYSTEM "WEB-INF/secret"><!ENTITY e "%s;">',
    '<!ENTITY % s SYSTEM "WEB-INF/secret?.dtd"><!ENTITY e "%s;">',
  ])("keeps to the guard for %s", (subset) => {
    const error = errorOf(() => textOf(`<!DOCTYPE a [${subset}]><a>&e;</a>`, withCatalog("")));
    expect(error).toMatchObject({ code: "IMAGO_BAD_SOURCE", status: 500 });
  });
});
