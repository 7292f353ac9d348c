import { renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { sitemap, stylesheet } from "../../support/site.js";
import {
  AS_TEXT,
  aggregate,
  cachingSite,
  colourStylesheet,
  generate,
  HIT,
  MISS,
  match,
  ROUTES,
  STALE,
} from "./fixture.js";

const mounted = (src: string) => sitemap(match("a", generate(src) + AS_TEXT));

/** In each case the page says "red" before the change, and "tan" after it, unless it has its own `texts`. */
const CHANGES = [
  { what: "the document", url: "/plain/a", files: { "a.xml": "<p>red</p>" }, change: { "a.xml": "<p>tan</p>" } },
  { what: "a reader's file", url: "/file/a.txt", files: { "a.txt": "red" }, change: { "a.txt": "tan" } },
  {
    what: "a stylesheet two imports down",
    files: { "a.xml": "<p><colour/></p>" },
    change: { "colour.xsl": colourStylesheet("tan") },
  },
  {
    what: "a document() target",
    files: { "a.xml": '<include href="b.xml"/>', "b.xml": "<p>red</p>" },
    change: { "b.xml": "<p>tan</p>" },
  },
  {
    what: "an unparsed-text() target",
    files: { "a.xml": '<quote href="b.txt"/>', "b.txt": "red" },
    change: { "b.txt": "tan" },
  },
  {
    what: "a DTD",
    files: { "a.xml": '<!DOCTYPE p SYSTEM "a.dtd"><p>&c;</p>', "a.dtd": '<!ENTITY c "red">' },
    change: { "a.dtd": '<!ENTITY c "tan">' },
  },
  {
    what: "an external entity",
    files: { "a.xml": '<!DOCTYPE p [<!ENTITY c SYSTEM "c.ent">]><p>&c;</p>', "c.ent": "red" },
    change: { "c.ent": "tan" },
  },
  {
    what: "the DTD of a document() target",
    files: {
      "a.xml": '<include href="b.xml"/>',
      "b.xml": '<!DOCTYPE p SYSTEM "b.dtd"><p>&c;</p>',
      "b.dtd": '<!ENTITY c "red">',
    },
    change: { "b.dtd": '<!ENTITY c "tan">' },
  },
  {
    what: "a file that was missing",
    files: { "a.xml": '<p>red<include href="new/b.xml"/></p>' },
    change: { "new/b.xml": "<p>tan</p>" },
    texts: ["red", "redtan"],
  },
  {
    what: "a listed folder",
    files: { "a.xml": '<list href="notes?select=*.xml"/>', "notes/1.xml": "<p>red</p>" },
    change: { "notes/2.xml": "<p>tan</p>" },
    texts: ["red", "red,tan"],
  },
  {
    what: "a folder within a listed folder",
    files: { "a.xml": '<list href="notes?select=*.xml;recurse=yes"/>', "notes/old/1.xml": "<p>red</p>" },
    change: { "notes/old/2.xml": "<p>tan</p>" },
    texts: ["red", "red,tan"],
  },
  {
    what: "a file behind two cocoon: sources",
    url: "/via/via/plain/a",
    files: { "a.xml": "<p>red</p>" },
    change: { "a.xml": "<p>tan</p>" },
  },
  {
    what: "a file behind a cocoon: source of document()",
    files: { "a.xml": '<include href="cocoon:/plain/b"/>', "b.xml": "<p>red</p>" },
    change: { "b.xml": "<p>tan</p>" },
  },
  {
    what: "a file that a cocoon: source lacked",
    files: { "a.xml": '<p>red<include href="cocoon:/plain/b"/></p>' },
    change: { "b.xml": "<p>tan</p>" },
    texts: ["red", "redtan"],
  },
  {
    what: "the sitemap behind a cocoon: source",
    url: "/via/sub/a",
    files: {
      "sitemap.xmap": sitemap(ROUTES + match("sub/**", '<map:mount src="sub/" uri-prefix="sub"/>')),
      "sub/sitemap.xmap": mounted("red.xml"),
      "sub/red.xml": "<p>red</p>",
      "sub/tan.xml": "<p>tan</p>",
    },
    change: { "sub/sitemap.xmap": mounted("tan.xml") },
  },
];

describe("a cached page", () => {
  it.each(CHANGES)("shows a change to $what in the next response", async (each) => {
    const { url = "/page/a", files, change, texts: [before, after] = ["red", "tan"] } = each;
    const { visit, write } = await cachingSite(files);
    expect(await visit(url)).toEqual([before, MISS]);
    expect(await visit(url)).toEqual([before, HIT]);
    write(change);
    expect(await visit(url)).toEqual([after, expect.stringContaining(STALE)]);
    expect(await visit(url)).toEqual([after, HIT]);
  });

  it("stays valid when a file that it did not read changes", async () => {
    const { visit, write } = await cachingSite({ "a.xml": "<p>red</p>", "b.xml": "<p/>" });
    await visit("/page/a");
    write({ "b.xml": "<p>tan</p>", "c.xml": "<p/>" });
    expect(await visit("/page/a")).toEqual(["red", HIT]);
  });

  it("follows edits that come as fast as they can, at the same length", async () => {
    const { get, write } = await cachingSite({});
    for (let n = 100; n < 200; n++) {
      write({ "a.xml": `<p>${n}</p>` });
      expect((await get("/plain/a")).text).toBe(String(n));
    }
  });

  it("shows an edit that keeps the file's length and date", async () => {
    const { get, write, folder } = await cachingSite({});
    for (const colour of ["red", "tan"]) {
      write({ "a.xml": `<p>${colour}</p>` });
      utimesSync(join(folder, "a.xml"), 1e9, 1e9);
      expect((await get("/plain/a")).text).toBe(colour);
    }
    expect(statSync(join(folder, "a.xml")).mtimeMs).toBe(1e12);
  });

  it("follows a symbolic link that is pointed elsewhere", async () => {
    const { get, folder } = await cachingSite({ "red.xml": "<p>red</p>", "tan.xml": "<p>tan</p>" });
    for (const colour of ["red", "tan"]) {
      symlinkSync(`${colour}.xml`, join(folder, "link"));
      renameSync(join(folder, "link"), join(folder, "a.xml"));
      expect((await get("/plain/a")).text).toBe(colour);
    }
  });

  it("is gone with its document, and back with it", async () => {
    const { get, write, folder } = await cachingSite({ "a.xml": "<p>red</p>" });
    await get("/plain/a");
    rmSync(join(folder, "a.xml"));
    expect((await get("/plain/a")).status).toBe(404);
    write({ "a.xml": "<p>tan</p>" });
    expect((await get("/plain/a")).text).toBe("tan");
  });

  it("depends on what is behind a part that was itself a hit", async () => {
    const { get, write } = await cachingSite({
      "sitemap.xmap": sitemap(ROUTES + match("with/*", aggregate("{1}.xml", "cocoon:/page/menu") + AS_TEXT)),
      "a.xml": "<p>A </p>",
      "b.xml": "<p>B </p>",
      "menu.xml": '<include href="items.xml"/>',
      "items.xml": "<p>red</p>",
    });
    await get("/with/a");
    expect((await get("/with/b")).text).toBe("B red");
    write({ "items.xml": "<p>tan</p>" });
    expect((await get("/with/b")).text).toBe("B tan");
    expect((await get("/with/a")).text).toBe("A tan");
  });

  it("gives a request that follows an edit the new page, though an older build is still under way", async () => {
    const { get, write, log } = await cachingSite({
      "sitemap.xmap": sitemap(
        ROUTES + match("all", aggregate("a.xml", "cocoon:/logged/b", "cocoon:/page/b") + AS_TEXT),
      ),
      "a.xml": "<p>red</p>",
      "b.xml": "<p/>",
    });
    const edited = new Promise((resolve) => {
      // The log transformer runs after a.xml has been read.
      vi.spyOn(log, "push").mockImplementationOnce(() => {
        write({ "a.xml": "<p>tan</p>" });
        resolve(get("/all"));
        return 0;
      });
    });
    await get("/all");
    expect(await edited).toMatchObject({ text: "tan" });
  });
});

describe("a stylesheet", () => {
  it.each([
    ["the clock", "current-dateTime()"],
    ["random numbers", "random-number-generator()?number"],
  ])("that reads %s runs on every request, also behind a cocoon: source", async (_what, select) => {
    const { visit, runs } = await cachingSite({
      "page.xsl": stylesheet(`<xsl:template match="/"><p><xsl:value-of select="${select}"/></p></xsl:template>`, "3.0"),
      "a.xml": "<p/>",
    });
    for (const url of ["/page/a", "/page/a", "/via/page/a", "/via/page/a"]) {
      expect(await visit(url)).toEqual([expect.stringMatching(/\d/), expect.stringContaining("fwd=")]);
    }
    expect(runs("xslt")).toBe(4);
  });
});
