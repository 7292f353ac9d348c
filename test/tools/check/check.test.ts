import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { imago } from "../../support/cli.js";
import { type Files, sitemap, stylesheet, temporaryFolder } from "../../support/site.js";

/** Each finding as "file:line severity code message". */
function check(files: Files, ...flags: string[]) {
  const folder = temporaryFolder(files);
  const { status, stdout } = imago("check", folder, "--json", ...flags);
  const report = JSON.parse(stdout);
  const lines = report.findings.map(
    ({ file, line, severity, code, message }: Record<string, string>) =>
      `${file}:${line} ${severity} ${code} ${message}`,
  );
  return { folder, status, report, lines };
}

/** The first is on line 4. */
const matches = (...each: string[]) => sitemap(`\n${each.join("\n")}\n`);
const match = (pattern: string, steps: string) => `<map:match pattern="${pattern}">${steps}</map:match>`;
const page = (pattern: string, src: string) =>
  match(pattern, `<map:generate src="a.xml"/><map:transform src="${src}"/><map:serialize/>`);
const starting = (...starts: string[]) => starts.map((start) => expect.stringContaining(start));
const SOUND = { "a.xml": "<a/>", "a.xsl": stylesheet("") };
const BROKEN = stylesheet('\n<xsl:template match="/"><xsl:value-of select="1 +"/></xsl:template>');

