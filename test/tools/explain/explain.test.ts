import { describe, expect, it } from "vitest";
import { imago } from "../../support/cli.js";
import { sitemap, stylesheet, temporaryFolder } from "../../support/site.js";

const FILES = {
  "sitemap.xmap": sitemap(`
    <map:match pattern=""><map:redirect-to uri="été.html"/></map:match>
    <map:match pattern="*.html">
      <map:aggregate element="page"><map:part src="cocoon:/{1}.part"/></map:aggregate>
      <map:transform src="page.xsl"><map:parameter name="who" value="{request-param:who}"/></map:transform>
      <map:serialize type="html"/>
    </map:match>
    <map:match pattern="*.part"><map:generate src="{1}.xml"/><map:serialize type="xml"/></map:match>
    <map:match pattern="echo"><map:generate type="request"/><map:serialize type="xml"/></map:match>
    <map:handle-errors><map:generate src="été.xml"/><map:serialize type="xml" status-code="500"/></map:handle-errors>`),
  "été.xml": "<summer/>",
  "broken.xml": "<a>\n<b></a>",
  "page.xsl": stylesheet(`<xsl:template match="/"><html><xsl:copy-of select="*"/></html></xsl:template>`),
};

const explain = (...args: string[]) => imago("explain", ...args, "--site", temporaryFolder(FILES));

describe("imago explain", () => {
  it("follows a redirect, and prints the matches, stages, sub-requests and dependencies", () => {
    const { status, stdout } = explain("/");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^GET \/ {2}302 Found/);
    expect(stdout).toMatch(/match +"\*\.html" +sitemap\.xmap:5\n[^]*\{1\} = "été"/);
    expect(stdout).toMatch(/2 +transform xslt page\.xsl +[\d.]+ ms +sitemap\.xmap:7\n +\(\w.*\)/);
    expect(stdout).toContain("Sub-request cocoon://été.part");
    expect(stdout).toContain("The key chain is whole");
    expect(stdout).toMatch(/Depends on\n[^]*file +été\.xml\n[^]*request +parameter who/);
  });

  it("shows an error once, with its line, and then the handler's way", () => {
    const { status, stdout, stderr } = explain("broken.html");
    expect(status).toBe(1);
    expect(stdout.match(/IMAGO_ILL_FORMED/g)).toHaveLength(1);
    expect(stdout).toMatch(/generate +file broken\.xml +failed[^]*2 \| <b><\/a>[^]*Pipeline of map:handle-errors/);
    expect(stderr).toBe("");
  });

  it("says where the key chain stops, and why", () => {
    expect(explain("echo").stdout).toContain("The key chain stops at stage 1: the page depends on every header");
  });

  it("keeps a request's escape sequences from the terminal", () => {
    expect(explain("été.html?who=%1B[2J").stdout).toContain('who = "\uFFFD[2J"');
  });

  it("prints the XML after a stage, for an address pasted from a browser", () => {
    const { stdout } = explain("http://localhost:8888/été.html", "--stage", "1");
    expect(stdout).toContain("<page><summer/></page>");
    expect(stdout).not.toContain("<html>");
  });

  it("refuses a stage that the pipeline lacks, and does not print a handler's", () => {
    const { status, stdout, stderr } = explain("été.html", "--stage", "3");
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toContain("there is no stage 3: the pipeline has 2");
  });
});
