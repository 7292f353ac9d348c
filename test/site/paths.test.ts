import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../support/site.js";

const page = (pattern: string, src: string) =>
  `<map:match pattern="${pattern}"><map:generate src="${src}"/><map:serialize type="text"/></map:match>`;

describe("path parameters", () => {
  it("are taken off before the sitemap, the cache and web.xml see the path", async () => {
    const { get } = await testSite({
      "sitemap.xmap": sitemap(
        `<map:match pattern="uri"><map:redirect-to uri="/?{request:requestURI},{request:servletPath},{request:queryString}"/></map:match>
        ${page("docs/*.html", "{1}.xml")}`,
      ),
      "WEB-INF/web.xml": `<web-app><security-constraint><auth-constraint/><web-resource-collection>
        <url-pattern>/docs/b.html</url-pattern></web-resource-collection></security-constraint></web-app>`,
      "a.xml": "<a>plain</a>",
      "a;1.xml": "<a>versioned</a>",
    });
    await get("/docs/a.html");
    for (const path of ["/docs/a.html;jsessionid=0A1B.node1", "/docs;v=2/a.html;JSESSIONID=1;x"]) {
      const { text, headers } = await get(path);
      expect([text, headers["cache-status"]], path).toEqual(["plain", expect.stringContaining("hit")]);
    }
    expect((await get("/docs/a%3B1.html")).text).toBe("versioned");
    expect((await get("/uri;jsessionid=1;v=2?a;jsessionid=3")).headers.location).toBe("/?/uri;v=2,/uri,a;jsessionid=3");
    expect((await get("/docs;x/b.html;jsessionid=1")).status).toBe(403);
    expect((await get("/docs/..;/docs/a.html")).status).toBe(404);
  });

  it("are a part of the name in a plain folder, except for a session's ID", async () => {
    const { get } = await testSite({ "a;1.txt": "versioned" });
    expect((await get("/a;1.txt;jsessionid=1")).text).toBe("versioned");
  });
});

describe("a colon in a request", () => {
  const colonSite = () =>
    testSite({
      "sitemap.xmap": `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0"><map:pipelines>
        <map:pipeline internal-only="true">${page("draft.xml", "hidden/draft.xml")}${page("load/**", "{1}")}</map:pipeline>
        <map:pipeline>
          ${page("page/**", "{1}.xml")}${page("passed/**", "cocoon:/load/{1}.xml")}
          ${page("asked", "{request-param:name}.xml")}${page("own", "cocoon:/load/cocoon://draft.xml")}
          <map:match pattern="read/**"><map:read src="{1}.xml"/></map:match>
          <map:match pattern="part/**">
            <map:aggregate element="a"><map:part src="{1}.xml"/></map:aggregate><map:serialize type="text"/>
          </map:match>
          <map:match pattern="mount/**"><map:mount src="{1}/" uri-prefix="mount"/></map:match>
          <map:match pattern="forward/**"><map:redirect-to uri="{1}.xml"/></map:match>
          <map:match pattern="tested/**"><map:select type="resource-exists">
            <map:when test="{1}.xml">${page("**", "{../1}.xml")}</map:when>
          </map:select></map:match>
        </map:pipeline></map:pipelines></map:sitemap>`,
      "hidden/draft.xml": "<a>draft</a>",
      "Category:Ferns.xml": "<a>ferns</a>",
    });
  const WAYS = ["page/", "passed/", "asked?name=", "read/", "part/", "tested/"];

  it("is a part of a file's name, and never ends a scheme", async () => {
    const { get } = await colonSite();
    const names = ["Category:Moss", "c:a", "cocoon://draft", "%20cocoon://draft", "context://hidden/draft", "jar:a"];
    for (const way of WAYS) expect((await get(`/${way}Category:Ferns`)).text, way).toContain("ferns");
    for (const way of [...WAYS, "mount/"]) {
      for (const name of [...names, "http://unlisted.invalid/a"]) {
        expect((await get(`/${way}${name}`)).status, way + name).toBe(404);
      }
    }
    expect((await get("/forward/cocoon://draft")).status).toBe(302);
  });

  it("leaves the site free to hand a URI to its own pipelines", async () => {
    const { get } = await colonSite();
    for (const path of ["/own?q=cocoon:moth", "/own"]) expect((await get(path)).text, path).toBe("draft");
  });
});
