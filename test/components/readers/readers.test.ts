import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";
import { generatingSite, parametersOf } from "../generators/generating-site.js";

function readingSite(type, content, parameters, attributes = "") {
  const read = `<map:read type="${type}" src="input" ${attributes}>${parametersOf(parameters)}</map:read>`;
  return testSite({ "sitemap.xmap": sitemap(`<map:match pattern="*">${read}</map:match>`), input: content });
}

function picture(background) {
  return sharp({ create: { width: 4, height: 40, channels: 4, background } });
}

describe("the resource reader", () => {
  it("counts expires from each response, cached or not", async () => {
    const site = await readingSite("resource", "a", { expires: "60000" });
    for (let round = 0; round < 2; round++) {
      const before = Date.now();
      const { headers } = await site.get("/a");
      expect(headers["cache-control"]).toBe("max-age=60");
      expect(Date.parse(headers.expires)).toBeGreaterThan(before + 58_000);
    }
  });
});

describe("the image reader", () => {
  it("refuses a size that is too large on either side, or is no number", async () => {
    const site = await readingSite("image", await picture("red").png().toBuffer(), { width: "{1}" });
    for (const width of ["99999", "500", "99999%25", "wide"]) expect((await site.get(`/${width}`)).status).toBe(400);
    expect((await site.get("/8")).headers["content-type"]).toBe("image/jpeg");
  });

  it.each([
    ["a colour", picture("#00ff00"), 182],
    ["a grey", picture("#808080").removeAlpha().toColourspace("b-w"), 128],
    ["a 16-bit", picture("#00ff00").toColourspace("rgb16"), 182],
    ["a 16-bit grey", picture("#808080").toColourspace("grey16"), 128],
    ["a wide-gamut", picture("#00ff00").withIccProfile("p3"), 182],
  ])("turns %s picture grey and then tints it", async (_kind, image, grey) => {
    const parameters = { grayscale: "true", scaleRed: "0.5", offsetBlue: "40" };
    const site = await readingSite("image", await image.png().toBuffer(), parameters);
    const { bytes } = await site.get("/a");
    const pixels = await sharp(bytes).raw().toBuffer();
    for (const [channel, level] of [grey / 2, grey, grey + 40].entries())
      expect(pixels[channel]).toBeCloseTo(level, -1);
  });

  it("keeps transparency in a format that has it, and shows white in JPEG", async () => {
    const clear = await picture("#00000000").png().toBuffer();
    const site = await readingSite("image", clear, { width: "2" }, 'mime-type="image/{1}"');
    const corner = async (type) =>
      [
        ...(await sharp((await site.get(`/${type}`)).bytes)
          .ensureAlpha()
          .raw()
          .toBuffer()),
      ].slice(0, 4);
    expect(await corner("jpeg")).toEqual([255, 255, 255, 255]);
    for (const type of ["png", "gif", "webp"]) expect((await corner(type))[3], type).toBe(0);
  });

  it("scales each frame of an animation", async () => {
    const frames = await Promise.all(["red", "blue"].map((colour) => picture(colour).png().toBuffer()));
    const film = await sharp(frames, { join: { animated: true } })
      .gif()
      .toBuffer();
    const site = await readingSite("image", film, { width: "2" }, 'mime-type="image/gif"');
    expect(await sharp((await site.get("/a")).bytes).metadata()).toMatchObject({ width: 2, height: 20, pages: 2 });
  });

  it("gives a photograph the size that the listing states for it", async () => {
    const photo = await picture("red").withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const site = await readingSite("image", photo, { width: "100%" });
    expect(await sharp((await site.get("/a")).bytes).metadata()).toMatchObject({ width: 40, height: 4 });
    const listing = await generatingSite("imagedirectory", "photos", { "photos/a.jpg": photo });
    expect((await listing.get("/a")).text).toContain('width="40" height="4"');
  });

  it("says so when the file is no picture", async () => {
    const site = await readingSite("image", "text", { width: "5" });
    expect((await site.get("/a")).status).toBe(500);
    expect(site.log.join()).toContain("cannot be read as a picture");
  });
});
