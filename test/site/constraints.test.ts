import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { imago } from "../support/cli.js";
import { sitemap, temporaryFolder, testSite, writeFiles } from "../support/site.js";

const LOGIN = "<auth-constraint><role-name>editor</role-name></auth-constraint>";
const NOBODY = "<auth-constraint/>";
const HTTPS = "<user-data-constraint><transport-guarantee>CONFIDENTIAL</transport-guarantee></user-data-constraint>";

const constraint = (pattern: string, demands = LOGIN, methods = "") => `<security-constraint>
  <web-resource-collection><url-pattern> ${pattern} </url-pattern>${methods}</web-resource-collection>${demands}
</security-constraint>`;
const webXml = (...content: string[]) => ({ "WEB-INF/web.xml": `<web-app>${content.join("")}</web-app>` });

const ANY_PATH = { "sitemap.xmap": sitemap('<map:read src="page.txt"/>'), "page.txt": "page" };
const ANY_FILE = { "sitemap.xmap": sitemap('<map:match pattern="**"><map:read src="{1}"/></map:match>') };

async function guarded(files: object, options = {}) {
  const site = await testSite({ ...ANY_PATH, ...files }, options);
  const status = async (path: string, request = {}) => (await site.get(path, request)).status;
  const expectStatus = async (expected: number, paths: string[], request = {}) => {
    for (const path of paths) expect(await status(path, request), path).toBe(expected);
  };
  return { ...site, status, expectStatus };
}

describe("a security constraint", () => {
  it("counts only where its pattern is the best fit", async () => {
    const { expectStatus, log } = await guarded(
      webXml(
        constraint("/admin/*"),
        constraint("/admin/help/*", ""),
        constraint("/admin/help/keys"),
        constraint("*.pdf"),
        constraint("old/*"),
        constraint("/caf%C3%A9"),
        constraint(""),
      ),
    );
    await expectStatus(403, ["/admin", "/admin/", "/admin/a/b", "/admin/help/keys", "/a/b.pdf", "/old/a", "/"]);
    await expectStatus(403, ["/caf%C3%A9"]);
    await expectStatus(200, ["/administer", "/admin/help/a.pdf", "/a.pdf/b", "/a/admin/b", "/a//b?/admin/"]);
    expect(log.join()).toMatch(/WEB-INF\/web.xml:2:\d+ IMAGO_GUARDED this request needs a login with the role editor/);
  });

  it("with the default pattern covers all that no other does, under the base path", async () => {
    const { expectStatus } = await guarded(webXml(constraint("/"), constraint("*.css", "")), { basePath: "/app" });
    await expectStatus(403, ["/app/", "/app/a/b"]);
    await expectStatus(200, ["/app/a.css"]);
  });

  it("is opened by one without an auth-constraint, unless it bars everyone", async () => {
    const both = (pattern: string, demands: string) => constraint(pattern, demands) + constraint(pattern, "");
    const { status } = await guarded(webXml(both("/a", LOGIN), both("/b", NOBODY)));
    expect([await status("/a"), await status("/b")]).toEqual([200, 403]);
  });

  it("covers the methods that it names or does not omit, and HEAD with GET", async () => {
    const constraints = [
      constraint("/read", LOGIN, "<http-method>GET</http-method>"),
      constraint("/write", LOGIN, "<http-method-omission>GET</http-method-omission>"),
    ];
    const { expectStatus, write } = await guarded(webXml(...constraints));
    await expectStatus(403, ["/read"], { method: "HEAD" });
    await expectStatus(403, ["/write"], { method: "PUT" });
    await expectStatus(200, ["/read"], { method: "POST" });
    await expectStatus(200, ["/write"]);
    write(webXml(...constraints, "<deny-uncovered-http-methods/>"));
    await expectStatus(403, ["/read"], { method: "POST" });
    await expectStatus(200, ["/other"], { method: "POST" });
  });

  it("refuses plain HTTP where it guarantees the transport", async () => {
    const { status } = await guarded(webXml(constraint("/*", HTTPS)));
    const over = (scheme: string) => status("/a", { connection: { scheme, protocol: "HTTP/1.1", remoteAddress: "" } });
    expect([await over("http"), await over("https"), await status("/a")]).toEqual([403, 200, 200]);
  });

  it("holds however the path is spelled", async () => {
    const files = { ...ANY_FILE, "admin/a": "secret", "b.key": "secret", c: "secret", "d/index.html": "secret" };
    const constraints = ["/admin/*", "*.key", "/c", "/d/index.html"].map((pattern) => constraint(pattern));
    const { expectStatus, folder } = await guarded({ ...files, ...webXml(...constraints) });
    await expectStatus(403, [
      "//admin/a",
      "/./admin/a",
      "/%2e/admin/a",
      "/%252e/admin/a",
      "/admin;x/a",
      "/admin%2Fa",
      "/admin%5Ca",
    ]);
    await expectStatus(403, [
      "/%61dmin/a",
      "/%2561dmin/a",
      "/%20admin/a",
      "/b.key;x",
      "/b.key%20",
      "/b.%256bey",
      "/b.key%3Fx",
    ]);
    await expectStatus(403, [
      "/c/",
      "/c/.",
      "/c;jsessionid=1",
      "/d/",
      "/context:/admin/a",
      "/cocoon:/admin/a",
      "/cocoon:raw://admin/a",
    ]);
    await expectStatus(403, ["/file:admin/a", `/${folder}/admin/a`, `/file://localhost${folder}/c`]);
    await expectStatus(200, ["/page.txt", "/./page.txt"]);
  });

  it("does not hold for the site's own sub-requests", async () => {
    const { get } = await guarded({
      ...webXml(constraint("/admin/*")),
      "sitemap.xmap": sitemap(`<map:match pattern="admin/a"><map:read src="page.txt"/></map:match>
        <map:read src="cocoon:/admin/a"/>`),
    });
    expect((await get("/open")).text).toBe("page");
    expect((await get("/admin/a")).status).toBe(403);
  });
});

