import { describe, expect, it } from "vitest";
import { ImagoError } from "../../../../src/base/errors.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { evaluate } from "./evaluate.js";

const xml = `<!DOCTYPE r [<!ATTLIST a key ID #IMPLIED see IDREFS #IMPLIED>]>
<r xml:lang="en-GB" xmlns:p="urn:p"><a key="x" see="y z">1</a><p:b xml:id="y" xml:base="sub/">2</p:b></r>`;

describe("functions on nodes", () => {
  it.each([
    ["//*:b/(name(), local-name(), namespace-uri())", "p:b|b|urn:p"],
    ["name(/), name(()), name(/r/namespace::p)", "||p"],
    ["//a/(lang('EN'), lang('en-gb'), lang('e'))", "true|true|false"],
    ["base-uri(//*:b), document-uri(root(//a)), document-uri(/r)", "file:///site/sub/|file:///site/page.xml"],
    ["nilled(/r), nilled(/)", "false"],
    ["id(('y nothing x', 'y'))", "1|2"],
    ["idref('z')/name()", "see"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression, { xml })).toBe(expected);
  });
});

describe("functions that reach outside the expression", () => {
  const messages = [];
  const dynamic = {
    document(uri) {
      if (uri.endsWith("missing.xml")) throw new ImagoError("IMAGO_NOT_FOUND", "there is no such file.");
      if (uri.endsWith("fault.xml")) throw new Error("the disk failed");
      return parseXml(`<d>${uri}</d>`);
    },
    collection: (uri) => [`${uri}1.xml`, `${uri}2.xml`],
    message: (text) => messages.push(text),
  };
  const options = { dynamic, baseUri: "context://xsl/page.xsl" };

  it.each([
    ["doc('../a.xml'), doc(())", "context://a.xml"],
    ["doc('missing.xml')", "FODC0002"],
    ["doc-available('a.xml'), doc-available('missing.xml')", "true|false"],
    ["collection('/c/')", "context://c/1.xml|context://c/2.xml"],
    ["static-base-uri()", "context://xsl/page.xsl"],
    ["error()", "FOER0000"],
    ["error(QName('urn:e', 'e:BAD'), 'why')", "Q{urn:e}BAD"],
  ])("%s gives %j", (expression, expected) => {
    expect(evaluate(expression, options)).toBe(expected);
  });

  it("does not take a fault for a missing document", () => {
    expect(() => evaluate("doc-available('fault.xml')", options)).toThrow("the disk failed");
  });

  it("logs what is traced, and passes it on", () => {
    expect(evaluate("trace((1, 2), 'here')", options)).toBe("1|2");
    expect(messages).toEqual(["here: 1, 2"]);
  });
});
