import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { browserPage, chromiumPath } from "../../support/browser.js";
import { serving } from "../../support/cli.js";
import { lacks } from "../../support/needs.js";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../../support/site.js";

const instruction = (href: string) => `<?xml-stylesheet type="text/xsl" href="${href}"?>`;
const page = (href = "s.xsl", text = "é") => `${instruction(href)}<a>${text}</a>`;
const writing = (body: string, declarations = "") =>
  stylesheet(`${declarations}<xsl:template match="/">${body}</xsl:template>`);
const AS_TEXT = '<xsl:output method="text"/>';
const SAY = writing('said <xsl:value-of select="."/>', AS_TEXT);
const XHTML = 'xmlns="http://www.w3.org/1999/xhtml"';

describe("a folder without a sitemap", () => {
  it("is served as it is, and the log says so", async () => {
    const names = ["a b.txt", "100%.txt", "%41.txt", "a#b?.txt", "é/{1}.txt", "http:x.txt"];
    const { get, log } = await testSite(Object.fromEntries(names.map((name) => [name, name])));
    for (const name of names) {
      const { text, headers } = await get(`/${name.split("/").map(encodeURIComponent).join("/")}`);
      expect([text, headers["content-type"]]).toEqual([name, "text/plain"]);
    }
    expect(log[0]).toContain("found no sitemap");
  });

  it("answers for a folder with its index, after a redirect to the slash, and lists nothing", async () => {
    const files = { "index.html": "html", "index.xml": "<a/>", "a b/index.xml": page("/s.xsl"), "s.xsl": SAY };
    const { get } = await testSite({ ...files, "x/index.xhtml": "<x/>", "bare/f": "" }, { basePath: "/base" });
    expect((await get("/base/")).text).toBe("html");
    expect((await get("/base/a%20b/")).text).toBe("said é");
    expect((await get("/base/x/")).text).toBe("<x/>");
    expect(await get("/base/a%20b?q=1")).toMatchObject({ status: 302, headers: { location: "/base/a%20b/?q=1" } });
    for (const path of ["bare", "bare/", "absent", "index.html/"])
      expect((await get(`/base/${path}`)).status).toBe(404);
  });

  it("keeps private files, and those outside it, from visitors and from stylesheets", async () => {
    const outside = temporaryFolder({ "o.xml": "<o>secret</o>" });
    const reads = ["/.env.xml", "/link/o.xml", `file://${outside}/o.xml`, `../../../..${outside}/o.xml`];
    const { get, folder } = await testSite({
      ".env.xml": "<o>secret</o>",
      "WEB-INF/web.xml": "<web-app>secret</web-app>",
      "a.xml": page(),
      "s.xsl": writing(`[${reads.map((uri) => `<xsl:value-of select="document('${uri}')"/>`).join("")}]`, AS_TEXT),
    });
    symlinkSync(outside, join(folder, "link"));
    for (const path of ["/.env.xml", "/%2eenv.xml", "/WEB-INF/web.xml", "/link/o.xml", `/${outside}/o.xml`]) {
      expect((await get(path)).status).toBe(404);
    }
    expect((await get("/a.xml")).text).toBe("[]");
  });

  it("is not what a site becomes when its sitemap is removed", async () => {
    const { get, folder } = await testSite({ "sitemap.xmap": sitemap(""), "a.txt": "source" });
    rmSync(join(folder, "sitemap.xmap"));
    expect((await get("/a.txt")).status).toBe(500);
  });
});

