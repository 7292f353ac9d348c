import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { type Files, sitemap, temporaryFolder, testSite } from "../../support/site.js";

/** A site whose "page" is doc.xml, through a serializer of this class. */
function siteWith(className: string, mimeType: string, configuration: string, files: Files) {
  const declaration = `<map:serializers><map:serializer name="own" mime-type="${mimeType}"
    src="org.apache.cocoon.serialization.${className}">${configuration}</map:serializer></map:serializers>`;
  const pipeline = '<map:match pattern="page"><map:generate src="doc.xml"/><map:serialize type="own"/></map:match>';
  return testSite({ "sitemap.xmap": sitemap(pipeline, declaration), ...files });
}

describe("the text serializers", () => {
  it.each([
    ["text/plain", "", "UTF-8", "c3a9"],
    ["text/plain; charset=ISO-8859-1", "", "ISO-8859-1", "e9"],
    ["text/plain;charset=UTF-8", "<encoding>ISO-8859-1</encoding>", "ISO-8859-1", "e9"],
  ])("name the charset of their bytes, given %s %s", async (mimeType, configuration, charset, hex) => {
    const site = await siteWith("TextSerializer", mimeType, configuration, { "doc.xml": "<a>é</a>" });
    const { headers, bytes } = await site.get("/page");
    expect(headers["content-type"]).toBe(`text/plain; charset=${charset}`);
    expect(bytes.toString("hex")).toBe(hex);
  });

  it("take a CDATA element's namespace in braces", async () => {
    const configuration = `<omit-xml-declaration>yes</omit-xml-declaration>
      <cdata-section-elements>{urn:x}a b</cdata-section-elements>`;
    const site = await siteWith("XMLSerializer", "text/xml", configuration, { "doc.xml": '<a xmlns="urn:x">t</a>' });
    expect((await site.get("/page")).text).toBe('<a xmlns="urn:x"><![CDATA[t]]></a>');
  });
});

