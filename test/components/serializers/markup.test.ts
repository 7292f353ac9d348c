import { describe, expect, it } from "vitest";
import { declared, siteFor } from "./site.js";

async function page(className: string, mimeType: string, configuration: string, document: string) {
  const site = await siteFor("own", document, {}, declared(className, mimeType, configuration));
  return (await site.get("/page")).bytes.toString("latin1");
}

describe("a character that the encoding lacks", () => {
  const LATIN = "<encoding>ISO-8859-1</encoding>";
  const document = "<p><!--é€--><?i €>?><script>é€𝔄</script></p>";

  it.each([
    ["HTMLSerializer", "<p><!--é&#8364;--><?i &#8364;&gt;><script>é\\u20ac\\ud835\\udd04</script></p>"],
    ["XMLSerializer", "<p><!--é&#8364;--><?i &#8364;>?><script>é&#8364;&#120068;</script></p>"],
    ["TextSerializer", "é&#8364;&#120068;"],
  ])("gets a stand-in from %s", async (name, expected) => {
    expect(await page(`serialization.${name}`, "text/plain", LATIN, document)).toContain(expected);
  });

  it("is escaped in the language of its script or style", async () => {
    const parts =
      '<style>€a</style><script type="text/template">€</script><script type="application/ld+json">€</script>';
    expect(await page("serialization.HTMLSerializer", "text/html", LATIN, `<p>${parts}</p>`)).toContain(
      '<style>\\20ac a</style><script type="text/template">&#8364;</script><script type="application/ld+json">\\u20ac<',
    );
  });
});

describe("the stock declarations", () => {
  it.each([
    ["svgxml", "image/svg+xml", "-//W3C//DTD SVG 1.0//EN"],
    ["xhtml11", "application/xhtml+xml", "-//W3C//DTD XHTML 1.1//EN"],
  ])("give %s its type and DOCTYPE", async (name, type, publicId) => {
    const { headers, text } = await (await siteFor(name, "<a/>")).get("/page");
    expect(headers["content-type"]).toBe(`${type}; charset=UTF-8`);
    expect(text).toContain(`<!DOCTYPE a PUBLIC "${publicId}"`);
  });
});

describe("the serializers block", () => {
  it("puts a page in the XHTML namespace, and leaves its scripts unescaped", async () => {
    const configuration = "<doctype-default>xhtml5</doctype-default><omit-xml-declaration>yes</omit-xml-declaration>";
    const document = "<html><script>a &lt; b</script></html>";
    expect(await page("components.serializers.XHTMLSerializer", "text/html", configuration, document)).toBe(
      '<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml"><script>a < b</script></html>',
    );
  });

  it("writes no DOCTYPE when asked for none", async () => {
    const configuration = "<doctype-default>none</doctype-default>";
    const document = '<html xmlns="http://www.w3.org/1999/xhtml"><br/></html>';
    const html = await page("components.serializers.HTMLSerializer", "text/html", configuration, document);
    expect(html).toBe("<html><br></html>");
  });
});

describe("the links serializer", () => {
  it("lists every link of an element, and none that leads to no page", async () => {
    const document = `<p xmlns:x="http://www.w3.org/1999/xlink"><img src="a" longdesc="b#c"/><a href="#top"/>
      <a href="mailto:a@example.org"/><x:ref x:href="d"/><x:other href="e"/></p>`;
    expect((await (await siteFor("links", document)).get("/page")).text).toBe("a\nb\nd\n");
  });
});
