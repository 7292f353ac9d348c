import { describe, expect, it, onTestFinished, vi } from "vitest";
import { sitemap } from "../../support/site.js";
import {
  AS_TEXT,
  BYPASS,
  cachingSite,
  generate,
  HIT,
  MISS,
  match,
  parameter,
  queryPage,
  ROUTES,
  SQL,
  transform,
  transformersNamed,
  xconf,
} from "./fixture.js";

const WITH_PREFIX = expect.stringMatching(/^imago; fwd=\w+; detail=prefix$/);

const REPORT = {
  "sitemap.xmap": sitemap(
    ROUTES + match("report", generate("report.xml") + transform("before") + SQL + transform("after") + AS_TEXT),
    transformersNamed("before", "after"),
  ),
  "report.xml": queryPage("select random() as n"),
  "a.xml": "<p>red</p>",
};

function withPipeline(attributes: string, parameters = "") {
  const opening = `<map:pipeline ${attributes}>${parameters}`;
  return { ...REPORT, "sitemap.xmap": REPORT["sitemap.xmap"].replace("<map:pipeline>", opening) };
}

describe("generate → xslt → sql → xslt", () => {
  it("runs only sql and what follows for a second request", async () => {
    const { visit, runs } = await cachingSite(REPORT);
    const [first, firstStatus] = await visit("/report");
    const [second, secondStatus] = await visit("/report");
    expect(["file", "before", "sql", "after", "text"].map(runs)).toEqual([1, 1, 2, 2, 2]);
    expect(second).toMatch(/^-?\d+$/);
    expect(second).not.toBe(first);
    expect([firstStatus, secondStatus]).toEqual([expect.stringMatching(/^imago; fwd=\w+$/), WITH_PREFIX]);
  });

  it("runs the leading stages again after an edit", async () => {
    const { get, write, runs } = await cachingSite(REPORT);
    await get("/report");
    write({ "report.xml": queryPage("select 'tan' as n") });
    expect([(await get("/report")).text, (await get("/report")).text]).toEqual(["tan", "tan"]);
    expect(runs("before")).toBe(2);
  });

  it("keeps a page that includes it out of the cache, and still reuses its leading stages", async () => {
    const { get, runs } = await cachingSite(REPORT);
    expect((await get("/via/report")).text).not.toBe((await get("/via/report")).text);
    expect(["before", "sql"].map(runs)).toEqual([1, 2]);
  });
});

describe("a pipeline of cacheable stages", () => {
  it("runs none of them for a second request", async () => {
    const { get, runs } = await cachingSite(REPORT);
    for (const url of ["/page/a", "/page/a", "/file/a.xml", "/file/a.xml"]) await get(url);
    expect(["file", "xslt", "text", "resource"].map(runs)).toEqual([1, 1, 1, 1]);
  });

  it("runs once for all the pages that include it", async () => {
    const { get, runs } = await cachingSite(REPORT);
    for (const url of ["/via/page/a", "/via/via/page/a"]) expect((await get(url)).text).toBe("red");
    expect(runs("xslt")).toBe(1);
  });

  it("is counted by how the cache answered", async () => {
    const { get, write, site } = await cachingSite(REPORT);
    for (const url of ["/plain/a", "/plain/a", "/plain/a"]) await get(url);
    write({ "a.xml": "<p>tan</p>" });
    await get("/plain/a");
    expect(site.statistics().cache).toMatchObject({ hits: 2, misses: 1, stale: 1, bypassed: 0, prefixes: 0 });
    for (const url of ["/logged/a", "/logged/a"]) await get(url);
    expect(site.statistics().cache).toMatchObject({ hits: 2, prefixes: 1 });
  });
});