describe("the SVG serializer", () => {
  const RED = [255, 0, 0, 255];
  const CLEAR = [0, 0, 0, 0];
  const svg = (content: string) =>
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
      width="40" height="20">${content}</svg>`;
  const image = (href: string) => svg(`<image width="40" height="20" xlink:href="${href}"/>`);
  const redShape = svg('<rect id="r" width="40" height="20" fill="red"/>');
  const pngSite = (files: Files, configuration = "") => siteWith("SVGSerializer", "image/png", configuration, files);

  async function picture(site: Awaited<ReturnType<typeof testSite>>) {
    const { bytes } = await site.get("/page");
    const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return { size: [info.width, info.height], corner: [...data.subarray(0, 4)] };
  }

  it("scales in proportion and fills the background", async () => {
    const hints = '<parameter name="width" value="100"/><parameter name="background_color" value="FF0000"/>';
    expect(await picture(await pngSite({ "doc.xml": svg("") }, hints))).toEqual({ size: [100, 50], corner: RED });
  });

  it("draws an image that the SVG refers to, and draws it again after an edit", async () => {
    const site = await pngSite({
      "doc.xml": image("red.png"),
      "red.png": await sharp(Buffer.from(redShape)).toBuffer(),
    });
    expect((await picture(site)).corner).toEqual(RED);
    site.write({ "red.png": await sharp(Buffer.from(svg(""))).toBuffer() });
    expect((await picture(site)).corner).toEqual(CLEAR);
  });

  it("uses a shape from another file", async () => {
    const site = await pngSite({ "doc.xml": svg('<use xlink:href="shapes.svg#r"/>'), "shapes.svg": redShape });
    expect((await picture(site)).corner).toEqual(RED);
  });

  it("applies a linked style sheet", async () => {
    const document = `<?xml-stylesheet href="a.css" type="text/css"?>${svg('<rect width="40" height="20"/>')}`;
    expect((await picture(await pngSite({ "doc.xml": document, "a.css": "rect { fill: red }" }))).corner).toEqual(RED);
  });

  it("draws nothing from outside the site, directly or through another image", async () => {
    const outside = pathToFileURL(join(temporaryFolder({ "red.svg": redShape }), "red.svg")).href;
    const site = await pngSite({ "doc.xml": image(outside), "inner.svg": image(outside) });
    expect((await site.get("/page")).status).toBe(500);
    site.write({ "doc.xml": image("inner.svg") });
    expect((await site.get("/page")).status).toBe(500);
  });

  it("follows references in styles and in the files that it refers to", async () => {
    const paint = svg('<linearGradient id="g"><stop stop-color="red"/></linearGradient>');
    const rect = '<rect width="40" height="20"/>';
    const site = await pngSite({
      "art/paint.svg": paint,
      "art/red.svgz": gzipSync(redShape),
      "art/inner.svg": image("red.svgz"),
      "art/a.css": "rect { fill: url(paint.svg#g) }",
      "art/own.svg": svg('<defs><rect id="r" width="40" height="20" fill="red"/></defs><use href="own.svg#r"/>'),
    });
    for (const document of [
      image("art/inner.svg"),
      image("art/own.svg"),
      svg('<g xml:base="art/"><image width="40" height="20" href="inner.svg"/></g>'),
      svg(rect.replace("/>", ' fill="url(art/paint.svg#g)"/>')),
      svg(`<style>@import url("https://fonts.invalid/?a;b"); @import "art/a.css";</style>${rect}`),
    ]) {
      site.write({ "doc.xml": document });
      expect((await picture(site)).corner, document).toEqual(RED);
    }
  });

  it("draws a picture of any format upright and in its colours, or says why not", async () => {
    const red = () => sharp(Buffer.from(redShape));
    const site = await pngSite({
      "doc.xml": image("picture"),
      "cut.png": (await red().png().toBuffer()).subarray(0, -30),
    });
    for (const saved of [
      red().tiff({ compression: "lzw" }),
      red().withIccProfile("p3").png(),
      red().rotate(270).withMetadata({ orientation: 6 }).jpeg(),
    ]) {
      site.write({ picture: await saved.toBuffer() });
      const { corner } = await picture(site);
      for (const [channel, level] of RED.entries()) expect(corner[channel]).toBeCloseTo(level, -1);
    }
    site.write({ "doc.xml": image("cut.png") });
    expect((await site.get("/page")).status).toBe(500);
    expect(site.log.join()).toContain('refers to "cut.png"');
  });

  it("draws what is larger than the renderer takes by itself", async () => {
    const shape = `<path fill="red" d="M0 0H40V20H0Z${" ".repeat(11e6)}"/>`;
    const site = await pngSite({ "doc.xml": image("large.svg"), "large.svg": svg(shape) });
    expect((await picture(site)).corner).toEqual(RED);
  });

  it("keeps a TIFF's transparency and exact colours", async () => {
    const site = await siteWith("SVGSerializer", "image/tiff", "", {
      "doc.xml": svg('<path fill="red" d="M0 0H3V3H0"/>'),
    });
    const pixels = await sharp((await site.get("/page")).bytes)
      .raw()
      .toBuffer();
    expect([[...pixels.subarray(0, 4)], [...pixels.subarray(-4)]]).toEqual([RED, CLEAR]);
  });

  it("loads nothing that a posted drawing names", async () => {
    const pipeline = '<map:generate type="stream"/><map:serialize type="svg2png"/>';
    const site = await testSite({ "sitemap.xmap": sitemap(pipeline), "red.svg": redShape });
    await site.get("/page", { method: "POST", headers: { "content-type": "text/xml" }, body: image("red.svg") });
    expect(site.log.join()).toContain("a posted document may use only data: URIs");
  });

  it("says so when the document is not SVG", async () => {
    const site = await pngSite({ "doc.xml": "<html/>" });
    expect((await site.get("/page")).status).toBe(500);
    expect(site.log.join("\n")).toContain("the pipeline gave <html>");
  });
});
