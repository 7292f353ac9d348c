import { fastify } from "fastify";
import { fastifyImago } from "imago";
import { describe, expect, it, onTestFinished } from "vitest";
import { sitemap, temporaryFolder } from "../support/site.js";

describe("the Fastify plug-in", () => {
  it.each(["/docs", "/docs/", ""])(
    "serves under the prefix '%s', beside the app's routes and parsers",
    async (prefix) => {
      const folder = temporaryFolder({
        "sitemap.xmap": sitemap(`
        <map:match pattern=""><map:redirect-to uri="echo"/></map:match>
        <map:match pattern="echo"><map:generate type="stream"/><map:serialize type="xml"/></map:match>`),
      });
      const base = prefix && "/docs";
      const app = fastify();
      onTestFinished(() => app.close());
      app.addHook("onRequest", async (_request, reply) => void reply.header("x-app", "yes"));
      await app.register(fastifyImago, { prefix, folder, logLevel: "silent" });
      app.post(`${base}/api`, async (request) => ({ got: request.body }));
      const origin = await app.listen({ host: "127.0.0.1", port: 0 });
      const post = (path, type, body) =>
        fetch(origin + base + path, { method: "POST", headers: { "content-type": type }, body });
      const target = async (path) => (await fetch(origin + path, { redirect: "manual" })).headers.get("location");

      expect(await (await post("/api", "application/json", "[1]")).json()).toEqual({ got: [1] });
      const echoed = await post("/echo", "text/xml", "<a>é</a>");
      expect(await echoed.text()).toContain("<a>é</a>");
      expect(echoed.headers.get("x-app")).toBe("yes");
      expect(await target(`${base}/`)).toBe(`${base}/echo`);
      if (prefix === "/docs") expect(await target(base)).toBe("/docs/");
    },
  );

  it.each([
    [false, "http://localhost:80/127.0.0.1"],
    ["10.0.0.0/8", "http://localhost:80/127.0.0.1"],
    ["loopback", "https://a.example:443/203.0.113.7"],
  ])("follows the app's trustProxy of %s", async (trustProxy, seen) => {
    const uri = "{request:scheme}://{request:serverName}:{request:serverPort}/{request:remoteAddr}";
    const folder = temporaryFolder({
      "sitemap.xmap": sitemap(`<map:match pattern=""><map:redirect-to uri="/?${uri}"/></map:match>`),
    });
    const app = fastify({ trustProxy }).register(fastifyImago, { folder, logLevel: "silent" });
    onTestFinished(() => app.close());
    const headers = { "x-forwarded-for": "203.0.113.7", "x-forwarded-proto": "https", "x-forwarded-host": "a.example" };
    expect((await app.inject({ url: "/", headers })).headers.location).toBe(`/?${seen}`);
  });
});
