import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI } from "../support/cli.js";
import { type Files, stylesheet, temporaryFolder } from "../support/site.js";

const TEXT = '<xsl:output method="text"/>';
const sheet = (declarations: string) =>
  stylesheet(declarations, "3.0").replace(
    ">",
    ' xmlns:xs="http://www.w3.org/2001/XMLSchema" exclude-result-prefixes="xs" expand-text="yes">',
  );
const root = (body: string, declarations = TEXT) =>
  sheet(`${declarations}<xsl:template match="/">${body}</xsl:template>`);

function folderWith(files: Files) {
  const cwd = temporaryFolder(files);
  const env = { ...process.env, XML_CATALOG_FILES: "", TEA: "assam" };
  return {
    run: (words: string, input?: string) =>
      spawnSync(process.execPath, [CLI, "transform", ...words.split(" ")], { cwd, env, input, encoding: "utf8" }),
    read: (name: string, encoding: BufferEncoding = "utf8") => readFileSync(join(cwd, name), encoding),
    list: (name: string) => readdirSync(join(cwd, name), { recursive: true, encoding: "utf8" }).sort(),
  };
}

describe("imago transform", () => {
  it("reads standard input and local files, and keeps messages out of the result", () => {
    const { run } = folderWith({
      "xsl/a.xsl": root(
        "<xsl:message>hello</xsl:message>{.} {doc('../b.xml')} {unparsed-text('.c')} {count(collection('..?select=*.xml'))}",
      ),
      "b.xml": "<b>two</b>",
      "xsl/.c": "three",
      "one.ent": "one",
    });
    const ran = run("xsl/a.xsl -", '<!DOCTYPE a [<!ENTITY e SYSTEM "one.ent">]><a>&e;</a>');
    expect(ran).toMatchObject({ status: 0, stdout: "one two three 1", stderr: "hello\n" });
  });

  it("sets parameters, static ones and those in a namespace too, and warns of one that is unknown", () => {
    const { run } = folderWith({
      "a.xsl": sheet(`${TEXT}<xsl:param name="count" as="xs:integer"/><xsl:param name="Q{urn:a=b}p"/>
        <xsl:param name="draft" static="yes" select="'no'"/>
        <xsl:template name="main">{$count + 1} {$Q{urn:a=b}p}<xsl:text use-when="$draft = 'yes'"> draft</xsl:text></xsl:template>`),
    });
    const ran = run("a.xsl --template main --param count=2 --param Q{urn:a=b}p=x=y --param draft=yes --param cuont=1");
    expect(ran.stdout).toBe("3 x=y draft");
    expect(ran.stderr).toBe('imago: the stylesheet has no parameter "cuont". Did you mean "count"?\n');
  });

  it("starts in a mode, and recurses deeply", () => {
    const { run } = folderWith({
      "a.xml": "<a/>",
      "a.xsl": sheet(`${TEXT}<xsl:template match="a" mode="deep">{Q{urn:f}sum(50000)}</xsl:template>
        <xsl:function name="Q{urn:f}sum"><xsl:param name="n"/>
          <xsl:sequence select="if ($n = 0) then 0 else $n + Q{urn:f}sum($n - 1)"/>
        </xsl:function>`),
    });
    expect(run("a.xsl a.xml --mode deep").stdout).toBe("1250025000");
  });

  it("starts at xsl:initial-template, sees the environment, writes JSON, and checks assertions if asked", () => {
    const { run, read } = folderWith({
      "a.xsl": sheet(`<xsl:output method="json"/><xsl:template name="xsl:initial-template">
        <xsl:assert test="false()"/><xsl:sequence select="map { 'tea': environment-variable('TEA') }"/></xsl:template>`),
    });
    expect(run("a.xsl -o out/").status).toBe(0);
    expect(JSON.parse(read("out/a.json"))).toEqual({ tea: "assam" });
    expect(run("a.xsl --assert")).toMatchObject({ status: 1, stderr: expect.stringContaining("XTMM9001") });
  });

  it("obeys xsl:output, and writes further results beside the output", () => {
    const { run, read } = folderWith({
      "a.xml": "<a>é</a>",
      "a.xsl": root(
        '<xsl:result-document href="parts/é 1.txt" method="text">{.}</xsl:result-document><xsl:copy-of select="."/>',
        '<xsl:output encoding="ISO-8859-1"/>',
      ),
    });
    expect(run("a.xsl a.xml -o out/b.xml")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(read("out/b.xml", "latin1")).toMatch(/^<\?xml version="1.0" encoding="ISO-8859-1"\?>\s*<a>é<\/a>/);
    expect(read("out/parts/é 1.txt", "latin1")).toBe("é");
  });

  it("finds modules, documents and DTDs through a catalog", () => {
    const { run } = folderWith({
      "catalog.xml": `<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <rewriteURI uriStartString="urn:lib:" rewritePrefix="lib/"/><public publicId="-//A//EN" uri="lib/a.dtd"/></catalog>`,
      "a.xml": '<!DOCTYPE a PUBLIC "-//A//EN" "gone.dtd"><a>&e;</a>',
      "a.xsl": sheet('<xsl:import href="urn:lib:base.xsl"/>'),
      "lib/base.xsl": root("{.} {doc('urn:lib:b.xml')}"),
      "lib/a.dtd": '<!ENTITY e "one">',
      "lib/b.xml": "<b>two</b>",
    });
    expect(run("a.xsl a.xml --catalog catalog.xml").stdout).toBe("one two");
    expect(run("a.xsl a.xml").stderr).toMatch(/XTSE0165.*urn:lib:base.xsl is no local file.*catalog/);
  });

  it("compiles once for many documents, shows progress, and goes on after a failure", () => {
    const { run, list, read } = folderWith({
      "in/a.xml": "<p>1</p>",
      "in/bad.xml": "<p>\n<q></p>",
      "in/more/a.xml": "<p>2</p>",
      "a.xsl": root(
        "<html>{.}</html>",
        `<xsl:variable name="v" static="yes" select="trace(1, 'compiling')"/>
        <xsl:template name="t" use-when="$v"/>`,
      ),
    });
    const { status, stderr } = run("a.xsl in/a.xml in/bad.xml in/more/a.xml -o out");
    expect([status, list("out")]).toEqual([1, ["a.html", "more", join("more", "a.html")]]);
    expect(read("out/more/a.html")).toContain("<html>2</html>");
    expect(stderr.match(/compiling/g)).toHaveLength(1);
    expect(stderr).toMatch(/\[2\/3\] in\/bad.xml\nimago: in\/bad.xml:2:\d+ IMAGO_ILL_FORMED .*\n {2}2 \| <q><\/p>/);
    expect(stderr).toMatch(/Transformed 2 documents; 1 failed.\n$/);
  });

  it("gives an error its code, place and excerpt, and leaves the output as it was", () => {
    const { run, list, read } = folderWith({
      "a.xml": "<a>x</a>",
      "a.xsl": root('<xsl:result-document href="c.txt">c</xsl:result-document>\n<xsl:value-of select="a + 1"/>\n'),
      "out/b.txt": "earlier",
    });
    const { status, stderr } = run("a.xsl a.xml -o out/b.txt");
    expect(stderr).toMatch(
      /^imago: a.xsl:2:\d+ IMAGO_XSLT_RUN FORG0001 .*\n {2}2 \| <xsl:value-of select="a \+ 1"\/>\n/,
    );
    expect([status, list("out"), read("out/b.txt")]).toEqual([1, ["b.txt"], "earlier"]);
  });

  it("writes over no input, and over no other document's result", () => {
    const { run, read } = folderWith({ "a.xml": "<a>1</a>", "a.tei": "<a>2</a>", "a.xsl": root("<b>{.}</b>", "") });
    expect(run("a.xsl a.xml -o .").stderr).toContain("a.xml cannot be written: it is an input.");
    expect(run("a.xsl a.xml a.tei -o out").stderr).toContain(
      "out/a.xml cannot be written: it holds a result of a.xml.",
    );
    expect([read("a.xml"), read("out/a.xml")]).toEqual(["<a>1</a>", expect.stringContaining("<b>1</b>")]);
  });

  it.each([
    ["gone.xsl a.xml", "gone.xsl does not exist."],
    ["a.xsl in", "in is a folder. Name its files, as in in/*.xml."],
    ["a.xsl a.xml -o a.xml/b.xml", "a.xml/b.xml cannot be written"],
    ["a.xsl a.xml --param p", 'write --param NAME=VALUE, not "p".'],
    ["a.xml a.xsl", "a.xml:1:1 IMAGO_XSLT_COMPILE XTSE0150 this is not a stylesheet"],
  ])("refuses %s", (words, message) => {
    const { run } = folderWith({ "a.xml": "<a/>", "a.xsl": root(""), "in/b.xml": "<b/>" });
    expect(run(words)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
  });
});
