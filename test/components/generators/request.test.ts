import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { testSite } from "../../support/site.js";
import { generatingSite, post } from "./generating-site.js";

describe("a posted document", () => {
  it.each(["stream", "request"])("loads no entity or DTD in the %s generator", async (type) => {
    const files = { "a.txt": "classified", "a.dtd": '<!ENTITY e "classified">' };
    const site = await generatingSite(type, "", files, { "form-name": "xml:doc" });
    const folder = pathToFileURL(site.folder).href;
    for (const doctype of [`[<!ENTITY e SYSTEM "${folder}/a.txt">]`, `SYSTEM "${folder}/a.dtd"`]) {
      const form = new URLSearchParams({ "xml:doc": `<!DOCTYPE a ${doctype}><a>&e;</a>` }).toString();
      const { text } = await site.get("/page", post("application/x-www-form-urlencoded", form));
      expect(text).not.toContain("classified");
    }
  });

  it("is decoded by the charset of its header", async () => {
    const site = await generatingSite("stream", "", {});
    const request = post("text/xml; charset=ISO-8859-1", Buffer.from("<a>thé</a>", "latin1"));
    expect((await site.get("/page", request)).text).toContain("<a>thé</a>");
  });

  it("may be an uploaded file", async () => {
    const site = await generatingSite("stream", "", {}, { "form-name": "doc" });
    const body = '--b\r\nContent-Disposition: form-data; name="doc"; filename="a.xml"\r\n\r\n<a>thé</a>\r\n--b--\r\n';
    expect((await site.get("/page", post("multipart/form-data; boundary=b", body))).text).toContain("<a>thé</a>");
  });
});

describe("the request generator", () => {
  it("gives each client its own headers", async () => {
    const site = await generatingSite("request", "", {});
    for (const cookie of ["user=a", "user=b"]) {
      expect((await site.get("/page", { headers: { cookie } })).text).toContain(`name="cookie">${cookie}<`);
    }
  });
});

describe("diagnostics", () => {
  it("show no path in the status", async () => {
    const site = await generatingSite("status", "", {});
    const { text } = await site.get("/page");
    expect(text).toMatch(/<status:value status:name="used"><status:line>\d+</);
    expect(text).not.toContain(site.folder);
  });

  it.each(["exception", "notifying"])("show no absolute path or stack frame in the %s generator", async (type) => {
    const site = await testSite({
      "broken.xml": "<open>",
      "sitemap.xmap": `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0"><map:pipelines><map:pipeline>
        <map:generate src="broken.xml"/><map:serialize type="xml"/>
        <map:handle-errors><map:generate type="${type}"/><map:serialize type="xml"/></map:handle-errors>
      </map:pipeline></map:pipelines></map:sitemap>`,
    });
    const { text } = await site.get("/page");
    expect(text).toContain("org.xml.sax.SAXParseException");
    expect(text).toContain("broken.xml");
    expect(text).not.toContain(site.folder);
    expect(text).not.toMatch(/\.js:\d/);
  });
});