describe("imago check", () => {
  it("finds nothing wrong with the bundled site", () => {
    const { status, stdout } = imago("check", join(import.meta.dirname, "../../.."), "--state", temporaryFolder());
    expect(stdout).toContain("no errors, no warnings");
    expect(status).toBe(0);
  });

  it("names once each Java class or method that a stylesheet calls in vain, unless it asks first", () => {
    const calls = `<xsl:template match="/" xmlns:j="http://xml.apache.org/xalan/java" xmlns:own="xalan://org.example.Asked">
      <a b="{j:org.example.Own.run()}" c="{j:org.example.Own.new()}" d="{j:java.lang.Math.sqrt(2)}"/>
      <xsl:value-of select="j:java.lang.System.exit(0)"/>
      <xsl:if test="function-available('own:run')"><xsl:value-of select="own:run()"/></xsl:if>
    </xsl:template>`;
    const { lines } = check({ ...SOUND, "a.xsl": stylesheet(calls), "sitemap.xmap": matches(page("a", "a.xsl")) });
    expect(lines).toEqual(
      starting(
        "a.xsl:2 warning IMAGO_UNSUPPORTED Imago has no equivalent of the Java class org.example.Own,",
        "a.xsl:3 warning IMAGO_UNSUPPORTED Imago has no equivalent of Java's java.lang.System.exit(),",
      ),
    );
  });

  it("prints the place, the remedy, the line in its own encoding, and the requests affected", () => {
    const text = `<?xml version="1.0" encoding="ISO-8859-1"?>${matches(match("café", '<map:read src="b.xml"/>'))}`;
    const { status, stdout } = imago(
      "check",
      temporaryFolder({ ...SOUND, "sitemap.xmap": Buffer.from(text, "latin1") }),
    );
    expect(stdout).toContain(`sitemap.xmap:4:27 warning IMAGO_NOT_FOUND
  b.xml does not exist. Did you mean "a.xml"?
  4 | <map:match pattern="café"><map:read src="b.xml"/></map:match>
    |                           ^
  Affects /café
`);
    expect(status).toBe(0);
  });

  it("reports every fault of a sitemap, and none that only follows from another", () => {
    const { status, lines } = check({
      ...SOUND,
      "sitemap.xmap": matches(
        match("a", '<map:generate type="fiel" src="a.xml"/><map:serialize/>'),
        match("b", "<map:raed/>"),
        match("c", '<map:read src="{1"/>'),
        page("d", "gone.xsl"),
      ),
    });
    expect(lines).toEqual(
      starting('Did you mean "file"?', 'Did you mean "read"?', "is not closed", ":7 error IMAGO_XSLT"),
    );
    expect(status).toBe(1);
  });

  it("reports a Java class only where a step uses it, and a host only if it is not allowed", () => {
    const files = {
      "sitemap.xmap": sitemap(
        match("a", '<map:generate type="xsp"/><map:serialize/>') +
          match("b/*", '<map:read src="http://feeds.invalid/{1}"/>'),
        `<map:generators><map:generator name="unused" src="org.example.Unused"/>
          <map:generator name="xsp" src="org.apache.cocoon.generation.ServerPagesGenerator"/></map:generators>`,
      ),
    };
    expect(check(files).lines).toEqual(starting("needs XSP", "--allow-host feeds.invalid:80"));
    expect(check(files, "--allow-host", "feeds.invalid").lines).toEqual(starting("needs XSP"));
  });

  it("calls a match hidden only if an earlier one ends all its requests", () => {
    const read = '<map:read src="a.xml"/>';
    const { lines } = check({
      ...SOUND,
      "sitemap.xmap": matches(
        match("**", `<map:act type="resource-exists" src="maybe"><map:read src="maybe"/></map:act>`),
        match("*/*.html", read),
        match("**.html", read),
        match("docs/*.html", read),
      ),
    });
    expect(lines).toEqual(
      starting(':7 warning IMAGO_HIDDEN_MATCH "docs/*.html" is never reached: "*/*.html" on line 5'),
    );
  });

  it("warns of a space at the end of a pattern", () => {
    const { lines } = check({ ...SOUND, "sitemap.xmap": matches(match("a.html ", '<map:read src="a.xml"/>')) });
    expect(lines).toEqual(starting(':4 warning IMAGO_HIDDEN_MATCH "a.html " takes only paths'));
  });

  it("follows mounts into the folders that exist and through tables, with globals filled in", () => {
    const globals =
      "<map:component-configurations><global-variables><skin>blue</skin></global-variables></map:component-configurations>";
    const { report } = check({
      "sitemap.xmap": matches(
        '<map:match type="mount-table" pattern="table.xml"><map:mount src="{src}" uri-prefix="{uri-prefix}"/></map:match>',
        match("*/**", '<map:mount src="{1}/" uri-prefix="{1}"/>'),
      ).replace("<map:pipelines>", `$&${globals}`),
      "table.xml": '<mount-table><mount uri-prefix="old" src="old.xmap"/></mount-table>',
      "old.xmap": matches(match("a", '<map:read src="{global:skin}.css"/>')),
      "news/sitemap.xmap": matches(match("*", '<map:read src="{2}.txt"/>')),
      "images/a.png": "",
    });
    expect(report.sitemaps).toBe(3);
    expect(report.findings).toMatchObject([
      { file: "news/sitemap.xmap", code: "IMAGO_EMPTY_VARIABLE" },
      { file: "news/sitemap.xmap", affects: ["/news/*"] },
      { file: "old.xmap", message: expect.stringContaining("blue.css does not exist"), affects: ["/old/a"] },
    ]);
  });

  it("compiles each stylesheet that a wildcard can name, and those that pipelines make", () => {
    const { lines, report } = check({
      ...SOUND,
      "sitemap.xmap": matches(
        match("made.xsl", '<map:generate src="a.xsl"/><map:serialize type="xml"/>'),
        page("skin/*", "skins/{1}.xsl"),
        page("b", "b.xsl"),
      ),
      "skins/good.xsl": stylesheet('<xsl:import href="cocoon:/made.xsl"/>'),
      "skins/bad.xsl": BROKEN,
      "b.xsl": BROKEN,
    });
    expect(lines).toEqual(starting("b.xsl:2 error IMAGO_XSLT_COMPILE", "skins/bad.xsl:2 warning IMAGO_XSLT_COMPILE"));
    expect(report.stylesheets).toBe(1);
  });

  it("runs no pipeline that has effects, and says what it has left unchecked", () => {
    const { folder, status, lines } = check({
      ...SOUND,
      "write.xml": `<source:write xmlns:source="http://apache.org/cocoon/source/1.0">
        <source:source>written.xml</source:source><source:fragment><a/></source:fragment></source:write>`,
      "sitemap.xmap": matches(
        match("made.xsl", '<map:generate src="write.xml"/><map:transform type="write-source"/><map:serialize/>'),
        page("a", "cocoon:/made.xsl"),
      ),
    });
    expect(lines).toEqual(starting(":5 note IMAGO_NOT_CHECKED"));
    expect(existsSync(join(folder, "written.xml"))).toBe(false);
    expect(status).toBe(0);
  });

  it("fails for an ill-formed sitemap, and not for a folder that has none", () => {
    expect(check({ "sitemap.xmap": "<a>\n</b>" })).toMatchObject({
      status: 1,
      lines: starting("sitemap.xmap:2 error"),
    });
    expect(check(SOUND)).toMatchObject({ status: 0, lines: starting("has no sitemap.xmap") });
  });
});