describe("xml-stylesheet", () => {
  it("is found however it is written", async () => {
    const prologs = [
      "<?xml-stylesheet\r\n href = '../s.xsl?v=1&amp;w=2'\ttype='Text/XML' ?>",
      '\ufeff<?xml version="1.0"?><!-- <b> --><?xml-stylesheet type="application/xml" href="/s.xsl"?>',
      '<?xml-stylesheet type="application/xslt+xml; charset=utf-8" href="..\\..\\&#115;.xsl" alternate="no"?>',
      `<?xml-stylesheet type="text/css" href="c"?><?xml-stylesheet type="text/xsl" href="x" alternate="yes"?>${instruction("/s.xsl")}`,
      `<?p?><!DOCTYPE a SYSTEM "/gone.dtd" [<!-- it's --><!ENTITY e "<b>]></b>">]>${instruction("é s.xsl")}`,
    ];
    const pages = [
      ...prologs.map((prolog) => `${prolog}<a>é</a>`),
      Buffer.from(`\ufeff${page("é s.xsl")}`, "utf16le"),
      Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${page("é s.xsl")}`, "latin1"),
    ];
    const files = Object.fromEntries(pages.map((content, at) => [`d/${at}.xml`, content]));
    const { get } = await testSite({ ...files, "s.xsl": SAY, "d/é s.xsl": SAY });
    for (const name of Object.keys(files)) expect((await get(`/${name}`)).text, name).toBe("said é");
  });

  it("leaves other files untouched", async () => {
    const files = {
      "plain.xml": "<a  b='c'/>",
      "broken.xml": "<a>&",
      "css.xml": '<?xml-stylesheet type="text/css" href="s.css"?><a>',
      "comment.xml": `<!-- ${instruction("s.xsl")} --><a/>`,
      "late.xml": `<a>${instruction("s.xsl")}</a>`,
      "text.txt": page(),
    };
    const { get } = await testSite({ ...files, "s.xsl": SAY });
    for (const [name, text] of Object.entries(files)) expect((await get(`/${name}`)).text === text, name).toBe(true);
  });

  it("gives a feed reader the XML", async () => {
    const { get } = await testSite({ "feed.rss": page(), "s.xsl": SAY });
    expect((await get("/feed.rss")).text).toBe("said é");
    expect((await get("/feed.rss", { headers: { accept: "application/rss+xml, */*" } })).text).toBe(page());
  });

  it("may name a stylesheet that the file embeds", async () => {
    const embedded = writing('<xsl:value-of select="a/b"/>', AS_TEXT).replace(" ", ' id="own" ');
    const { get } = await testSite({ "a.xml": page("#own", `<b>mine</b>${embedded}`) });
    expect((await get("/a.xml")).text).toBe("mine");
  });

  it("takes a leading slash for the site's root, and is cached until any file that it read changes", async () => {
    const values = ["document('/data/a.xml?v=1')", "document(a/@href)", "document(document('/data/a.xml')/*/@href)"];
    const { get, write } = await testSite({
      "d/a.xml": `<!DOCTYPE a SYSTEM "/a.dtd">${instruction("../style/s.xsl")}<a href="b.xml">&e;</a>`,
      "a.dtd": '<!ENTITY e "0">',
      "style/s.xsl": stylesheet('<xsl:import href="/lib/i.xsl?v=1"/>'),
      "lib/i.xsl": writing(`<xsl:value-of select="concat(a, ${values.join(", ")})"/>`, AS_TEXT),
      "data/a.xml": '<a href="/c.xml">1</a>',
      "d/b.xml": "<b>2</b>",
    });
    expect((await get("/d/a.xml")).text).toBe("012");
    await expect.poll(async () => (await get("/d/a.xml")).headers["cache-status"]).toBe("imago; hit");
    write({ "c.xml": "<c>3</c>" });
    expect((await get("/d/a.xml")).text).toBe("0123");
    write({ "lib/i.xsl": SAY });
    expect((await get("/d/a.xml")).text).toBe("said 0");
    write({ "d/a.xml": "<a/>" });
    expect((await get("/d/a.xml")).text).toBe("<a/>");
  });

  it("lets xsl:output, or else the result's root, decide the form of the response", async () => {
    const cases = [
      ["", "<HTML><br/></HTML>", "text/html; charset=UTF-8", "<HTML><br></HTML>"],
      ["", `<html ${XHTML}><p/></html>`, "application/xhtml+xml; charset=UTF-8", "<p></p>"],
      ["", "<xsl:copy-of select='node()'/>", "application/xml; charset=UTF-8", /^<\?xml [^>]*>\s*<a>/],
      ["", '<svg xmlns="http://www.w3.org/2000/svg"/>', "image/svg+xml; charset=UTF-8", "<svg"],
      ['method="html" version="1.0" encoding="iso-8859-1"', "<p>é</p>", "text/html; charset=ISO-8859-1", /é|&eacute;/],
      ['method="html" doctype-system="about:legacy-compat"', "<html/>", "text/html; charset=UTF-8", "<!DOCTYPE html"],
      ['method="text" media-type="text/csv"', "a&amp;b", "text/csv; charset=UTF-8", "a&b"],
      ['method="xml" media-type="text/html"', "<script/>", "text/html; charset=UTF-8", "<script></script>"],
      [
        'method="html"',
        `<html ${XHTML}><script/><script>1 &lt; 2</script></html>`,
        "text/html; charset=UTF-8",
        "<script></script><script>1 < 2</script>",
      ],
    ] as const;
    const { get, write } = await testSite({ "a.xml": page() });
    for (const [attributes, body, type, expected] of cases) {
      write({ "s.xsl": writing(body, `<xsl:output ${attributes}/>`) });
      const { headers, bytes } = await get("/a.xml");
      expect(headers["content-type"]).toBe(type);
      expect(bytes.toString("latin1")).toMatch(expected);
    }
  });

  it("fails with the place of a fault in the page or its stylesheet", async () => {
    const { get, log } = await testSite({
      "broken.xml": page("s.xsl", "\n&"),
      "lost.xml": page("absent.xsl"),
      "a.xml": page(),
      "s.xsl": writing('\n<xsl:message terminate="yes"/>'),
    });
    const places = { "/broken.xml": " broken.xml:2:", "/lost.xml": "absent.xsl does not exist", "/a.xml": " s.xsl:2:" };
    for (const [path, place] of Object.entries(places)) {
      expect((await get(path)).status).toBe(500);
      expect(log.at(-1)).toContain(place);
    }
  });

  it.skipIf(lacks("Chromium", chromiumPath))("gives a browser the page, and its scripts the XML", async () => {
    const files = { "index.xml": page(), "s.xsl": writing('<html><h1><xsl:value-of select="."/></h1></html>') };
    const { port } = await serving(temporaryFolder(files));
    const tab = await browserPage();
    const response = await tab.goto(`http://127.0.0.1:${port}/`);
    expect(response?.headers()["content-type"]).toContain("text/html");
    expect(await tab.textContent("h1")).toBe("é");
    expect(await tab.evaluate(async () => (await fetch("/")).text())).toBe(page());
  });
});
