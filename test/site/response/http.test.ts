import { renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { serving } from "../../support/cli.js";
import { sitemap, temporaryFolder } from "../../support/site.js";
import { cachingSite, generate, HIT, match, ROUTES, siteFiles } from "../../pipeline/cache/fixture.js";

const TEXT = "0123456789".repeat(1000);
const LARGE = TEXT.repeat(200);
const FILES = {
  "sitemap.xmap": sitemap(
    ROUTES +
      match("away", '<map:redirect-to uri="plain/a"/>') +
      match("gone", `${generate("a.xml")}<map:serialize type="text" status-code="410"/>`),
  ),
  "a.xml": `<p>${TEXT}</p>`,
  "a.txt": TEXT,
  "a.png": TEXT,
  "large.bin": LARGE,
  "user.xml": "<p><user/></p>",
  "broken.xml": "<p>",
};
const varyOf = ({ headers }) => (headers.vary ?? "").toLowerCase().split(/,\s*/);

describe.each([
  ["a page", "/plain/a", TEXT, { "a.xml": "<p>new text</p>" }],
  ["a file", "/file/a.txt", TEXT, { "a.txt": "new text" }],
  ["a file that is sent from the disk", "/file/large.bin", LARGE, { "large.bin": `new text${LARGE}` }],
])("%s", (_what, url, content, edit) => {
  async function visited() {
    const site = await cachingSite(FILES);
    const { headers: first } = await site.get(url);
    return { ...site, first, ask: (headers: object, method = "GET") => site.get(url, { headers, method }) };
  }

  it("is a 304 for its ETag, until it is edited", async () => {
    const { ask, first, write } = await visited();
    expect(first.etag).toMatch(/^"[^"]+"$/);
    for (const tags of [first.etag, `W/${first.etag}`, `"other", ${first.etag}`, "*"]) {
      expect(await ask({ "if-none-match": tags })).toMatchObject({
        status: 304,
        text: "",
        headers: { etag: first.etag },
      });
    }
    write(edit);
    const { status, headers } = await ask({ "if-none-match": first.etag });
    expect(status).toBe(200);
    expect(headers.etag).not.toBe(first.etag);
  });

  it("is a 304 for its date, but not after an edit in the same second", async () => {
    const { ask, first, write } = await visited();
    const since = { "if-modified-since": first["last-modified"] };
    expect((await ask(since)).status).toBe(304);
    expect((await ask({ "if-modified-since": "Sat, 01 Jan 2000 00:00:00 GMT" })).status).toBe(200);
    expect((await ask({ "if-modified-since": "yesterday" })).status).toBe(200);
    expect((await ask({ ...since, "if-none-match": '"other"' })).status).toBe(200);
    write(edit);
    expect([(await ask(since)).status, (await ask(since)).status]).toEqual([200, 200]);
  });

  it("answers HEAD with the headers of GET and no body", async () => {
    const { ask, first } = await visited();
    const headers = { etag: first.etag, "content-type": first["content-type"], "content-length": `${content.length}` };
    expect(await ask({}, "HEAD")).toMatchObject({ status: 200, text: "", headers });
  });

  it("serves a range", async () => {
    const { ask, first } = await visited();
    const size = content.length;
    expect(first["accept-ranges"]).toBe("bytes");
    for (const [range, from, to] of [
      ["2-5", 2, 5],
      ["-3", size - 3, size - 1],
      [`${size - 2}-`, size - 2, size - 1],
      [`${size - 2}-${size + 9}`, size - 2, size - 1],
    ]) {
      expect(await ask({ range: `bytes=${range}` })).toMatchObject({
        status: 206,
        text: content.slice(from, to + 1),
        headers: { "content-range": `bytes ${from}-${to}/${size}`, "content-length": `${to - from + 1}` },
      });
    }
    expect(await ask({ range: `bytes=${size}-` })).toMatchObject({
      status: 416,
      headers: { "content-range": `bytes */${size}`, "cache-status": expect.stringMatching(/^imago; /) },
    });
    for (const range of ["nonsense", "pages=1-2"]) expect((await ask({ range })).status).toBe(200);
  });

  it("serves a range under If-Range only while it is unchanged", async () => {
    const { ask, first, write } = await visited();
    const statusFor = async (validator: string) => (await ask({ range: "bytes=0-2", "if-range": validator })).status;
    expect(await statusFor(first.etag)).toBe(206);
    expect(await statusFor(`W/${first.etag}`)).toBe(200);
    write(edit);
    expect([await statusFor(first.etag), await statusFor(first["last-modified"])]).toEqual([200, 200]);
  });
});

describe("conditions and ranges", () => {
  it("do not apply to a page with another status than 200", async () => {
    const { get } = await cachingSite(FILES);
    for (const headers of [{}, { "if-none-match": "*" }, { range: "bytes=0-2" }]) {
      expect(await get("/gone", { headers })).toMatchObject({ status: 410, text: TEXT });
    }
  });

  it("never confirm one user's page to another", async () => {
    const { get } = await cachingSite(FILES);
    const { headers } = await get("/cookie/user", { headers: { cookie: "user=ann" } });
    const asBob = { cookie: "user=bob", "if-none-match": headers.etag };
    expect(await get("/cookie/user", { headers: asBob })).toMatchObject({ status: 200, text: "bob" });
  });

  it("leave the whole page in the cache after a first request by HEAD or for a range", async () => {
    const { get, visit } = await cachingSite(FILES);
    await get("/plain/a", { method: "HEAD" });
    await get("/file/a.txt", { headers: { range: "bytes=0-2" } });
    for (const url of ["/plain/a", "/file/a.txt"]) expect(await visit(url)).toEqual([TEXT, HIT]);
  });
});

describe("Vary", () => {
  it.each(["/cookie/user", "/via/cookie/user"])("names Cookie on a miss, a hit and a 304 of %s", async (url) => {
    const { get } = await cachingSite(FILES);
    const miss = await get(url);
    const later = [await get(url), await get(url, { headers: { "if-none-match": miss.headers.etag } })];
    for (const response of [miss, ...later]) expect(varyOf(response)).toContain("cookie");
  });

  it("names no header that the page did not read", async () => {
    const { get } = await cachingSite(FILES);
    expect(varyOf(await get("/asked/a?user=ann", { headers: { cookie: "user=bob" } }))).toEqual(["accept-encoding"]);
  });
});

describe("compression", () => {
  const accepting = (codings: string, more = {}) => ({ headers: { "accept-encoding": codings, ...more } });

  it.each([
    ["gzip", gunzipSync],
    ["br", brotliDecompressSync],
  ])("makes %s once for an entry, under an ETag of its own", async (coding, decompress) => {
    const { get, site, write } = await cachingSite(FILES);
    const plain = await get("/plain/a");
    const { bytes, headers } = await get("/plain/a", accepting(coding));
    expect(headers).toMatchObject({ "content-encoding": coding, "content-length": `${bytes.length}` });
    expect(decompress(bytes).toString()).toBe(TEXT);
    expect(headers.etag).not.toBe(plain.headers.etag);
    expect((await get("/plain/a", accepting(coding, { "if-none-match": headers.etag }))).status).toBe(304);

    const body = async () => (await site.request({ url: "/plain/a", ...accepting(coding) })).body;
    const [one, other] = [await body(), await body()];
    expect([one.buffer === other.buffer, one.byteOffset]).toEqual([true, other.byteOffset]);

    write({ "a.xml": `<p>new${TEXT}</p>` });
    expect(decompress(await body()).toString()).toBe(`new${TEXT}`);
  });

  it("follows the client's preferences", async () => {
    const { get } = await cachingSite(FILES);
    for (const [codings, chosen] of [
      ["gzip, deflate, br", "br"],
      ["gzip, br;q=0.5", "gzip"],
      ["gzip;q=0, br;q=0", undefined],
      ["zstd", undefined],
      ["", undefined],
    ]) {
      const response = await get("/plain/a", accepting(codings));
      expect([codings, response.headers["content-encoding"]]).toEqual([codings, chosen]);
      expect(varyOf(response)).toContain("accept-encoding");
    }
  });

  it("leaves images alone", async () => {
    const { get } = await cachingSite(FILES);
    expect((await get("/file/a.png", accepting("gzip, br"))).text).toBe(TEXT);
  });

  it("keeps a range true to its headers", async () => {
    const { get } = await cachingSite(FILES);
    const part = await get("/plain/a", accepting("gzip", { range: "bytes=2-5" }));
    const whole = await get("/plain/a", accepting(part.headers["content-encoding"] ?? "identity"));
    expect([part.status, part.headers.etag, part.bytes]).toEqual([206, whole.headers.etag, whole.bytes.subarray(2, 6)]);
  });
});

describe("Cache-Status", () => {
  it("is on every response of the server", async () => {
    const { get } = await serving(temporaryFolder(siteFiles(FILES)), "--base-path", "/b");
    for (const [path, status, options] of [
      ["/b/plain/a", 200],
      ["/b/plain/a", 200, { method: "HEAD" }],
      ["/b/plain/a", 200, { method: "POST" }],
      ["/b/plain/a", 304, { headers: { "if-none-match": "*" } }],
      ["/b/plain/a", 206, { headers: { range: "bytes=0-1" } }],
      ["/b/file/large.bin", 200],
      ["/b", 302],
      ["/b/away", 302],
      ["/b/caf%E9", 400],
      ["/b/nothing", 404],
      ["/b/plain/absent", 404],
      ["/b/plain/broken", 500],
    ]) {
      const response = await get(path, options);
      expect([path, response.status, response.headers["cache-status"]]).toEqual([
        path,
        status,
        expect.stringMatching(/^imago; (hit|fwd=(miss|stale|bypass)(; detail=prefix)?)$/),
      ]);
    }
  });
});

describe("a file that changes while it is on its way from the disk", () => {
  /** Makes the change after the pipeline has run, and before the response is made. */
  async function changedMeanwhile(change: (path: string) => void, headers = (_etag: string) => ({})) {
    const { site, get, folder } = await cachingSite({ ...FILES, "large.bin.new": `new text${LARGE}` });
    const url = "/file/large.bin";
    const { etag } = (await get(url)).headers;
    const amend = async (page: object) => {
      change(join(folder, "large.bin"));
      return page;
    };
    return { etag, response: (await site.watch({ url, headers: headers(etag) }, { amend })).response };
  }

  it("is sent whole, and is not taken for the rest of the file that it replaces", async () => {
    const { etag, response } = await changedMeanwhile(
      (path) => renameSync(`${path}.new`, path),
      (old) => ({ range: "bytes=10-", "if-range": old }),
    );
    const text = String(await response.bytes());
    expect([response.status, text === `new text${LARGE}`]).toEqual([200, true]);
    expect(response.headers["content-length"]).toBe(String(text.length));
    expect(response.headers.etag).not.toBe(etag);
  });

  it("is a 404 if it has gone", async () => {
    expect((await changedMeanwhile(rmSync)).response.status).toBe(404);
  });

  it("breaks off if it shrinks, so that no client waits for the rest", async () => {
    const { site, folder } = await cachingSite(FILES);
    const response = await site.request({ url: "/file/large.bin" });
    truncateSync(join(folder, "large.bin"), LARGE.length / 2);
    await expect(response.bytes()).rejects.toThrow("shrank");
  });
});