describe("imago check of data sources", () => {
  const xconf = (urls: Record<string, string>) =>
    `<cocoon><datasources>${Object.entries(urls)
      .map(([name, url]) => `<jdbc name="${name}"><dburl>${url}</dburl></jdbc>`)
      .join("")}</datasources></cocoon>`;
  const query = (pattern: string, name?: string, value?: string) =>
    match(
      pattern,
      `<map:generate src="a.xml"/>
       <map:transform type="sql">${name ? `<map:parameter name="${name}" value="${value}"/>` : ""}</map:transform>
       <map:serialize/>`.replace(/\n */g, ""),
    );

  it("reports each dburl that a query would refuse, and opens no database", () => {
    const { folder, status, report, lines } = check({
      ...SOUND,
      "cocoon.xconf": xconf({
        good: "jdbc:sqlite:good.db",
        old: "jdbc:db2://localhost/old?password=s3cret",
        shop: "jdbc:postgresql://localhost/shop?password=s3cret&amp;sslmode=always",
        spare: "jdbc:sqlite:spare.db?journal=wal",
        stock: "jdbc:hsqldb:hsql://localhost:9002",
      }),
      "sitemap.xmap": matches(
        ...["good", "old", "shop", "gone"].map((name) => query(name, "use-connection", name)),
        query("url", "dburl", "jdbc:sqlite:other.db"),
      ),
    });
    expect(lines).toEqual(
      starting(
        'error IMAGO_CONFIGURATION The data source "shop" cannot be opened: the dburl\'s sslmode must be',
        'error IMAGO_CONFIGURATION The data source "old" has a jdbc:db2: URL, for which there is no driver.',
        'warning IMAGO_CONFIGURATION The data source "spare" cannot be opened: the dburl asks for "journal"',
        'sitemap.xmap:7 warning IMAGO_CONFIGURATION No data source is named "gone".',
        "sitemap.xmap:8 warning IMAGO_CONFIGURATION No data source has the query's dburl",
      ),
    );
    expect(report.findings[0]).toMatchObject({ file: "cocoon.xconf", affects: ["/shop"] });
    expect(JSON.stringify(report)).not.toContain("s3cret");
    expect(existsSync(join(folder, "good.db"))).toBe(false);
    expect(status).toBe(1);
  });

  it("warns of a database without a driver where the document or the request chooses the data source", () => {
    const { status, report, lines } = check({
      ...SOUND,
      "cocoon.xconf": xconf({ old: "jdbc:db2://localhost/old" }),
      "sitemap.xmap": matches(query("any"), query("db/*", "use-connection", "{1}")),
    });
    expect(lines).toEqual(starting('warning IMAGO_CONFIGURATION The data source "old" has a jdbc:db2: URL'));
    expect(report.findings[0].affects).toEqual(["/any", "/db/*"]);
    expect(status).toBe(0);
  });
});
