import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap, temporaryFolder, testSite } from "../support/site.js";

const XCONF = `<?xml version="1.0"?><!-- Ours. --><cocoon><datasources>
  <jdbc name="staff"><dburl>jdbc:sqlite:data/staff.db</dburl><password>plum</password></jdbc></datasources></cocoon>`;
const BY_NAME = [
  ["~", ".bak", ".orig", ".~1~", ".2024-01-31", ".txt", "_old", ".dpkg-dist", ".gz"].map((end) => `cocoon.xconf${end}`),
  ["#cocoon.xconf#", "Copy of cocoon.xconf", "cocoon (1).xconf", "cocoon-old.xconf", "COCOON.BAK", "cocoon_xconf.old"],
  ["WEB-INF.bak/web.xml", "WEB-INF copy/web.xml", "old_WEB-INF/web.xml", "WEB-INF.tar.gz"],
  ["data/staff.db.bak", "data/staff.bak", "backup/staff.db", "staff-2024.db", "staff.db.gz"],
  ["sitemap.xmap~", "sitemap.xmap.orig", ".well-known/.htaccess"],
].flat();
const BY_CONTENT = {
  "settings.old.xml": XCONF,
  "wide.txt": Buffer.from(`\uFEFF${XCONF}`, "utf16le"),
  "sitemap-old.xml": sitemap(""),
  "db.properties": "db.user=me\r\ndb.password = plum",
  "db.properties.bak": "url=jdbc:postgresql://me:plum@db/x",
};
const PUBLIC = [
  ["cocoon.xml", "cocoon.png", "cocoon/a.txt", "cocoon-2.1/a.txt", "cocoon.xconf.html", "fop.xconf", "web-info.txt"],
  ["staff.xml", "staff/a.txt", "staff-old.html", "staff.dbk", "sitemap.xml", "viewer.properties"],
  ".well-known/acme-challenge/token",
].flat();
const CATCH_ALL = '<map:match pattern="**"><map:read src="{1}"/></map:match>';
const filled = (names: string[], content: string) => Object.fromEntries(names.map((name) => [name, content]));

describe("private files", () => {
  it.each([
    ["a plain folder", {}],
    ["a reader that takes any path", { "sitemap.xmap": sitemap(CATCH_ALL) }],
  ])("and their copies are not sent by %s, while their namesakes are", async (_, more) => {
    const files = {
      "cocoon.xconf": XCONF,
      ...filled(BY_NAME, "plum"),
      ...BY_CONTENT,
      ...filled(PUBLIC, "password_label=pear"),
    };
    const { get } = await testSite({ ...files, ...more });
    const statusOf = async (name: string) => (await get(`/${encodeURI(name).replaceAll("#", "%23")}`)).status;
    for (const name of [...BY_NAME, ...Object.keys(BY_CONTENT), "sitemap.xmap"])
      expect.soft(await statusOf(name), name).toBe(404);
    for (const name of PUBLIC) expect.soft(await statusOf(name), name).toBe(200);
  });

  it("leave a site free to publish its sitemap", async () => {
    const shown = '<map:match pattern="*.xmap"><map:read src="{0}" mime-type="text/xml"/></map:match>';
    const { get } = await testSite({ "sitemap.xmap": sitemap(shown) });
    expect((await get("/sitemap.xmap")).text).toContain("map:pipeline");
  });

  it("stay private where they are links", async () => {
    const { get } = await testSite(
      { "conf/web.xml": "<web-app>plum</web-app>", "live.xml": "<cocoon/>", env: "plum" },
      (folder: string) => {
        symlinkSync("conf", join(folder, "WEB-INF"));
        symlinkSync("live.xml", join(folder, "cocoon.xconf"));
        symlinkSync("env", join(folder, ".env"));
        return {};
      },
    );
    for (const url of ["/WEB-INF/web.xml", "/conf/web.xml", "/cocoon.xconf", "/live.xml", "/.env"]) {
      expect((await get(url)).status, url).toBe(404);
    }
  });
});

describe("a link named like a part of a DTD", () => {
  it("reaches DTDs and the site's own files, and nothing else", async () => {
    const outside = temporaryFolder({ secret: "plum", "shared.ent": "pear" });
    const { get, folder, write, log } = await testSite({
      "sitemap.xmap": sitemap(
        '<map:match pattern="p"><map:generate src="p.xml"/><map:serialize type="xml"/></map:match>',
      ),
      "WEB-INF/entities/catalog": 'REWRITE_SYSTEM "urn:site/" "../../"',
      "own.txt": "pear",
    });
    const links = {
      "a.ent": join(outside, "secret"),
      "b.ent": join(outside, "shared.ent"),
      "c.ent": "own.txt",
      away: outside,
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
    const pageWith = (systemId: string) => {
      write({
        "p.xml": '<!DOCTYPE p SYSTEM "p.dtd"><p>&e;</p>',
        "p.dtd": `<!ENTITY % s SYSTEM "${systemId}"><!ENTITY e "%s;">`,
      });
      return get("/p");
    };
    for (const id of ["b.ent", "c.ent", "context://b.ent", "urn:site/b.ent"])
      expect((await pageWith(id)).text, id).toContain("pear");
    for (const id of ["a.ent", "context://a.ent", "urn:site/a.ent", "urn:site/away/secret"]) {
      expect((await pageWith(id)).status, id).toBe(500);
      expect(log.at(-1)).toContain("where documents may not read");
    }
  });
});
