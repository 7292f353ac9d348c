import { createSite, match } from "imago";
import { describe, expect, it } from "vitest";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../support/site.js";

const FILES = {
  "xdocs/a.xml": "<doc>A</doc>",
  "page.xsl": stylesheet(`<xsl:param name="title"/>
    <xsl:template match="/"><p title="{$title}"><xsl:value-of select="."/></p></xsl:template>`),
  "old/sitemap.xmap": sitemap(`<map:match pattern="a"><map:read src="../xdocs/a.xml"/></map:match>`),
  "own.js": `export default {
    act: () => ({ word: "acted" }),
    generate: ({ parameters }) => (out) => out.element("own", parameters),
  };`,
};

describe("pipelines in code", () => {
  it("answer as the same sitemap does", async () => {
    const built = await testSite(FILES, {
      pipelines: [
        match("*.html")
          .generate("xdocs/{1}.xml")
          .transform("page.xsl", { parameters: { title: "{1}" } })
          .serialize(),
        match("part", { internalOnly: true }).generate("xdocs/a.xml").serialize("xml"),
        match("all")
          .aggregate("all", ["cocoon:/part", { src: "xdocs/a.xml", element: "b", stripRoot: true }])
          .serialize("xml", { statusCode: 201 }),
        match("^raw/(.)$", { type: "regexp" }).read("xdocs/{1}.xml", { mimeType: "text/plain" }),
        match("").redirect("a.html", { permanent: true }),
        match("old/**").mount("old/", { uriPrefix: "old" }),
      ],
    });
    const written = await testSite({
      ...FILES,
      "sitemap.xmap": sitemap(`
        <map:match pattern="*.html">
          <map:generate src="xdocs/{1}.xml"/>
          <map:transform src="page.xsl"><map:parameter name="title" value="{1}"/></map:transform>
          <map:serialize/>
        </map:match>
        <map:match pattern="all">
          <map:aggregate element="all">
            <map:part src="xdocs/a.xml"/><map:part src="xdocs/a.xml" element="b" strip-root="true"/>
          </map:aggregate>
          <map:serialize type="xml" status-code="201"/>
        </map:match>
        <map:match type="regexp" pattern="^raw/(.)$"><map:read src="xdocs/{1}.xml" mime-type="text/plain"/></map:match>
        <map:match pattern=""><map:redirect-to uri="a.html" permanent="true"/></map:match>
        <map:match pattern="old/**"><map:mount src="old/" uri-prefix="old"/></map:match>`),
    });
    const statuses = { "/a.html": 200, "/all": 201, "/raw/a": 200, "/": 301, "/old/a": 200, "/part": 404 };
    for (const [url, status] of Object.entries(statuses)) {
      const { text, headers } = await written.get(url);
      const answer = await built.get(url);
      expect(answer).toMatchObject({ status, text });
      for (const name of ["content-type", "location"]) expect(answer.headers[name]).toBe(headers[name]);
    }
  });

  it("take the path of a module as a type, and can share their start", async () => {
    const start = match("*").act("./own.js");
    const { get } = await testSite(FILES, {
      pipelines: [
        start
          .match("one")
          .generate({ type: "./own.js", parameters: { a: "{../word}" } })
          .serialize("xml"),
        start.redirect("/{word}"),
      ],
    });
    expect((await get("/one")).text).toContain(`<own a="acted"/>`);
    expect((await get("/two")).headers.location).toBe("/acted");
  });

  it("name the line of the call that is wrong", async () => {
    const { get, log } = await testSite(FILES, { pipelines: [match("*").generate("xdocs/a.xml").serialize("htlm")] });
    expect((await get("/a")).status).toBe(500);
    expect(log.at(-1)).toMatch(/builder\.test\.ts:\d+:\d+ IMAGO_UNKNOWN_COMPONENT .*Did you mean "html"/);
  });

  it("are refused without an end", async () => {
    const opening = createSite({ folder: temporaryFolder(), pipelines: [match("*").generate("a.xml")] });
    await expect(opening).rejects.toThrow("end with serialize()");
  });
});
