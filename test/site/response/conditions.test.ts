import { utimesSync } from "node:fs";
import { join } from "node:path";
import { createSite } from "imago";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { sitemap } from "../../support/site.js";
import { cachingSite, match, parameter, ROUTES } from "../../pipeline/cache/fixture.js";

const LONG_AGO = "Mon, 01 Jan 2001 00:00:00 GMT";
const withHeader = (pattern: string, name: string) =>
  match(pattern, `<map:act type="set-header">${parameter(name, "{request-param:v}")}</map:act><map:read src="a.txt"/>`);
const FILES = {
  "sitemap.xmap": sitemap(ROUTES + withHeader("tagged", "ETag") + withHeader("dated", "Last-Modified")),
  "a.txt": "tea ".repeat(500),
  "b.txt": "coffee",
  "user.xml": "<p><user/></p>",
};

function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
}

it("evaluates conditions in the order of RFC 9110", async () => {
  const { get } = await cachingSite(FILES);
  const { etag, "last-modified": date } = (await get("/file/a.txt")).headers;
  const range = "bytes=0-2";
  const weak = '/tagged?v=W/"1"';
  for (const [url, headers, status] of [
    ["/file/a.txt", { "if-match": `"other", ${etag}`, range }, 206],
    ["/file/a.txt", { "if-match": "*" }, 200],
    ["/file/a.txt", { "if-match": '"other"', range }, 412],
    ["/file/a.txt", { "if-match": `W/${etag}` }, 412],
    ["/file/a.txt", { "if-match": '"other"', "if-none-match": etag }, 412],
    ["/file/a.txt", { "if-match": etag, "if-unmodified-since": LONG_AGO }, 200],
    ["/file/a.txt", { "if-unmodified-since": date }, 200],
    ["/file/a.txt", { "if-unmodified-since": LONG_AGO }, 412],
    ["/file/a.txt", { "if-unmodified-since": "Monday, 01-Jan-01 00:00:00 GMT" }, 412],
    ["/file/a.txt", { "if-unmodified-since": "Mon Jan  1 00:00:00 2001" }, 412],
    ["/file/a.txt", { "if-unmodified-since": "1" }, 200],
    ["/file/a.txt", { "if-modified-since": "9999" }, 200],
    ["/file/a.txt", { "if-range": date, range }, 206],
    ["/file/absent.txt", { "if-match": '"other"' }, 404],
    [weak, { "if-none-match": 'W/"1"' }, 304],
    [weak, { "if-none-match": '"1"' }, 304],
    [weak, { "if-match": 'W/"1"' }, 412],
    [weak, { "if-range": 'W/"1"', range }, 200],
    ['/tagged?v="a,b"', { "if-none-match": '"c", "a,b"' }, 304],
    [`/dated?v=${LONG_AGO}`, { "if-modified-since": LONG_AGO }, 304],
  ] as const) {
    expect([url, headers, (await get(url, { headers })).status]).toEqual([url, headers, status]);
  }
  expect((await get('/tagged?v="1"', { headers: { "accept-encoding": "gzip" } })).headers.etag).toBe('W/"1"');
});

describe("Last-Modified", () => {
  it("is never ahead of the clock, and vouches for none but the content that had it", async () => {
    const { get, write, folder } = await cachingSite(FILES);
    utimesSync(join(folder, "b.txt"), 4e9, 4e9);
    stopClock();
    const now = new Date().toUTCString();
    for (const text of ["one", "two", "three"]) {
      expect((await get("/file/b.txt")).headers["last-modified"]).toBe(now);
      write({ "b.txt": text });
    }
    expect((await get("/dated?v=Fri, 01 Jan 2100 00:00:00 GMT")).headers["last-modified"]).toBe(now);
    await get("/file/b.txt");
    vi.advanceTimersByTime(5000);
    const { status, headers } = await get("/file/b.txt", { headers: { "if-modified-since": now } });
    expect(status).toBe(200);
    expect((await get("/file/b.txt", { headers: { "if-modified-since": headers["last-modified"] } })).status).toBe(304);
  });

  it("gets no 304 for another variant, after a rollback, or after a sitemap edit and a restart", async () => {
    const { get, write, folder } = await cachingSite(FILES);
    stopClock();
    const since = async (url: string, headers = {}) => {
      const date = (await get(url, { headers })).headers["last-modified"];
      vi.advanceTimersByTime(2000);
      return { "if-modified-since": date };
    };
    await since("/cookie/user", { cookie: "user=bob" });
    const asAnn = await since("/cookie/user", { cookie: "user=ann" });
    expect((await get("/cookie/user", { headers: { ...asAnn, cookie: "user=bob" } })).text).toBe("bob");

    const beforeRollback = await since("/file/b.txt");
    write({ "b.txt": "water" });
    utimesSync(join(folder, "b.txt"), 1e9, 1e9);
    expect((await get("/file/b.txt", { headers: beforeRollback })).text).toBe("water");

    const headers = await since("/file/a.txt");
    write({ "sitemap.xmap": sitemap(match("**", '<map:read src="b.txt"/>')) });
    const restarted = await createSite({ folder, logLevel: "error" });
    onTestFinished(() => restarted.close());
    await restarted.request({ url: "/file/a.txt" });
    expect((await restarted.request({ url: "/file/a.txt", headers })).status).toBe(200);
  });
});
