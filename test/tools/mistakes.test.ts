import { describe, expect, it, onTestFinished, vi } from "vitest";
import { browserPage, chromiumPath } from "../support/browser.js";
import { imago, serving } from "../support/cli.js";
import { lacks } from "../support/needs.js";
import { redisServer, startRedis } from "../support/redis.js";
import { SOON, cluster } from "../features/redis/cache/fixture.js";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../support/site.js";

const SAXON = `<map:transformers><map:transformer name="saxon" src="org.apache.cocoon.transformation.TraxTransformer">
  <xslt-processor-role>saxon</xslt-processor-role>
</map:transformer></map:transformers>`;
const page = (pattern: string, src: string, transform: string) =>
  `<map:match pattern="${pattern}"><map:generate src="${src}"/>${transform}<map:serialize type="html"/></map:match>`;
const UNCLOSED = '\n<xsl:template match="/"><html><body><a href="é{.">text</a></body></html></xsl:template>';
const FILES = {
  "sitemap.xmap": sitemap(
    page("xalan/*", "a.xml", '<map:transform src="xalan.xsl"><map:parameter name="n" value="{1}"/></map:transform>') +
      page("saxon", "a.xml", '<map:transform type="saxon" src="saxon.xsl"/>') +
      page("outer", "cocoon:/xalan/1", "") +
      page("failing", "cocoon:/xalan/1", '<map:transform src="failing.xsl"/>'),
    SAXON,
  ),
  "a.xml": "<a/>",
  "xalan.xsl": stylesheet(UNCLOSED),
  "saxon.xsl": stylesheet(
    `<xsl:template match="/"><p>text</p></xsl:template>
    <xsl:template name="one"><xsl:call-template name="missing"/></xsl:template>
    <xsl:template name="two"><xsl:value-of select="$undeclared"/></xsl:template>`,
    "2.0",
  ),
  "failing.xsl": stylesheet('<xsl:template match="/"><xsl:message terminate="yes"/></xsl:template>'),
};
const IN_XALAN = /xalan\.xsl:2:\d+ (IMAGO_XSLT_COMPILE )?XTSE0350/;

function check(files: Record<string, string>, ...flags: string[]) {
  const { status, stdout } = imago("check", temporaryFolder(files), "--json", ...flags);
  return [status, ...JSON.parse(stdout).findings.map(({ file, line, severity }) => `${file}:${line} ${severity}`)];
}

describe("a mistake that is run through", () => {
  it("is logged once for all requests and threads, and again after an edit", async () => {
    const { get, log, write } = await testSite(FILES, { workers: 2 });
    const logged = (pattern: RegExp) => log.filter((line) => pattern.test(line)).length;
    const pages = await Promise.all(["/outer", "/saxon", "/xalan/1", "/xalan/2", "/xalan/3"].map((path) => get(path)));
    expect(pages.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
    expect([IN_XALAN, /saxon\.xsl:2:.*XTSE0650/, /saxon\.xsl:3:.*XPST0008/].map(logged)).toEqual([1, 1, 1]);
    write({ "xalan.xsl": stylesheet(UNCLOSED.replace("text", "other")) });
    await get("/outer");
    await get("/xalan/2");
    expect(logged(IN_XALAN)).toBe(2);
  });

  it("fails its pages in a strict site", async () => {
    const { get, log } = await testSite(FILES, { strict: true });
    expect([(await get("/xalan/1")).status, (await get("/saxon")).status]).toEqual([500, 500]);
    expect(log.join()).toMatch(IN_XALAN);
  });

  it("is a warning of imago check, and with --strict an error", () => {
    const places = ["saxon.xsl:2", "saxon.xsl:3", "xalan.xsl:2"];
    expect(check(FILES)).toEqual([0, ...places.map((place) => `${place} warning`)]);
    expect(check(FILES, "--strict")).toEqual([1, ...places.map((place) => `${place} error`)]);
  });

  it("is shown once by imago explain, from a sub-request too", () => {
    const { stdout, stderr, status } = imago("explain", "outer", "--site", temporaryFolder(FILES));
    expect(stdout).toMatch(/Mistakes\n {2}xalan\.xsl:2:\d+ .*--strict.*\n +2 \| <xsl:template/);
    expect([status, stderr]).toEqual([0, ""]);
  });

  it("is shown by --dev on pages from the cache, and on error pages", async () => {
    const { get } = await serving(temporaryFolder(FILES), "--dev");
    await get("/xalan/1");
    const [cached, outer, failing] = [await get("/xalan/1"), await get("/outer"), await get("/failing")];
    expect(cached.headers["cache-status"]).toContain("hit");
    for (const text of [cached.text, outer.text, cached.headers["server-timing"]]) expect(text).toMatch(IN_XALAN);
    expect(failing.text).toMatch(/<h2>Mistakes<\/h2>.*XTSE0350.*xalan\.xsl:2/s);
  });

  it.skipIf(lacks("Redis", redisServer))("is shown by --dev on a page that another server has made", async () => {
    const redis = await startRedis("--appendonly", "no");
    onTestFinished(() => redis.stop());
    const { prefix, keys } = cluster(redis.url);
    const start = () => serving(temporaryFolder(FILES), "--dev", "--redis", redis.url, "--redis-prefix", prefix);
    const [maker, other] = await Promise.all([start(), start()]);
    await maker.get("/xalan/1");
    await vi.waitFor(async () => expect(await keys()).toHaveLength(1), SOON);
    const { headers, text } = await other.get("/xalan/1");
    expect(headers["cache-status"]).toContain("hit");
    expect(text).toMatch(/&quot;xalan\.xsl:2:.*XTSE0350.*2 \| &lt;xsl:template/);
  });

  it.skipIf(lacks("Chromium", chromiumPath))("is listed over the page in a browser", async () => {
    const [{ port }, browser] = await Promise.all([serving(temporaryFolder(FILES), "--dev"), browserPage()]);
    await browser.goto(`http://127.0.0.1:${port}/xalan/1`);
    await browser.getByText("1 mistake in this page's stylesheets").click();
    expect(await browser.locator("pre").innerText()).toMatch(/xalan\.xsl:2:.*<a href="é\{\.">/s);
  });
});

describe("imago check, of a stylesheet that does not compile", () => {
  const site = { "sitemap.xmap": sitemap(page("a", "a.xml", '<map:transform src="a.xsl"/>')), "a.xml": "<a/>" };

  it("reports each error once, and the hosts too", () => {
    const broken = stylesheet(`
      <xsl:template name="a"><xsl:value-of select="1 +"/></xsl:template>
      <xsl:template name="b"><xsl:value-of select="a["/></xsl:template>
      <xsl:template name="c"><xsl:copy-of select="document('http://a.test/')"/></xsl:template>`);
    expect(check({ ...site, "a.xsl": broken })).toEqual([1, "a.xsl:2 error", "a.xsl:3 error", "a.xsl:4 error"]);
  });

  it("reports each module that cannot be loaded", () => {
    const imports = stylesheet('\n<xsl:import href="b.xsl"/>\n<xsl:import href="c.xsl"/>\n<xsl:import href="d.xsl"/>');
    expect(check({ ...site, "a.xsl": imports, "c.xsl": "<a>" })).toEqual([
      1,
      "a.xsl:2 error",
      "a.xsl:4 error",
      "c.xsl:1 error",
    ]);
  });
});
