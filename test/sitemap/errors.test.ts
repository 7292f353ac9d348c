import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { ERROR_STATUS } from "../../src/base/errors.js";
import { sitemap, stylesheet, testSite } from "../support/site.js";

const page = (pattern: string, src: string, middle = "") =>
  `<map:match pattern="${pattern}"><map:generate src="${src}"/>${middle}<map:serialize type="text"/></map:match>`;

describe("a sitemap's errors", () => {
  it.each([
    ["elements nest more than 200 deep", '<map:match pattern="a">'.repeat(200) + "</map:match>".repeat(200)],
    ["variables nest more than 100 deep", page("a", `${"{".repeat(101)}1${"}".repeat(101)}`)],
  ])("says that %s", async (message, pipeline) => {
    const { get, log } = await testSite({ "sitemap.xmap": sitemap(pipeline) });
    await get("/a");
    expect(log.at(-1)).toMatch(new RegExp(`sitemap.xmap:3:\\d+ IMAGO_SITEMAP .*${message}`));
  });

  it("gives the file, line and column of an unknown component, suggests a name, and recovers", async () => {
    const { get, log, write } = await testSite({
      "sitemap.xmap": sitemap(page("a", "a.xml", '\n    <map:transform type="xlst"/>')),
      "a.xml": "<a>A</a>",
    });
    expect((await get("/a")).status).toBe(500);
    expect(log.at(-1)).toContain(
      'sitemap.xmap:4:5 IMAGO_UNKNOWN_COMPONENT no transformer is named "xlst". Did you mean "xslt"?',
    );
    write({ "sitemap.xmap": sitemap(page("a", "a.xml")) });
    expect((await get("/a")).text).toBe("A");
  });

  it("fails only the requests that reach a class that Imago lacks", async () => {
    const { get, log } = await testSite({
      "sitemap.xmap": sitemap(
        `${page("own", "a.xml", '<map:transform type="own"/>')}${page("stock", "a.xml", '<map:transform type="ldap"/>')}${page("a", "a.xml")}`,
        '<map:transformers><map:transformer name="own" src="org.example.Own"/></map:transformers>',
      ),
      "a.xml": "<a>A</a>",
    });
    expect((await get("/a")).text).toBe("A");
    expect((await get("/stock")).status).toBe(500);
    expect((await get("/own")).status).toBe(500);
    expect(log.at(-1)).toMatch(/sitemap\.xmap:3:\d+ IMAGO_UNSUPPORTED .*org\.example\.Own/);
  });

  it("names the chain of a cycle of cocoon: requests", async () => {
    const { get, log } = await testSite({
      "sitemap.xmap": sitemap(
        page("a", "cocoon:/b?n=1") + page("b", "cocoon://a") + page("more/*", "cocoon:/more/{1}x"),
      ),
    });
    expect((await get("/a")).status).toBe(500);
    expect(log.at(-1)).toContain("/a → cocoon://b?n=1 → cocoon://a → cocoon://b?n=1");
    expect((await get("/more/x")).status).toBe(500);
    expect(log.at(-1)).toContain("sub-request-depth limit of 100 levels");
  });

  it("stops a sitemap that mounts itself", async () => {
    const { get, log } = await testSite({ "sitemap.xmap": sitemap('<map:mount src="sitemap.xmap" uri-prefix=""/>') });
    expect((await get("/a")).status).toBe(500);
    expect(log.at(-1)).toContain("IMAGO_CYCLE");
  });

  it("gives a clean page, with no path or stack, when a stylesheet fails after it has written", async () => {
    const { get, log, folder } = await testSite({
      "sitemap.xmap": sitemap(page("a", "a.xml", '<map:transform src="a.xsl"/>')),
      "a.xml": "<a/>",
      "a.xsl": stylesheet(`<xsl:template match="/">half a page
        <xsl:message terminate="yes">enough</xsl:message></xsl:template>`),
    });
    const { status, text } = await get("/a");
    expect(status).toBe(500);
    for (const leak of ["half a page", folder, "a.xsl", ".js"]) expect(text).not.toContain(leak);
    expect(log.at(-1)).toMatch(
      /a\.xsl:\d+:\d+ IMAGO_XSLT_RUN[^]*in map:transform type="xslt" src="a.xsl" at sitemap\.xmap:3/,
    );
    expect(log.at(-1)).not.toContain("map:serialize");
  });

  it("are all in the manual, with their statuses", () => {
    const manual = readFileSync(new URL("../../docs/errors.md", import.meta.url), "utf8");
    const rows = [...manual.matchAll(/^\| `(IMAGO_\w+)` \| (\d+) /gm)].map(([, code, status]) => [
      code,
      Number(status),
    ]);
    expect(Object.fromEntries(rows)).toEqual(ERROR_STATUS);
  });
});