describe("web.xml", () => {
  it("may have a namespace, an old DOCTYPE or entities, and an edit counts at once", async () => {
    const { status, write } = await guarded({ "WEB-INF/guards.ent": constraint("/a") });
    const doctype = (dtd: string) => `<!DOCTYPE web-app PUBLIC "-//Sun Microsystems, Inc.//DTD Web Application 2.3//EN"
      "${dtd}" [<!ENTITY guards SYSTEM "guards.ent">]><web-app>&guards;</web-app>`;
    for (const text of [
      `<j:web-app xmlns:j="https://jakarta.ee/xml/ns/jakartaee" xmlns="urn:x">${constraint("/a")}</j:web-app>`,
      doctype("http://java.sun.com/dtd/web-app_2_3.dtd"),
      doctype("web-app_2_3.dtd"),
      `<web-app><servlet>${constraint("/a")}</servlet></web-app>`,
    ]) {
      expect(await status("/a")).toBe(200);
      write({ "WEB-INF/web.xml": text });
      expect(await status("/a")).toBe(403);
      write(webXml());
    }
    write({ "WEB-INF/web.xml": doctype("none.dtd") });
    expect(await status("/b")).toBe(200);
    write({ "WEB-INF/guards.ent": constraint("/b") });
    expect(await status("/b")).toBe(403);
  });

  it("stops all pages while it cannot be understood, or has gone", async () => {
    const { status, write, folder } = await guarded(webXml(constraint("/a")));
    const path = join(folder, "WEB-INF/web.xml");
    for (const text of ["", "<web-app>", `<web-app><security-constraint/></web-app>`]) {
      write({ "WEB-INF/web.xml": text });
      expect(await status("/a"), text).toBe(500);
    }
    rmSync(path);
    expect(await status("/a")).toBe(500);
    symlinkSync("nowhere", path);
    expect(await status("/a")).toBe(500);
    rmSync(path);
    write(webXml());
    expect(await status("/a")).toBe(200);
  });

  it("is reported by a check, with the gaps of its constraints", () => {
    const constraints = [constraint("/a/*"), constraint("/b*", NOBODY, "<http-method>GET</http-method>")];
    const folder = temporaryFolder({ ...ANY_PATH, ...webXml(...constraints, constraint("/c", "")) });
    const { findings } = JSON.parse(imago("check", folder, "--json").stdout);
    expect(findings).toMatchObject([
      { severity: "warning", code: "IMAGO_GUARDED", file: "WEB-INF/web.xml", line: 2, affects: ["/a/*"] },
      { severity: "warning", message: expect.stringMatching(/stands for itself.*Anyone gets these pages with POST/) },
    ]);
  });

  it("takes a page out of a static copy", () => {
    const folder = temporaryFolder({ "index.html": '<a href="a.html">a</a>', "a.html": "secret" });
    const out = temporaryFolder();
    const build = () => imago("build", folder, "--out", out);
    expect(build().status).toBe(0);
    expect(existsSync(join(out, "a.html"))).toBe(true);
    writeFiles(folder, webXml(constraint("/a.html")));
    expect(build().stderr).toContain("IMAGO_GUARDED");
    expect(existsSync(join(out, "a.html"))).toBe(false);
  });
});