describe("the type of a map:pipeline", () => {
  it("caching caches", async () => {
    const { visit } = await cachingSite(withPipeline('type="caching"'));
    expect([await visit("/plain/a"), await visit("/plain/a")]).toEqual([
      ["red", MISS],
      ["red", HIT],
    ]);
  });

  it("noncaching runs every stage every time", async () => {
    const { visit, runs, site } = await cachingSite(withPipeline('type="noncaching"'));
    for (const url of ["/page/a", "/page/a", "/report", "/report"]) expect((await visit(url))[1]).toBe(BYPASS);
    expect(["xslt", "before"].map(runs)).toEqual([2, 2]);
    expect(site.statistics().cache).toMatchObject({ bypassed: 4, entries: 0 });
  });

  it("noncaching holds although a caching pipeline has the same stages, or includes it", async () => {
    const steps = generate("a.xml") + transform() + AS_TEXT;
    const second = `</map:pipeline><map:pipeline type="noncaching">${match("fresh", steps)}`;
    const { get, runs } = await cachingSite({ ...REPORT, "sitemap.xmap": sitemap(ROUTES + second) });
    for (const url of ["/page/a", "/fresh", "/via/fresh", "/via/fresh"]) await get(url);
    expect(runs("xslt")).toBe(4);
  });

  it("expires keeps even a page with a query until its time is over", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { visit, get } = await cachingSite(withPipeline('type="expires"', parameter("cache-expires", "600")));
    const [first] = await visit("/report");
    const included = (await get("/via/report")).text;
    vi.advanceTimersByTime(599_000);
    expect(await visit("/report")).toEqual([first, HIT]);
    vi.advanceTimersByTime(2_000);
    expect((await get("/report")).text).not.toBe(first);
    expect((await get("/via/report")).text).not.toBe(included);
  });

  it("expires keeps nothing for a time of 0", async () => {
    const { get } = await cachingSite(withPipeline('type="expires"', parameter("cache-expires", "0")));
    expect((await get("/report")).text).not.toBe((await get("/report")).text);
  });

  it("expires gives each user their own page", async () => {
    const { get } = await cachingSite({ ...withPipeline('type="expires"'), "a.xml": "<p><user/></p>" });
    for (const user of ["ann", "bob", "ann"]) {
      expect((await get("/cookie/a", { headers: { cookie: `user=${user}` } })).text).toBe(user);
    }
  });
});

describe("the expires parameter", () => {
  it("tells browsers how long to keep a page, counted from each response", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { get } = await cachingSite(withPipeline("", parameter("expires", "access plus 1 hours 30 minutes")));
    for (const status of [MISS, HIT]) {
      expect((await get("/plain/a")).headers).toMatchObject({
        "cache-status": status,
        "cache-control": expect.stringContaining("max-age=5400"),
        expires: new Date(Date.now() + 5_400_000).toUTCString(),
      });
      vi.advanceTimersByTime(60_000);
    }
  });

  it("is not put on an error", async () => {
    const { get } = await cachingSite(withPipeline("", parameter("expires", "access plus 1 hours")));
    expect((await get("/plain/absent")).headers).not.toHaveProperty("expires");
  });

  it("is named in the log when it cannot be read, and the page is served", async () => {
    const { get, log } = await cachingSite(withPipeline("", parameter("expires", "next tuesday")));
    const { text, headers } = await get("/plain/a");
    expect([text, headers.expires]).toEqual(["red", undefined]);
    expect(log.join("\n")).toContain("next tuesday");
  });
});

describe("cocoon.xconf", () => {
  it.each([
    ["Caching", "Caching"],
    ["Caching", "NonCaching"],
    ["NonCaching", "Caching"],
    ["NonCaching", "NonCaching"],
  ])("switches the caches apart: %sEventPipeline with %sStreamPipeline", async (events, streams) => {
    const { visit, runs } = await cachingSite({
      ...REPORT,
      "cocoon.xconf": xconf(`
        <event-pipeline class="org.apache.cocoon.components.pipeline.${events}EventPipeline"/>
        <stream-pipeline class="org.apache.cocoon.components.pipeline.${streams}StreamPipeline"/>`),
    });
    const [keepsStages, keepsResponses] = [events === "Caching", streams === "Caching"];
    for (const url of ["/report", "/report", "/page/a"]) await visit(url);
    const [text, status] = await visit("/page/a");
    expect([text, status === HIT]).toEqual(["red", keepsResponses]);
    expect(runs("before")).toBe(keepsStages ? 1 : 2);
    expect(runs("xslt")).toBe(keepsStages || keepsResponses ? 1 : 2);
  });
});
