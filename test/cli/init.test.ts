import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { imago, serving } from "../support/cli.js";
import { temporaryFolder } from "../support/site.js";

it("writes a site whose links all lead somewhere, under any base path", async () => {
  const folder = join(temporaryFolder(), "new", "my site");
  expect(imago("init", folder).stdout).toContain(`imago serve '${folder}'`);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe(".imago/\n");

  const { get } = await serving(folder, "--base-path", "/base");
  const pages = { "/base/": 200, "/base/about.html": 200, "/base/absent.html": 404, "/base/far/away": 404 };
  for (const [path, status] of Object.entries(pages)) {
    const page = await get(path);
    expect(page.status).toBe(status);
    expect(page.text).toContain(status === 404 ? "<h1>Page not found</h1>" : "<section>");
    for (const [, href] of page.text.matchAll(/href="(.*?)"/g)) {
      expect((await get(new URL(href, `http://site${path}`).pathname)).status).toBe(200);
    }
  }
});

it.each(["sitemap.xmap", "sitemaps/sitemap.xmap", "style/site.css"])("writes nothing beside a %s", (name) => {
  const folder = temporaryFolder({ [name]: "mine" });
  expect(imago("init", folder)).toMatchObject({ status: 1, stderr: expect.stringContaining("nothing was written") });
  expect(readdirSync(folder)).toHaveLength(1);
  expect(readFileSync(join(folder, name), "utf8")).toBe("mine");
});

it("keeps a repository's .gitignore, and says what to add to it", () => {
  const folder = temporaryFolder({ ".gitignore": "mine" });
  expect(imago("init", folder)).toMatchObject({ status: 0, stdout: expect.stringContaining("add .imago/") });
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("mine");
});
