import { describe, expect, it } from "vitest";
import { imago } from "../../support/cli.js";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../../support/site.js";

// No host is allowed, so none of these is ever looked up or asked.

const reading = (select: string, declarations = "") =>
  stylesheet(
    `${declarations}\n<xsl:template match="/"><a>[<xsl:value-of select="${select}"/>]</a></xsl:template>`,
    "2.0",
  );
const URL_PARAMETER = '<xsl:param name="url"/>';
const given = (value: string) => `<map:parameter name="url" value="${value}"/>`;

/** Each is a page that reads http://NAME.test:81, with the parameters of its step. */
type Pages = Record<string, [stylesheet: string, parameters?: string]>;

const SEEN_BY_CHECK: Pages = {
  literal: [reading("document('http://literal.test:81/a')")],
  doc: [reading("doc('http://keeper:secret@doc.test:81/a')")],
  available: [reading("doc-available('http://available.test:81/a')")],
  text: [reading("unparsed-text-available(concat('http://text.test:81/?q=', .))")],
  global: [reading("document(concat($root, .))", '<xsl:variable name="root">http://global.test:81/</xsl:variable>')],
  pieces: [reading("document(concat('http://', $h, ':', 81, '/'))", `<xsl:param name="h" select="'pieces.test'"/>`)],
  parameter: [reading("document($url)", URL_PARAMETER), given("http://parameter.test:81/?q={request-param:q}")],
  template: [
    reading(
      "document($url)",
      `<xsl:variable name="url"><xsl:call-template name="search">
        <xsl:with-param name="root" select="'http://template.test:81/'"/>
      </xsl:call-template></xsl:variable>
      <xsl:template name="search"><xsl:param name="root"/><xsl:value-of select="$root"/>?q=<xsl:value-of select="."/></xsl:template>`,
    ),
  ],
  pipeline: [reading("document('cocoon:/remote')")],
};
const NAMED: Pages = { ...SEEN_BY_CHECK, settings: [reading("document(document('settings.xml')/url)")] };
const NOT_NAMED: Pages = {
  request: [reading("document($url)", URL_PARAMETER), given("{request-param:url}")],
  chosen: [reading("document('cocoon:/anywhere')")],
  source: [reading("document(/a/@href)", "<!-- http://source.test:81/ -->")],
  port: [
    reading("document($url)", `${URL_PARAMETER}<xsl:variable name="home">http://port.test/</xsl:variable>`),
    given("{request-param:url}"),
  ],
};

const PAGES = Object.entries({ ...NAMED, ...NOT_NAMED });
const match = (name: string, steps: string) =>
  `<map:match pattern="${name}">${steps}<map:serialize type="xml"/></map:match>`;
const FILES = {
  "sitemap.xmap": sitemap(
    match("remote", '<map:generate src="http://pipeline.test:81/"/>') +
      match("anywhere", '<map:generate src="http://{request-param:host}/"/>') +
      PAGES.map(([name, [, parameters = ""]]) =>
        match(name, `<map:generate src="a.xml"/><map:transform src="${name}.xsl">${parameters}</map:transform>`),
      ).join("\n"),
  ),
  "a.xml": '<a href="http://source.test:81/"/>',
  "settings.xml": "<url>http://settings.test:81/</url>",
  ...Object.fromEntries(PAGES.map(([name, [text]]) => [`${name}.xsl`, text])),
};

describe("a host that is not allowed", () => {
  it("fails the page and names the flag, if the site names it", async () => {
    const { get, log } = await testSite(FILES);
    for (const name of Object.keys(NAMED)) {
      expect([name, (await get(`/${name}?q=tea`)).status]).toEqual([name, 500]);
      expect(log.at(-1)).toContain(`--allow-host ${name}.test:81.`);
    }
    expect(log.join()).not.toContain("secret");
  });

  it("is only unavailable, if a visitor or the source document names it", async () => {
    const { get, log } = await testSite(FILES);
    for (const name of Object.keys(NOT_NAMED)) {
      expect([
        name,
        (await get(`/${name}?name=${name}.test:81&url=http://${name}.test:81/&host=${name}.test:81`)).text,
      ]).toEqual([name, expect.stringContaining("[]")]);
      expect(log.join()).toContain(`--allow-host ${name}.test:81.`);
    }
  });

  it("is named by imago check, with its place, until its flag is given", () => {
    const folder = temporaryFolder(FILES);
    const { stdout, status } = imago("check", folder, "--json");
    const { findings } = JSON.parse(stdout);
    const hosts = Object.keys(SEEN_BY_CHECK).map((name) => `${name}.test:81`);
    expect(findings.map(({ message }) => /--allow-host (.*)\./.exec(message)?.[1]).sort()).toEqual(hosts.sort());
    expect(findings).toContainEqual(expect.objectContaining({ file: "global.xsl", line: 2, affects: ["/global"] }));
    expect([status, stdout.includes('"message": "http://doc.test:81 ')]).toEqual([1, true]);
    expect(imago("check", folder, ...hosts.flatMap((host) => ["--allow-host", host])).status).toBe(0);
  });
});
