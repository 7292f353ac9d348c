import { describe, expect, it } from "vitest";
import { testSite } from "../support/site.js";
import { bundledFiles } from "./files.js";

function hitsIn(html) {
  return [...html.matchAll(/<h2><a href="([^"]*)"/g)].map(([, href]) => href);
}

describe("the search of the bundled site", () => {
  it("finds pages of the tour and of the reference, marks the words, and links to them", async () => {
    const site = await testSite({
      ...bundledFiles(),
      "docs/moths & more.md": "# Moths\n\nThe zyzzyva is none.",
      "xdocs/site/weevils.xml": "<document><header><title>Zyzzyva</title></header><p>A weevil</p></document>",
      "xdocs/site/book.xml": '<book title="Zyzzyva"/>',
    });
    const { text } = await site.get("/search.html?q=zyzzyva");
    expect(hitsIn(text)).toEqual(["site/weevils.html", "docs/moths%20%26%20more.html"]);
    expect(text).toContain("The <mark>zyzzyva</mark> is none.");
    expect(text).toContain("<title>zyzzyva · Search · Imago</title>");
    for (const href of hitsIn(text)) expect((await site.get(`/${href}`)).status).toBe(200);

    site.write({ "README.md": "# Imago\n\nZyzzyva" });
    expect(hitsIn((await site.get("/search.html?q=zyzzyva")).text)).toContain("README.html");
  });

  it("pages its results, and leads back from beyond the last", async () => {
    const pages = Array.from({ length: 12 }, (_, number) => [`docs/z${number}.md`, "# Z\n\nzyzzyva & co"]);
    const site = await testSite({ ...bundledFiles(), ...Object.fromEntries(pages) });
    const page = async (number) => (await site.get(`/search.html?q=zyzzyva+%26&page=${number}`)).text;
    const [first, second, beyond] = [await page(1), await page(2), await page(9)];
    expect(hitsIn(first)).toHaveLength(10);
    expect(new Set(hitsIn(first + second)).size).toBe(12);
    expect(first).toContain('rel="next" href="search.html?q=zyzzyva%20%26&amp;page=2"');
    expect(second).not.toContain('rel="next"');
    expect(beyond).toContain("The results end on page 2.");
    expect(beyond).toContain('rel="prev" href="search.html?q=zyzzyva%20%26&amp;page=2"');
  });

  it("gives advice when nothing is asked or found, and shows what was typed as text", async () => {
    const site = await testSite(bundledFiles());
    const empty = await site.get("/search.html");
    expect(empty.text).toContain("A page must hold every word.");
    expect(empty.text).not.toContain("found for");

    const { text } = await site.get(`/search.html?q=${encodeURIComponent('"><xyzzy>')}`);
    expect(text).toContain("No pages found for");
    expect(text).toContain("A page must hold every word.");
    expect(text).not.toContain("<xyzzy");
  });
});
