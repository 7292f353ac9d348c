import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { generatingSite } from "../components/generators/generating-site.js";
import { sitemap, stylesheet, testSite } from "../support/site.js";

const XML = '<map:serialize type="xml"/>';
const match = (pattern: string, steps: string) => `<map:match pattern="${pattern}">${steps}</map:match>`;
const generating = (type: string, more = "") => match(type, `<map:generate type="${type}" src="text"/>${more}${XML}`);

describe("text as editors save it", () => {
  /** Each path reads the file "text", which is JSON and a script too. */
  const READERS = ["csv", "json", "text", "markdown", "include", "xslt", "flow"];
  const TEXT = '["Thé €"]\n';
  const readingSite = () =>
    testSite({
      "sitemap.xmap": sitemap(
        [
          ...["csv", "json", "text", "markdown"].map((type) => generating(type)),
          match("include", `<map:generate src="a.xml"/><map:transform type="xinclude"/>${XML}`),
          match("xslt", `<map:generate src="a.xml"/><map:transform src="a.xsl"/>${XML}`),
          match("flow", '<map:call function="main"/>'),
        ].join(""),
      ).replace("<map:pipelines>", '<map:flow><map:script src="text"/><map:script src="main.js"/></map:flow>$&'),
      "a.xml": '<a><include xmlns="http://www.w3.org/2001/XInclude" href="text" parse="text"/></a>',
      "a.xsl": stylesheet(
        `<xsl:template match="/"><a><xsl:value-of select="normalize-space(unparsed-text('text'))"/></a></xsl:template>`,
        "2.0",
      ),
      "main.js": 'function main() { cocoon.sendPage("json"); }',
      text: TEXT,
    });

  it("is read alike by every component", async () => {
    const site = await readingSite();
    const pages = () => Promise.all(READERS.map(async (reader) => (await site.get(`/${reader}`)).text));
    const clean = await pages();
    for (const page of clean) expect(page).toContain("Thé €");
    for (const text of [
      `\uFEFF${TEXT.replace("\n", "\r\n")}`,
      TEXT.replace("\n", "\r"),
      `${TEXT}\x1A`,
      `${TEXT}\0\0\0`,
      iconv.encode(TEXT, "UTF-16LE", { addBOM: true }),
      iconv.encode(TEXT, "UTF-16BE", { addBOM: true }),
    ]) {
      site.write({ text });
      expect(await pages(), JSON.stringify(text)).toEqual(clean);
    }
  });

  it("is refused by every component where the encoding would be a guess", async () => {
    const site = await readingSite();
    for (const [text, cause] of [
      [iconv.encode(TEXT, "windows-1252"), "not valid UTF-8. Save the file as UTF-8"],
      [iconv.encode('["Tea"]', "UTF-16LE"), "UTF-16 without a byte order mark"],
      [iconv.encode(TEXT, "UTF-32LE", { addBOM: true }), "UTF-32"],
    ] as const) {
      site.write({ text });
      for (const reader of READERS) {
        site.log.length = 0;
        await site.get(`/${reader}`);
        expect(site.log.join(), reader).toContain(cause);
      }
    }
  });

  it("follows a byte order mark and not the parameter, and shows no front matter", async () => {
    const files = { marked: "\uFEFFé", latin: Buffer.from([0xe9]), fronted: "---\r\ntitle: A\r\n---\r\n&eacute;" };
    const site = await generatingSite("markdown", "{1}", files, { encoding: " ISO-8859-1" });
    for (const name of Object.keys(files)) expect((await site.get(`/${name}`)).text).toContain('xhtml"><p>é</p></');
  });

  it.each([["csv", "a,x;y\nb,z;w", 'may be meant to be split at ";"', "a,b\n1,2;3"]])(
    "warns of %s that can be read in two ways (%#)",
    async (type, doubtful, warning, clear) => {
      const site = await generatingSite(type, "{1}", { doubtful, clear });
      await site.get("/clear");
      expect(site.log.join()).not.toContain("parameter.");
      await site.get("/doubtful");
      expect(site.log.join()).toContain(warning);
    },
  );

  it.each([
    ["a;b;c\n1;2,5\n", {}],
    ["a,x\tb\n1,x\t2,5\n", { separator: "\\t" }],
    ["Sales report\n\nname;price\ntea;2,5\ncoffee;4,20\n", {}],
    ["Sales, 2024\nBy Ann, Bo\nname;price\ntea;2,5\ncoffee;4,20\nSource: till\n", {}],
    ["One\nTwo\nThree\na\tb\n1\t2,5", {}],
    ["a;2,5\nb;4,5", {}],
    ['id,tags\n1,"2,5"\n2,3;4\n3,5;6', {}],
    ["1|2,5\n", { separator: " |" }],
  ])("splits the CSV %j with %j", async (input, parameters) => {
    const site = await generatingSite("csv", "input", { input }, parameters);
    expect((await site.get("/page")).text).toContain('number="2">2,5<');
  });
});

describe("names as people type them", () => {
  it("have no spaces around them in a sitemap or cocoon.xconf, while values keep theirs", async () => {
    const site = await testSite({
      "sitemap.xmap": sitemap('<map:mount uri-prefix=" sub " src="${folder}\\ "/>'),
      "WEB-INF/properties/a.properties": iconv.encode("folder=thé\r\n", "UTF-16"),
      "cocoon.xconf": `<cocoon><input-modules>
        <component-instance name="site " class="\n org.apache.cocoon.components.modules.input.DefaultsModule">
          <values><word>\n tea\n</word></values>
        </component-instance></input-modules></cocoon>`,
      "thé/sitemap.xmap": sitemap(
        match("data", `<map:generate type=" file" src="\tin\\a.xml "/>${XML}`) +
          `<map:generate src="cocoon:/data "/>
          <map:transform src="a.xsl"><map:parameter name=" p " value=" {site:word} "/></map:transform>
          <map:serialize type="\r\n xml"/>`,
      ),
      "thé/in/a.xml": "<a/>",
      "thé/a.xsl": stylesheet('<xsl:param name="p"/><xsl:template match="a"><b p="{$p}"/></xsl:template>'),
    });
    expect((await site.get("/sub/page")).text).toContain('<b p=" tea "/>');
  });

  it("lead to files in any script, or to a message that says why not", async () => {
    const names = ["a b", "café", "the\u0301", "100%", "a#b", "a+b", "日本語"];
    const copying = stylesheet(`<xsl:template match="/"><xsl:copy-of select="document('b.xml')"/></xsl:template>`);
    const site = await testSite({
      "sitemap.xmap": sitemap(
        match("drive", '<map:read src="C:\\site\\a.xml"/>') +
          match("*", `<map:generate src="{1}/{1}.xml"/><map:transform src="{1}/a.xsl"/>${XML}`),
      ),
      ...Object.fromEntries(
        names.flatMap((name) => [
          [`${name}/${name}.xml`, "<a/>"],
          [`${name}/b.xml`, `<b>${name}</b>`],
          [`${name}/a.xsl`, copying],
        ]),
      ),
    });
    for (const name of names) expect((await site.get(`/${encodeURIComponent(name)}`)).text).toContain(`<b>${name}</b>`);
    await site.get("/drive");
    expect(site.log.join()).toContain("starts with a Windows drive");
    // The file systems of macOS find the other form themselves.
    const { text } = await site.get("/th%C3%A9");
    expect(text + site.log.join()).toMatch(/<b>|another Unicode form/);
  });
});
