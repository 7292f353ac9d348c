import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

const SITEMAP = sitemap(`
  <map:match pattern="*">
    <map:generate type="markdown" src="{1}.md"/>
    <map:serialize type="xml"/>
  </map:match>`);

/** What the generator puts inside its article. */
async function generate(markdown) {
  const site = await testSite({ "sitemap.xmap": SITEMAP, "page.md": markdown });
  const { text } = await site.get("/page");
  return /<article xmlns="http:\/\/www.w3.org\/1999\/xhtml">(.*)<\/article>/s.exec(text)?.[1] ?? text;
}

describe("the markdown generator", () => {
  it("gives paragraphs, lists, links and images as XHTML", async () => {
    expect(await generate('*a*  \n[b](b.md "B") ![c `d`](c.png)\n\n---\n\n3. one\n4. two\n')).toBe(
      '<p><em>a</em><br/><a href="b.md" title="B">b</a> <img src="c.png" alt="c d"/></p>' +
        '<hr/><ol start="3"><li>one</li><li>two</li></ol>',
    );
  });

  it("gives each heading an id of its own, as GitHub does", async () => {
    const xml = await generate("# `map:match` & café\n## Use\n## Use\n## Use 1\n");
    const ids = [...xml.matchAll(/id="([^"]*)"/g)].map(([, id]) => id);
    expect(ids).toEqual(["mapmatch--café", "use", "use-1", "use-1-1"]);
  });

  it("reads tables", async () => {
    expect(await generate("| a |\n| - |\n| `x\\|y` |\n")).toBe(
      "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td><code>x|y</code></td></tr></tbody></table>",
    );
  });

  it("keeps a listing's text and names its language", async () => {
    expect(await generate("```xml title\n<a>&amp;</a>\n```\n")).toBe(
      '<pre><code class="language-xml">&lt;a&gt;&amp;amp;&lt;/a&gt;\n</code></pre>',
    );
  });

  it("leaves raw HTML and script links as text", async () => {
    expect(await generate("<script>x</script> [a](javascript:x)")).toBe(
      "<p>&lt;script&gt;x&lt;/script&gt; [a](javascript:x)</p>",
    );
  });

  it("reads a file with a BOM and CRLF as a clean one", async () => {
    expect(await generate("\uFEFF# A\r\n\r\nb\r\nc\r\n")).toBe('<h1 id="a">A</h1><p>b\nc</p>');
  });

  it("keeps all of a document that is nested up to the limit, and names the line of one that is deeper", async () => {
    const quoted = (depth) => `---\ntitle: A\n---\n${">".repeat(depth)} inner\n\nlast`;
    const site = await testSite({
      "sitemap.xmap": SITEMAP,
      "list.md": `${"- ".repeat(400)}inner\n\nlast`,
      "quote.md": quoted(998),
      "deeper.md": quoted(999),
      "deepest.md": quoted(50_000),
    });
    for (const name of ["list", "quote"]) expect((await site.get(`/${name}`)).text).toMatch(/inner.*<p>last<\/p>/);
    for (const name of ["deeper", "deepest"]) {
      expect((await site.get(`/${name}`)).status).toBe(500);
      expect(site.log.join()).toMatch(new RegExp(`${name}.md:4.*document-depth`));
    }
  });

  it("answers 404 for a missing file", async () => {
    const site = await testSite({ "sitemap.xmap": SITEMAP });
    expect((await site.get("/absent")).status).toBe(404);
  });
});
