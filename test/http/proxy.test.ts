import { describe, expect, it, onTestFinished, vi } from "vitest";
import { imago, serving } from "../support/cli.js";
import { shared } from "../support/lifetime.js";
import { sitemap, temporaryFolder } from "../support/site.js";

const TOKEN = "a-token-for-tests";
const FORM = { "content-type": "application/x-www-form-urlencoded" };
const ORIGIN = "{request:scheme}://{request:serverName}:{request:serverPort}";

const FILES = {
  "a.txt": "for a",
  "b.txt": "for others",
  "origin.jx": `<p>\${cocoon.request.scheme} \${cocoon.request.serverName} \${cocoon.request.serverPort}</p>`,
  "sitemap.xmap": sitemap(
    `<map:match pattern="who"><map:redirect-to uri="/?${ORIGIN},{request:remoteAddr}"/></map:match>
    <map:match pattern="request"><map:generate type="request"/><map:serialize type="xml"/></map:match>
    <map:match pattern="origin"><map:generate src="cocoon:/inner"/><map:serialize type="text"/></map:match>
    <map:match pattern="inner"><map:generate type="own"/><map:serialize type="xml"/></map:match>
    <map:match pattern="template"><map:generate type="jx" src="origin.jx"/><map:serialize type="text"/></map:match>
    <map:match pattern="scheme"><map:read src="{request:scheme}.txt"/></map:match>
    <map:select type="site">
      <map:when test="a"><map:read src="a.txt"/></map:when>
      <map:otherwise><map:read src="b.txt"/></map:otherwise>
    </map:select>`,
    `<map:selectors>
      <map:selector name="site" src="org.apache.cocoon.selection.HostSelector"><host name="a" value="a.example"/></map:selector>
    </map:selectors>
    <map:generators><map:generator name="own" src="./host.js"/></map:generators>`,
  ),
  "http.txt": "plain",
  "https.txt": "secure",
  "host.js": `export default {
    cacheable: true,
    generate: (_step, { request }) => (out) => out.element("p", {}, request.header("host")),
  };`,
};

function forwarded(host = "a.example", proto = "https", client = "203.0.113.7") {
  return { host: "inner:81", "x-forwarded-host": host, "x-forwarded-proto": proto, "x-forwarded-for": client };
}

async function server(...args: string[]) {
  vi.stubEnv("IMAGO_TOKEN", TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { get, log } = await serving(temporaryFolder(FILES), ...args);
  const post = (path: string, headers: object, body: string) =>
    get(path, { method: "POST", headers: { ...FORM, ...headers } }, body);
  return {
    log,
    post,
    get: (path: string, headers: object = forwarded()) => get(path, { headers }),
    who: async (headers: object) => (await get("/who", { headers })).headers.location.slice("/?".length),
    signIn: (origin: string, headers = forwarded()) =>
      post("/_imago/sign-in", { ...headers, origin }, `token=${TOKEN}`),
  };
}

describe("forwarded headers", () => {
  const trusting = shared(() => server("--trust-proxy"));

  it.each([[[]], [["--trust-proxy", "10.0.0.0/8, fd00::/8"]]])("have no effect with the flags %j", async (flags) => {
    const { get, who, signIn } = await server(...flags);
    expect(await who(forwarded())).toBe("http://inner:81,127.0.0.1");
    expect((await get("/")).text).toBe("for others");
    expect((await get("/template")).text).toBe("http inner 81");
    expect((await signIn("https://a.example")).status).toBe(403);
    expect((await signIn("http://inner:81")).headers["set-cookie"][0]).not.toContain("Secure");
  });

  it("give the site its client's address, scheme, host and port when the proxy is trusted", async () => {
    const { get, who } = await trusting();
    expect(await who(forwarded())).toBe("https://a.example:443,203.0.113.7");
    expect(await who(forwarded("[2001:db8::1]:8443", "HTTPS"))).toBe("https://[2001:db8::1]:8443,203.0.113.7");
    expect(await who(forwarded("a.example", "gopher"))).toBe("http://a.example:80,203.0.113.7");
    expect(await who({ host: "inner:81" })).toBe("http://inner:81,127.0.0.1");
    expect((await get("/")).text).toBe("for a");
    expect((await get("/request")).text).toContain('<h:header name="host">a.example</h:header>');
    // What a client has put before the proxy's own values does not count.
    const added = forwarded("b.example, a.example", "https, http", "127.0.0.1, 203.0.113.7");
    expect(await who(added)).toBe("http://a.example:80,203.0.113.7");
  });

  it("are followed through a chain of proxies, as far as those are trusted", async () => {
    const { who } = await server("--trust-proxy", "127.0.0.1", "--trust-proxy", "10.0.0.0/8");
    const chain = forwarded("a.example", "https", "198.51.100.1, 203.0.113.7, 10.1.2.3");
    expect(await who(chain)).toBe("https://a.example:443,203.0.113.7");
  });

  it("never get one host or scheme the cached page of another", async () => {
    const { get } = await server("--trust-proxy");
    const visits = [
      ["/origin", "a.example", "https", "a.example"],
      ["/origin", "b.example", "https", "b.example"],
      ["/scheme", "a.example", "https", "secure"],
      ["/scheme", "a.example", "http", "plain"],
      ["/template", "a.example", "https", "https a.example 443"],
      ["/template", "a.example", "http", "http a.example 80"],
      ["/template", "b.example", "http", "http b.example 80"],
    ];
    for (const cache of ["imago; fwd=miss", "imago; hit"]) {
      for (const [path, host, scheme, text] of visits) {
        expect(await get(path, forwarded(host, scheme))).toMatchObject({ text, headers: { "cache-status": cache } });
      }
    }
  });

  it("decide the sign-in's origin and cookie, and what an explanation sees, but admit nobody", async () => {
    const { get, post, signIn } = await trusting();
    expect((await signIn("https://a.example")).headers["set-cookie"][0]).toContain("Secure");
    expect((await signIn("https://a.example", forwarded("a.example:443"))).status).toBe(303);
    expect((await signIn("http://inner:81")).status).toBe(403);
    const explained = await post("/_imago/explain", { ...forwarded(), authorization: `Bearer ${TOKEN}` }, "url=/who");
    expect(explained.text).toContain("https://a.example:443,203.0.113.7");
    for (const path of ["/_imago/status", "/_imago/metrics", "/_imago/api/records"]) {
      expect((await get(path, forwarded("localhost", "http", "127.0.0.1"))).status).toBe(401);
    }
  });
});

describe("--trust-proxy", () => {
  it.each(["my-site", "localhost", "0.0.0.0/0", "10.0.0.0/33", "loopback,", ""])("refuses %j", (value) => {
    const { status, stderr } = imago("serve", "--trust-proxy", value);
    expect(status).toBe(1);
    expect(stderr).toContain("is no IP address");
  });

  it("warns that --dev shows the source through the proxy", async () => {
    const { log } = await server("--dev", "--trust-proxy");
    expect(log.join("\n")).toContain("to all who can reach the proxy");
  });
});
