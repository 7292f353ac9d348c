import { describe, expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../support/site.js";

const SAY = `<map:generate src="a.xml"/>
  <map:transform src="say.xsl"><map:parameter name="t" value="{request-param:t}"/></map:transform>
  <map:serialize type="text"/>`;
const PIPELINES = `
  <map:match pattern="plain"><map:read src="a.xml"/></map:match>
  <map:match pattern="passed"><map:redirect-to uri="cocoon:raw:/say?{request:queryString}"/></map:match>
  <map:match pattern="escaped"><map:redirect-to uri="cocoon:/say?t={url-encode:{request-param:u}}"/></map:match>
  <map:match pattern="literal"><map:redirect-to uri="cocoon:/say?t=茶"/></map:match>
  <map:match pattern="greek">
    <map:act type="encoding"><map:parameter name="form-encoding" value="ISO-8859-7"/></map:act>
  </map:match>
  <map:match pattern="styled">
    <map:generate src="a.xml"/>
    <map:transform src="say.xsl"><map:parameter name="use-request-parameters" value="true"/></map:transform>
    <map:serialize type="text"/>
  </map:match>
  <map:match pattern="flow"><map:call function="say"/></map:match>
  <map:match pattern="upload">
    <map:generate type="stream"><map:parameter name="form-name" value="t"/></map:generate><map:serialize type="text"/>
  </map:match>
  ${SAY}`;
const ACTION = `<map:actions>
  <map:action name="encoding" src="org.apache.cocoon.acting.SetCharacterEncodingAction"/>
</map:actions>`;
const FLOW = '<map:flow language="javascript"><map:script src="flow.js"/></map:flow><map:pipelines>';

const formEncoding = (name: string) => ({
  "WEB-INF/web.xml": `<web-app><servlet><init-param>
    <param-name>form-encoding</param-name><param-value> ${name} </param-value>
  </init-param></servlet></web-app>`,
});

async function formSite(files = {}, options = {}) {
  const site = await testSite(
    {
      "sitemap.xmap": sitemap(PIPELINES, ACTION).replace("<map:pipelines>", FLOW),
      "a.xml": "<a/>",
      "flow.js": 'function say() { cocoon.request.getParameter("t"); cocoon.sendPage("plain"); }',
      "say.xsl": stylesheet(
        '<xsl:param name="t"/><xsl:template match="/"><a><xsl:value-of select="$t"/></a></xsl:template>',
      ),
      ...files,
    },
    options,
  );
  /** The text, or the status of a failure. */
  const said = async (url: string, request = {}) => {
    const { status, text } = await site.get(url, request);
    return status === 200 ? text : status;
  };
  /** `bytes` has a character for each. */
  const post = (type: string, bytes: string, url = "/") =>
    said(url, { method: "POST", headers: { "content-type": type }, body: Buffer.from(bytes, "latin1") });
  return {
    ...site,
    said,
    form: (bytes: string, parameters = "") => post(`application/x-www-form-urlencoded${parameters}`, bytes),
    multipart: (bytes: string, url?: string) => post("multipart/form-data; boundary=XX", bytes, url),
  };
}

const part = (disposition: string, content = "v") =>
  `--XX\r\nContent-Disposition: form-data;${disposition}\r\n\r\n${content}\r\n`;
const END = "--XX--\r\n";

describe("a parameter", () => {
  it("is read in the site's form-encoding, as it is now", async () => {
    const { said, form, multipart, write } = await formSite(formEncoding("ISO-8859-1"));
    expect(await said("/?t=caf%E9+%80%+%2")).toBe("café €% %2");
    expect(await form("t=caf%e9")).toBe("café");
    expect(await multipart(part('name="t"', "caf\xE9") + END)).toBe("café");
    expect(await multipart(part('name="t"; filename="caf\xE9"') + END)).toBe("café");
    expect(await form("t=caf%C3%A9"), "from a page that Imago wrote in UTF-8").toBe("café");
    write(formEncoding("ISO8859_7"));
    expect(await said("/?t=caf%E9+%80%+%2")).toBe("cafι \x80% %2");
    write(formEncoding("Shift_JIS"));
    expect(await said("/?t=%83e%83X%83g")).toBe("テスト");
    write(formEncoding("Klingon"));
    expect(await said("/?t=a")).toBe(500);
  });

  it.each([
    { "WEB-INF/properties/core.properties": "org.apache.cocoon.formencoding=KOI8-R" },
    { "WEB-INF/web.xml": "<web-app><request-character-encoding>KOI8-R</request-character-encoding></web-app>" },
  ])("follows %o", async (files) => {
    expect(await (await formSite(files)).said("/?t=%DE%C1%CA")).toBe("чай");
  });

  it("follows what the request or an action declares", async () => {
    const { said, form, multipart } = await formSite();
    expect(await form("t=%E9", '; charset="ISO-8859-1"')).toBe("é");
    expect(await form("t=%C3%A9", "; charset=ISO-8859-1")).toBe("Ã©");
    expect(await form("t=%E9&_charset_=windows-1251")).toBe("й");
    expect(await said("/?t=%E9&cocoon-form-encoding=windows-1251")).toBe("й");
    expect(await multipart(part('name="t"\r\nContent-Type: text/plain; charset=ISO-8859-7', "\xE9") + END)).toBe("ι");
    expect(await said("/greek?t=%E9")).toBe("ι");
  });

  it("gets a 400 that names the encoding if its bytes are invalid, wherever it is read", async () => {
    const { get, said, form, multipart } = await formSite();
    expect(await said("/?t=%EF%BF%BD")).toBe("\uFFFD");
    expect((await get("/?t=caf%E9")).text).toMatch(/the parameter "t" is not valid in the encoding .*utf-8/);
    for (const path of ["/", "/styled", "/flow", "/passed"]) expect(await said(`${path}?t=%E9`), path).toBe(400);
    expect(await form("t=\xE9")).toBe(400);
    expect(await form("t=%E9", "; charset=none")).toBe(400);
    expect(await multipart(part('name="t"', "\xE9") + END)).toBe(400);
  });

  it("is not hidden by an error handler if it is invalid", async () => {
    const handler = '<map:handle-errors><map:read src="a.xml"/></map:handle-errors>';
    const { said } = await formSite({ "sitemap.xmap": sitemap(SAY + handler) });
    expect(await said("/?t=%E9")).toBe(400);
  });

  it("does no harm if nothing reads it", async () => {
    const { said } = await formSite();
    expect(await said("/?from=%E9&%E9=1&t=tea")).toBe("tea");
  });

  it("reaches a sub-request whole", async () => {
    const { said } = await formSite(formEncoding("ISO-8859-7"));
    expect(await said("/passed?t=%E9")).toBe("ι");
    expect(await said("/escaped?u=%E9")).toBe("ι");
    expect(await said("/literal")).toBe("茶");
  });
});

describe("a multipart body", () => {
  it("is read in every valid spelling", async () => {
    const { multipart } = await formSite();
    const long = "0123456789".repeat(20_000);
    for (const [body, value] of [
      [part(" name=t") + END, "v"],
      [part(' NAME="t"', "") + END, ""],
      [part(" name=t; filename=a.xml; filename*=utf-8''th%C3%A9+.xml") + END, "thé+.xml"],
      [part(' filename="a\\"b"; name="t"') + END, 'a"b'],
      [part(' name="t"; filename="C:\\tea\\a%22;b"') + END, 'C:\\tea\\a";b'],
      [part(' name="t"; filename=""', "") + END, ""],
      [part(' name="t"\r\nContent-Transfer-Encoding: base64', "dGVh") + END, "tea"],
      [`preamble\r\n${part(' name="t"', "size XXL --XX")}${END}epilogue`, "size XXL --XX"],
      [`${part(' name="u"', long)}${part(' name="t"', long)}--XX--`, long],
      [END, ""],
    ]) {
      expect(await multipart(body), body.slice(0, 99)).toBe(value);
    }
    expect(await multipart(part(" name=t; filename=a", `<a>${long}</a>`) + END, "/upload")).toBe(long);
  });

  it("is read wherever its slices end", async () => {
    const { multipart } = await formSite();
    for (let size = 32_640; size < 32_730; size++) {
      const body = part(" name=u", "-".repeat(size)) + part(" name=t", "tea") + END;
      expect(await multipart(body), `after ${size} bytes`).toBe("tea");
    }
  });

  it("is refused if it is cut off, has a part with no name or an absurd one, or too many parts", async () => {
    const { multipart } = await formSite({}, { limits: { "form-fields": 2 } });
    for (const body of [
      "",
      part(" name=t"),
      `${part(" name=t")}--XX`,
      part(" id=t") + END,
      `--XX\r\n\r\nv\r\n${END}`,
    ]) {
      expect(await multipart(body), body).toBe(400);
    }
    expect(await multipart(part(` name="${" ".repeat(70_000)}t"`) + END)).toBe(400);
    expect(await multipart(part(" name=t").repeat(2) + END)).toBe("v");
    expect(await multipart(part(" name=t").repeat(3) + END)).toBe(413);
  });
});
