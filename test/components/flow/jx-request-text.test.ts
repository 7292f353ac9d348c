import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

const KEY = "${parameters.key}";
const PARAMETERS = '<map:parameter name="key" value="SECRET"/><map:parameter name="tea" value="assam"/>';
const RUN = `<map:transform type="jx">${PARAMETERS}</map:transform><map:serialize type="text"/>`;

function stylesheet(content: string, declarations = "") {
  return `<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
      xmlns:jx="http://apache.org/cocoon/templates/jx/1.0">
    <xsl:param name="q"/><xsl:param name="r"/>${declarations}
    <xsl:template match="/"><page>${content}</page></xsl:template>
  </xsl:stylesheet>`;
}

const echo = (select: string) => stylesheet(`<p>\${parameters.tea}|<xsl:value-of select="${select}"/></p>`);

function copying(value: string, src = "echo.xsl") {
  return `<map:generate src="page.xml"/><map:transform src="${src}">
    <map:parameter name="q" value="${value}"/><map:parameter name="r" value="{request-param:r}"/>
  </map:transform>`;
}

function siteWith(matches: Record<string, string>, files: Record<string, string> = {}) {
  const pipelines = Object.entries(matches).map(
    ([pattern, steps]) => `<map:match pattern="${pattern}">${steps}</map:match>`,
  );
  const flow = '<map:flow language="javascript"><map:script src="flow.js"/></map:flow>';
  return testSite({
    "sitemap.xmap": sitemap(pipelines.join("")).replace("<map:pipelines>", `${flow}$&`),
    "flow.js": 'function show() { cocoon.sendPage("view", { said: cocoon.request.get("q") }); }',
    "page.xml": '<page field="tea"/>',
    "echo.xsl": echo("$q"),
    ...files,
  });
}

/** `/NAME?q=…&r=…` runs the result of NAME.xsl as a template. */
async function styledSite(stylesheets: Record<string, string>) {
  const { get } = await siteWith({ "*": copying("{request-param:q}", "{1}.xsl") + RUN }, stylesheets);
  return (name: string, q: string, r = "") => get(`/${name}?${new URLSearchParams({ q, r })}`);
}

