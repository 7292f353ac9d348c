import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../support/site.js";

const SECRET = "<secret>plum</secret>";
const PRIVATE = [
  "cocoon.xconf",
  "WEB-INF/web.xml",
  ".env",
  ".git/config",
  "data/staff.db",
  "data/staff.db-wal",
  "kept/x.xml",
];

const FILES = {
  ...Object.fromEntries(PRIVATE.map((path) => [path, SECRET])),
  "cocoon.xconf": `<cocoon><plum/><datasources>
    <jdbc name="staff"><dburl>jdbc:sqlite:data/staff.db</dburl></jdbc></datasources></cocoon>`,
  "sitemap.xmap": sitemap(`
    <map:match pattern="read"><map:read src="{request-param:src}"/></map:match>
    <map:match pattern="generate"><map:generate src="{request-param:src}"/><map:serialize type="xml"/></map:match>
    <map:match pattern="document">
      <map:generate src="public/open.xml"/>
      <map:transform src="load.xsl"><map:parameter name="src" value="{request-param:src}"/></map:transform>
      <map:serialize type="xml"/>
    </map:match>
    <map:match pattern="public/**"><map:read src="public/{1}"/></map:match>`),
  "load.xsl": stylesheet(`<xsl:param name="src"/>
    <xsl:template match="/"><got><xsl:copy-of select="document($src)"/></got></xsl:template>`),
  "public/open.xml": "<open>pear</open>",
  "draft.xml": SECRET,
};

async function guardedSite(options = {}) {
  const outside = temporaryFolder({ "secret.xml": SECRET });
  const site = await testSite(FILES, (folder: string) => ({ state: join(folder, "kept"), ...options }));
  const everyWay = (src: string) =>
    Promise.all(["read", "generate", "document"].map((way) => site.get(`/${way}?src=${encodeURIComponent(src)}`)));
  return { ...site, outside, everyWay };
}

describe("the guard", () => {
  it("lets readers, generators and stylesheets at the site's own files", async () => {
    const { everyWay } = await guardedSite();
    for (const { text } of await everyWay("public/open.xml")) expect(text).toContain("pear");
  });

  it("keeps them from configuration, dot files, databases and the state folder", async () => {
    const { everyWay, folder } = await guardedSite();
    symlinkSync(join(folder, ".env"), join(folder, "innocent.xml"));
    for (const src of [...PRIVATE, "innocent.xml", "%2Eenv", "context://WEB-INF/web.xml", "public/../.env"]) {
      const responses = await everyWay(src);
      expect(
        responses.map(({ status }) => status),
        src,
      ).toEqual([404, 404, 200]);
      expect(responses[2].text, src).not.toContain("plum");
    }
  });

  it("keeps them inside the site, and names the flag that widens it", async () => {
    const { everyWay, folder, outside, log } = await guardedSite();
    const secret = join(outside, "secret.xml");
    const upward = relative(folder, secret);
    symlinkSync(outside, join(folder, "link"));
    for (const src of [
      secret,
      `file://${secret}`,
      upward,
      upward.replace("..", "%2e%2e"),
      `context://${upward}`,
      "link/secret.xml",
    ]) {
      for (const { text } of await everyWay(src)) expect(text, src).not.toContain("plum");
    }
    expect(log.join("\n")).toContain("--allow-path");
  });

  it("does not look for a file whose name no file can have", async () => {
    const { get, log } = await testSite({
      "sitemap.xmap": sitemap(`<map:match pattern="p"><map:read src="{request-param:name}"/></map:match>`),
    });
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    expect((await get("/p", { method: "POST", headers, body: `name=${"a/".repeat(50_000)}` })).status).toBe(404);
    expect(log.join()).toContain("the name is too long for a file");
  });

  it("reads what --allow-path names, but not the dot files there", async () => {
    const allowed = temporaryFolder({ "shared.xml": "<a>pear</a>", ".env": SECRET });
    const { everyWay } = await guardedSite({ allowPaths: [allowed] });
    for (const { text } of await everyWay(join(allowed, "shared.xml"))) expect(text).toContain("pear");
    for (const { text } of await everyWay(join(allowed, ".env"))) expect(text).not.toContain("plum");
  });

  it("does not let a path climb out of the folder that a match serves", async () => {
    const { get } = await guardedSite();
    for (const way of ["../", "%2e%2e/", "..%2f", "..%5c", "%252e%252e/", "..%252f", ".%09./", "%00/../", "%20../"]) {
      expect((await get(`/public/${way}draft.xml`)).status, way).toBe(404);
    }
  });
});
