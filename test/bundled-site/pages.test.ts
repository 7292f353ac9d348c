import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { testSite } from "../support/site.js";
import { bundledFiles } from "./files.js";

/** The first group of each match. */
function captures(text, pattern) {
  return [...text.matchAll(pattern)].map(([, group]) => group);
}

/** Follows every link and image from the welcome page. */
async function crawl(site) {
  const origin = "http://localhost";
  const links = [{ from: "/", url: new URL("/index.html", origin) }];
  const responses = new Map();
  for (const { url } of links) {
    if (responses.has(url.pathname)) continue;
    const response = await site.get(url.pathname);
    responses.set(url.pathname, response);
    if (!response.headers["content-type"].startsWith("text/html")) continue;
    for (const reference of captures(response.text, /<(?:a|img|link)\b[^>]* (?:href|src)="([^"]*)"/g)) {
      const target = new URL(reference, url);
      if (target.origin === origin) links.push({ from: url.pathname, url: target });
    }
  }
  return { links, responses };
}

describe("the bundled documentation", () => {
  it("lists exactly the files of docs/ in the reference book", () => {
    const book = readFileSync(new URL("../../xdocs/docs/book.xml", import.meta.url), "utf8");
    const listed = captures(book, /href="([^/"]+)\.html"/g).map((name) => `${name}.md`);
    const files = readdirSync(new URL("../../docs", import.meta.url)).filter((name) => name.endsWith(".md"));
    expect(new Set(listed), "xdocs/docs/book.xml needs one menu-item for each docs/*.md").toEqual(new Set(files));
  });

  it("has the same groups, pages and order in the manual's table as in the reference book", () => {
    const { "docs/README.md": readme, "xdocs/docs/book.xml": book } = bundledFiles();
    const rows = [...String(readme).matchAll(/^\| (?:\*\*(.+?)\*\*|\[(.+?)\]\((.+?)\.md\)) \|/gm)];
    const items = [...String(book).matchAll(/<menu label="(.+?)"|label="(.+?)" href="(?!README)([^/"]+)\.html"/g)];
    expect(rows.map((row) => row.slice(1))).toEqual(items.map((item) => item.slice(1)));
  });

  it("opens only the menu's group that holds the page", async () => {
    const { text } = await (await testSite(bundledFiles())).get("/docs/sql.html");
    expect(captures(text, /<details open[^>]*><summary>([^<]+)</g)).toEqual(["Content"]);
  });

  it("reaches every page from the first, and has no broken link, anchor or image", async () => {
    const files = bundledFiles();
    const site = await testSite(files);
    expect((await site.get("/")).headers.location).toMatch(/index\.html$/);

    const { links, responses } = await crawl(site);
    const broken = links.filter(({ url }) => {
      const { status, text } = responses.get(url.pathname);
      return status !== 200 || (url.hash && !text.includes(` id="${decodeURIComponent(url.hash.slice(1))}"`));
    });
    expect(broken.map(({ from, url }) => `${from} -> ${url.pathname}${url.hash}`)).toEqual([]);

    const pages = Object.keys(files)
      .filter((path) => /\.(md|xml)$/.test(path) && !path.endsWith("/book.xml"))
      // These belong to the site that `imago init` writes.
      .filter((path) => !path.startsWith("sitemaps/starter/"))
      .map((path) => path.replace(/^xdocs\/|\.\w+$/g, ""));
    const headers = pages.map((page) => `/headers/${page}.png`);
    expect(headers.filter((header) => !responses.has(header))).toEqual([]);
  });

  it("shows the tutorial in the tour, from the one file and with links that lead to the manual", async () => {
    const site = await testSite(bundledFiles());
    site.write({ "docs/tutorial.md": "# Begin\n\n[a](sql.md#x) [b](#y) [c](https://example.org/)" });
    const { text } = await site.get("/first-site.html");
    expect(text).toContain('<a href="first-site.html" aria-current="page">');
    expect(text).toContain('<a href="docs/sql.html#x">a</a> <a href="#y">b</a> <a href="https://example.org/">c</a>');
  });

  it("answers a missing page, or a book, with the menu and the search box, and a folder with its first page", async () => {
    const site = await testSite(bundledFiles());
    const books = ["/book.html", "/site/book.html", "/docs/book.html", "/headers/book.png", "/body-site/book.xml"];
    for (const path of ["/absent.html", "/docs/absent.html", "/no/such/folder.html", "/absent", ...books]) {
      const { status, text } = await site.get(path);
      expect(status, path).toBe(404);
      expect(text, path).toContain('<a href="/docs/sql.html">');
      expect(text, path).toContain('<form role="search" action="/search.html">');
    }
    for (const [folder, first] of Object.entries({ "/site/": "/site/index.html", "/docs/": "/docs/README.html" })) {
      expect((await site.get(folder)).headers.location).toBe(first);
    }
  });

  it("serves a new Markdown page with its links, and draws its header from its title", async () => {
    const site = await testSite(bundledFiles());
    const links = "[a](sql.md#x) [b](../README.md) [c](https://example.org/c.md) [d](../src/cli.ts)";
    site.write({ "docs/docbook-sites.md": `# One & <two>\n\n${links}` });
    const { text } = await site.get("/docs/docbook-sites.html");
    expect(text).toContain("<title>One &amp; &lt;two&gt; · Imago</title>");
    expect(text).toContain(
      '<a href="sql.html#x">a</a> <a href="../README.html">b</a> <a href="https://example.org/c.md">c</a> d',
    );

    const before = await site.get("/headers/docs/docbook-sites.png");
    expect(before.headers["content-type"]).toBe("image/png");
    // The same letters give the same butterfly, so only the text can differ.
    site.write({ "docs/docbook-sites.md": "# <two> & One" });
    expect((await site.get("/headers/docs/docbook-sites.png")).bytes.equals(before.bytes)).toBe(false);
  });

  it("nests books to any depth", async () => {
    const site = await testSite({
      ...bundledFiles(),
      "xdocs/site/book.xml": '<book title="Outer"><book folder="inner"/></book>',
      "xdocs/site/inner/book.xml": '<book title="Inner"><menu-item label="Deep" href="deep.html"/></book>',
      "xdocs/site/inner/deep.xml": "<document><header><title>Deep</title></header></document>",
    });
    const { text } = await site.get("/site/inner/deep.html");
    expect(text).toContain('<a href="../../site/inner/deep.html" aria-current="page">Deep</a>');
    expect(text).toContain('<a href="../../index.html">Welcome</a>');
  });
});

describe("sqldocument", () => {
  it("creates and fills its database once, however many first requests come together", async () => {
    const site = await testSite(bundledFiles());
    const file = join(site.folder, ".imago/personnel.db");
    expect(existsSync(file)).toBe(false);

    const responses = await Promise.all(Array.from({ length: 8 }, () => site.get("/sqldocument.xml")));
    for (const { text } of responses) {
      expect(captures(text, /<sql:name>(.*?)</g)).toEqual(["Editorial", "Design", "Engineering", "Archives"]);
      expect(text).not.toMatch(/sql:error|returncode/);
    }

    new Database(file).exec("delete from department where id > 1; insert into department values (9, 'R&D')").close();
    expect(captures((await site.get("/sqldocument")).text, /<td>(.*?)</g)).toEqual(["1", "Editorial", "9", "R&amp;D"]);
  });
});