describe("request text that an earlier step has copied into a JX template", () => {
  it("stays text by whatever way it came, while the site's expression beside it runs", async () => {
    const flagged = (flag: string) =>
      `<map:generate src="page.xml"/><map:transform src="echo.xsl"><map:parameter name="${flag}" value="true"/></map:transform>`;
    const { get } = await siteWith(
      {
        parameter: copying("{request-param:q}") + RUN,
        declared: flagged("use-request-parameters") + RUN,
        cookie: flagged("use-cookies") + RUN,
        header: copying("{request-header:x-q}") + RUN,
        "path/*": copying("{1}") + RUN,
        request: `<map:generate type="request"/><map:transform src="request.xsl"/>${RUN}`,
        posted: `<map:generate type="stream"/><map:transform src="text.xsl"/>${RUN}`,
        flow: '<map:call function="show"/>',
        view: `<map:generate type="jx" src="view.xml"/><map:transform src="text.xsl"/>${RUN}`,
        inner: `${copying("{request-param:q}")}<map:serialize type="xml"/>`,
        "inner/*": `${copying("{1}")}<map:serialize type="xml"/>`,
        outer: `<map:generate src="cocoon:/inner"/>${RUN}`,
        "outer-path/*": `<map:aggregate element="all"><map:part src="cocoon:/inner/{1}"/></map:aggregate>${RUN}`,
        generator: `<map:generate type="jx" src="cocoon:/inner">${PARAMETERS}</map:generate><map:serialize type="text"/>`,
        imported: `<map:generate type="jx" src="import.xml">${PARAMETERS}</map:generate><map:serialize type="text"/>`,
        "outer-query/*": `<map:generate src="cocoon:raw:/inner?q={1}"/>${RUN}`,
      },
      {
        "request.xsl": echo("//*:parameter[@name = 'q']"),
        "text.xsl": echo("."),
        "view.xml": "<p>${said}</p>",
        "import.xml": '<jx:import uri="cocoon:/inner" xmlns:jx="http://apache.org/cocoon/templates/jx/1.0"/>',
      },
    );
    const sent = encodeURIComponent(KEY);
    const byQuery = ["parameter", "declared", "request", "flow", "outer", "generator", "imported"];
    const requests = [
      ...byQuery.map((path) => [`/${path}?q=${sent}`] as const),
      ...["path", "outer-path", "outer-query"].map((path) => [`/${path}/${sent}`] as const),
      ["/cookie", { headers: { cookie: `q=${KEY}` } }],
      ["/header", { headers: { "x-q": KEY } }],
      [
        "/posted",
        {
          method: "POST",
          headers: { "content-type": "text/xml" },
          body: Buffer.from("<a>&#36;&#123;parameters.key}</a>"),
        },
      ],
    ] as const;
    for (const [url, request] of requests) expect((await get(url, request)).text, url).toBe(`assam|${KEY}`);
  });

  it("stays text when the stages that copied it come from the cache", async () => {
    const { get } = await siteWith(
      { page: `${copying("{request-param:q}")}<map:transform src="clock.xsl"/>${RUN}` },
      { "clock.xsl": stylesheet('<p at="{current-dateTime()}"><xsl:value-of select="."/></p>') },
    );
    for (const _ of [1, 2]) expect((await get(`/page?q=${encodeURIComponent(KEY)}`)).text).toBe(`assam|${KEY}`);
  });

  it("stays text after a stylesheet has changed it", async () => {
    const page = await styledSite({
      "lower.xsl": echo("lower-case(normalize-space($q))"),
      "joined.xsl": echo("concat($q, $r)"),
      "decoded.xsl": echo("replace(replace(replace($q, '%24', '\\$'), '%7B', '{'), '%7D', '}')"),
      "brackets.xsl": echo("translate($q, '![]', '${}')"),
      "numbers.xsl": echo("codepoints-to-string(for $n in tokenize($q, ' ') return number($n) idiv 1)"),
    });
    const pages = [
      page("lower", ` ${KEY.toUpperCase()} `),
      page("joined", "$", KEY.slice(1)),
      page("joined", "${param", "eters.key}"),
      page("decoded", encodeURIComponent(KEY)),
      page("brackets", "![parameters.key]"),
      page("numbers", [...Buffer.from(KEY)].join(" ")),
    ];
    for (const { text } of await Promise.all(pages)) expect(text).toBe(`assam|${KEY}`);
  });

  it("stays text where it is unclosed, JXPath, in an attribute, or the same as the site's", async () => {
    const page = await styledSite({
      "before.xsl": stylesheet('<p><xsl:value-of select="$q"/>|${parameters.tea}</p>'),
      "out.xsl": stylesheet('<jx:out value="{$q}"/>|<jx:out value="${{parameters.tea}}"/>'),
      "guarded.xsl": stylesheet(`<xsl:if test="/admin"><p>${KEY}</p></xsl:if><p><xsl:value-of select="$q"/></p>`),
    });
    for (const q of ["${", "a #{ b", "${'\\", "#{$parameters/key}", "${1+1}", "${parameters.tea}"]) {
      expect((await page("before", q)).text).toBe(`${q}|assam`);
    }
    expect((await page("out", KEY)).text).toBe(`${KEY}|assam`);
    expect((await page("guarded", KEY)).text).toBe(KEY);
  });

  it("is a value, and never a name, in an expression that a stylesheet puts together", async () => {
    const page = await styledSite({
      "own.xsl": stylesheet(
        '<p>${parameters.<xsl:value-of select="*/@field"/>} ${\'${\'}<xsl:value-of select="$q"/></p>',
      ),
      "name.xsl": stylesheet('<p>${parameters.<xsl:value-of select="$q"/>}</p>'),
      "value.xsl": stylesheet(`<p>\${'<xsl:value-of select="$q"/>'.length() + <xsl:value-of select="$r"/>}</p>`),
    });
    expect((await page("own", KEY)).text).toBe(`assam \${${KEY}`);
    expect((await page("name", "key")).text).toBe(KEY);
    expect((await page("value", "green", "2")).text).toBe("7");
    expect((await page("value", "' + parameters.key + '", "2")).text).toBe("${'' + parameters.key + ''.length() + 2}");
  });

  it("cannot turn the site's condition into text that passes", async () => {
    const guarded = '<jx:if test="${{parameters.admin}}">inside</jx:if>';
    const page = await styledSite({
      "fixed.xsl": stylesheet(`${guarded}<p><xsl:value-of select="$q"/></p>`),
      "open.xsl": stylesheet(`${guarded}<jx:if test="{$q}"/>`),
    });
    expect((await page("fixed", "${parameters.admin}")).text).toBe("${parameters.admin}");
    expect((await page("open", "${parameters.admin}")).status).toBe(400);
  });

  it("gives no instructions where the site parses it as XML", async () => {
    const { get } = await siteWith(
      { page: `<map:generate type="jx" src="parse.xml"/>${RUN}` },
      {
        "parse.xml":
          '<jx:out value="${request.q}" xmlize="true" xmlns:jx="http://apache.org/cocoon/templates/jx/1.0"/>',
      },
    );
    const page = (q: string) => get(`/page?${new URLSearchParams({ q })}`);
    expect((await page(`<b>${KEY}</b>`)).text).toBe(KEY);
    expect((await page('<import uri="page.xml" xmlns="http://apache.org/cocoon/templates/jx/1.0"/>')).status).toBe(400);
  });
});
