import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { generatingSite } from "./generating-site.js";

async function namesIn(site) {
  return [...(await site.get("/page")).text.matchAll(/ name="([^"]*)"/g)].map(([, name]) => name);
}

describe("the directory generator", () => {
  it("shows a new file, and a file that has grown, in the next response", async () => {
    const site = await generatingSite("directory", "d", { "d/e/a": "a" }, { depth: "2" });
    expect(await namesIn(site)).toEqual(["d", "e", "a"]);
    site.write({ "d/e/b": "b" });
    expect(await namesIn(site)).toEqual(["d", "e", "a", "b"]);
    site.write({ "d/e/a": "longer" });
    expect((await site.get("/page")).text).toContain('size="6"');
  });

  it("filters by include and exclude, sorts by time and hides private files", async () => {
    const files = { "d/a.xml": "", "d/b.xml": "", "d/c.txt": "", "d/old.xml": "", "d/.secret.xml": "" };
    const site = await generatingSite("directory", "d", files, {
      include: "\\.xml$",
      exclude: "^old",
      sort: "lastmodified",
    });
    utimesSync(join(site.folder, "d/b.xml"), 1, 1);
    expect(await namesIn(site)).toEqual(["d", "b.xml", "a.xml"]);
  });

  it("does not follow a link back to a folder that it is in", async () => {
    const site = await generatingSite("directory", "d", { "d/a": "" }, { depth: "99" });
    symlinkSync(".", join(site.folder, "d/self"));
    expect(await namesIn(site)).toEqual(["d", "a", "self"]);
  });
});

describe("the xpathdirectory generator", () => {
  it("lists a broken file without content, and says why in the log", async () => {
    const files = { "d/a.xml": "<open>", "d/b.xml": '<doc id="7"/>' };
    const site = await generatingSite("xpathdirectory", "d", files, { xpath: "@id" });
    expect((await site.get("/page")).text).toMatch(/name="a.xml"[^>]*\/>.*<dir:xpath query="@id">7</);
    expect(site.log.join()).toContain("a.xml is listed without its content");
  });
});

describe("the imagedirectory generator", () => {
  it("gives a JPEG's comment, and lists a truncated picture plainly", async () => {
    const create = { width: 300, height: 2, channels: 3, background: "red" } as const;
    const jpeg = await sharp({ create }).jpeg({ progressive: true }).toBuffer();
    const commented = Buffer.concat([Buffer.from("\xff\xd8\xff\xfe\x00\x05tea", "latin1"), jpeg.subarray(2)]);
    const site = await generatingSite("imagedirectory", "d", { "d/a.jpg": commented, "d/b.jpg": jpeg.subarray(0, 23) });
    expect((await site.get("/page")).text).toMatch(/width="300" height="2" comment="tea".*size="23"\/>/);
  });
});
