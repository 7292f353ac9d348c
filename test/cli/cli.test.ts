import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { imago, serving } from "../support/cli.js";
import { sitemap, temporaryFolder } from "../support/site.js";

const SITE = {
  "sitemap.xmap": sitemap(`
    <map:match pattern=""><map:redirect-to uri="thé vert.xml"/></map:match>
    <map:match pattern="go"><map:redirect-to uri="next?to={request-param:to}"/></map:match>
    <map:match pattern="*.xml"><map:generate src="{1}.xml"/><map:serialize type="text"/></map:match>
    <map:match pattern="*"><map:read src="{1}"/></map:match>`),
  "thé vert.xml": "<note>Tea</note>",
  "broken.xml": "<note>\n<open></note>",
};

describe("imago render", () => {
  it("writes the page to standard output, following a redirect", () => {
    expect(imago("render", "/", "--site", temporaryFolder(SITE))).toMatchObject({ status: 0, stdout: "Tea" });
  });

  it("exits with 1 on an error status, and names the file, the line and the step", () => {
    const { status, stderr } = imago("render", "broken.xml", "--site", temporaryFolder(SITE));
    expect(status).toBe(1);
    expect(stderr).toMatch(/broken\.xml:2:\d+ IMAGO_ILL_FORMED/);
    expect(stderr).toMatch(/in map:generate type="file" src="broken.xml" at sitemap\.xmap:6:\d+/);
  });

  it("finds the root sitemap in sitemaps/", () => {
    const folder = temporaryFolder({
      "sitemaps/sitemap.xmap": sitemap('<map:read src="context://a.txt"/>'),
      "a.txt": "A",
    });
    expect(imago("render", "x", "--site", folder).stdout).toBe("A");
  });

  it("says so when the folder does not exist", () => {
    const { status, stderr } = imago("render", "x", "--site", join(temporaryFolder(), "absent"));
    expect(status).toBe(1);
    expect(stderr).toContain("does not exist");
  });
});

describe("imago serve", () => {
  it("serves under a base path, and nothing beside it", async () => {
    const { get } = await serving(temporaryFolder(SITE), "--base-path", "/cocoon");
    expect((await get("/cocoon")).headers.location).toBe("/cocoon/");
    expect((await get("/cocoon/")).headers.location).toBe("/cocoon/th%C3%A9%20vert.xml");
    expect((await get("/cocoon/th%C3%A9%20vert.xml")).text).toBe("Tea");
    expect((await get("/th%C3%A9%20vert.xml")).status).toBe(404);
  });

  it("streams a large file whole", async () => {
    const film = randomBytes(5 << 20);
    const { get } = await serving(temporaryFolder({ ...SITE, "film.mp4": film }));
    const { headers, bytes } = await get("/film.mp4");
    expect(headers).toMatchObject({ "content-type": "video/mp4", "content-length": String(film.length) });
    expect(createHash("sha1").update(bytes).digest("hex")).toBe(createHash("sha1").update(film).digest("hex"));
  });

  it("keeps request text in a redirect from starting another header", async () => {
    const { get } = await serving(temporaryFolder(SITE));
    const { status, headers } = await get("/go?to=a%0D%0ASet-Cookie:%20x=1");
    expect(status).toBe(302);
    expect(headers["set-cookie"]).toBeUndefined();
  });

  it("answers 400 to a path that is not UTF-8", async () => {
    const { get } = await serving(temporaryFolder(SITE));
    expect((await get("/caf%E9")).status).toBe(400);
  });

  it("refuses a port that is taken, and names the flag", async () => {
    const folder = temporaryFolder(SITE);
    const { port } = await serving(folder);
    expect(imago("serve", folder, "--port", String(port))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--port"),
    });
  });
});
