import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { imago } from "../support/cli.js";
import { sitemap, testSite } from "../support/site.js";

/** A site, and a server on which its documents have their DTDs. */
async function siteWithDtds(isAllowed: boolean) {
  const served: Record<string, string> = {
    "/dtd/a.dtd": '<!ENTITY % more SYSTEM "more.ent">%more;<!ATTLIST a kind CDATA "leaf">',
    "/dtd/more.ent": '<!ENTITY tea "Assam"><!ENTITY far SYSTEM "far.xml"><!ENTITY near SYSTEM "context://plain.xml">',
    "/dtd/far.xml": "Ceylon",
    "/feed.xml": '<!DOCTYPE a SYSTEM "dtd/a.dtd"><a>&tea;</a>',
  };
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    response.writeHead(url in served ? 200 : 404, { etag: `"${served[url]?.length}"` }).end(served[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const document = (text: string, dtd = "a.dtd") => `<!DOCTYPE a SYSTEM "http://${host}/dtd/${dtd}"><a>${text}</a>`;
  const files = {
    "sitemap.xmap": `<!DOCTYPE sitemap SYSTEM "http://${host}/sitemap.dtd">${sitemap(`
      <map:match pattern="posted"><map:generate type="stream"/><map:serialize type="xml"/></map:match>
      <map:match pattern="feed"><map:generate src="http://${host}/feed.xml"/><map:serialize type="xml"/></map:match>
      <map:match pattern="moved"><map:redirect-to uri="http://${host}/dtd/page.xml"/></map:match>
      <map:match pattern="followed"><map:generate src="cocoon:/moved"/><map:serialize type="xml"/></map:match>
      <map:match pattern="*"><map:generate src="{1}.xml"/><map:serialize type="xml"/></map:match>`)}`,
    "page.xml": document("&tea; &far;"),
    "plain.xml": document("plain"),
    "other.xml": document("other"),
    "near.xml": document("&near;"),
    "gone.xml": document("", "gone.dtd"),
    "known.xml": `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://${host}/x.dtd"><html>&eacute;</html>`,
  };
  return { ...(await testSite(files, { allowHosts: isAllowed ? [host] : [] })), served, asked, host, document };
}

it("reads a DTD and its entities from an allowed host, and notices when they change", async () => {
  const { get, served } = await siteWithDtds(true);
  expect((await get("/page")).text).toContain('<a kind="leaf">Assam Ceylon</a>');
  expect((await get("/page")).headers["cache-status"]).toContain("hit");
  expect((await get("/feed")).text).toContain('<a kind="leaf">Assam</a>');
  served["/dtd/more.ent"] = served["/dtd/more.ent"].replace("Assam", "Darjeeling");
  expect((await get("/page")).text).toContain("Darjeeling");
  served["/dtd/page.xml"] = "<a>moved</a>";
  expect((await get("/followed")).text).toContain("<a>moved</a>");
});

it("fails for a DTD that has gone unless it is built in, and gives a remote DTD no files", async () => {
  const { get, log } = await siteWithDtds(true);
  expect((await get("/gone")).status).toBe(500);
  expect(log.at(-1)).toMatch(/gone\.dtd.*status 404/);
  expect((await get("/known")).text).toContain("é");
  expect((await get("/near")).status).toBe(500);
  expect(log.at(-1)).toContain("may not use other files");
});

it("asks for no DTD of a posted document or a sitemap", async () => {
  const { get, asked, document } = await siteWithDtds(true);
  const request = { method: "POST", headers: { "content-type": "text/xml" }, body: document("posted") };
  expect((await get("/posted", request)).text).toContain("<a>posted</a>");
  expect(asked).toEqual([]);
});

it("logs once that a DTD at another host is not read, and names the flag", async () => {
  const { get, log, asked, host } = await siteWithDtds(false);
  for (const path of ["/plain", "/other", "/plain", "/known"]) expect((await get(path)).status).toBe(200);
  expect(log.filter((line) => /\/(a|x)\.dtd/.test(line))).toEqual([
    expect.stringMatching(`plain.xml IMAGO_UNREAD_DTD .*--allow-host ${host}`),
  ]);
  expect(asked).toEqual([]);
});

it("has a check name the DTDs that will not be read, and ask for none", async () => {
  const { folder, asked, host } = await siteWithDtds(false);
  const unread = (...flags: string[]) =>
    JSON.parse(imago("check", folder, "--json", ...flags).stdout).findings.filter(
      ({ code }) => code === "IMAGO_UNREAD_DTD",
    );
  expect(unread()).toContainEqual(
    expect.objectContaining({ severity: "warning", file: "gone.xml", message: expect.stringContaining(host) }),
  );
  expect(unread("--allow-host", host)).toEqual([]);
  expect(asked).toEqual([]);
});
