import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile, evaluate, parseXml } from "imago/xslt";
import { describe, expect, it } from "vitest";
import { builtFiles } from "../support/built.js";
import { stylesheet, temporaryFolder, writeFiles } from "../support/site.js";

const sheet = (declarations: string) =>
  stylesheet(declarations, "3.0").replace(">", ' xmlns:xs="http://www.w3.org/2001/XMLSchema" expand-text="yes">');
const root = (body: string, declarations = "") =>
  sheet(`<xsl:output method="text"/>${declarations}<xsl:template match="/">${body}</xsl:template>`);

describe("a compiled stylesheet", () => {
  it("takes a document as text, bytes, a file or a node, and sees each edit of what it reads", async () => {
    const folder = temporaryFolder({ "a.xsl": root("{.}{doc('b.xml')}"), "a.xml": "<a>3</a>", "b.xml": "<b>!</b>" });
    const compiled = await compile(join(folder, "a.xsl"));
    const inputs = ["<a>1</a>", Buffer.from("<a>2</a>"), pathToFileURL(join(folder, "a.xml")), parseXml("<a>4</a>")];
    expect(inputs.map((input) => compiled.transform(input).text())).toEqual(["1!", "2!", "3!", "4!"]);
    writeFiles(folder, { "b.xml": "<b>?</b>" });
    expect(compiled.transform("<a>5</a>").text()).toBe("5?");
  });

  it("reads no file for a document that is given as text", async () => {
    const secret = pathToFileURL(join(temporaryFolder({ "s.xml": "<s>secret</s>" }), "s.xml"));
    const compiled = await compile(root("{.}"));
    const text = `<!DOCTYPE a [<!ENTITY e SYSTEM "${secret.href}">]><a>&e;</a>`;
    expect(() => compiled.transform(text)).toThrow(/entity/);
    expect(() => compiled.transform(secret.href)).toThrow(/pathToFileURL/);
    expect(compiled.transform(text, { base: secret }).text()).toBe("secret");
  });

  it("takes static parameters when it is compiled, and others at any time", async () => {
    const declarations = `<xsl:param name="s" static="yes" select="0"/><xsl:param name="n" as="xs:integer*"/>`;
    const compiled = await compile(root("{$s} {sum($n)}", declarations), { parameters: { s: 1, n: "2" } });
    expect(compiled.transform("<a/>").text()).toBe("1 2");
    expect(compiled.transform("<a/>", { parameters: { n: [3, 4n] } }).text()).toBe("1 7");
    expect(() => compiled.transform("<a/>", { parameters: { s: 2 } })).toThrow("$s is static");
  });

  it("gives its further results and messages, and a result as a node for the next stylesheet", async () => {
    const body = '<xsl:message>hi</xsl:message><xsl:result-document href="b.txt">b</xsl:result-document><p>a</p>';
    const compiled = await compile(root(body));
    const messages: string[] = [];
    const result = compiled.transform("<a/>", {
      output: "file:///out/a.txt",
      onMessage: (text) => messages.push(text),
    });
    expect([messages, result.documents.get("file:///out/b.txt")?.text()]).toEqual([["hi"], "b"]);
    expect((await compile(root("{name(*)}"))).transform(result.values()[0]).text()).toBe("p");
  });

  it("takes and gives data, and starts at any node", async () => {
    const compiled = await compile(
      sheet(`<xsl:output method="json"/><xsl:param name="data"/>
        <xsl:template match="b"><xsl:sequence select="map { string(): $data?list?*[2] }"/></xsl:template>`),
    );
    const [b] = evaluate("//b", "<a>no<b>key</b></a>");
    const result = compiled.transform(b, { parameters: { data: { list: [1, [true]] } } });
    expect([result.method, result.values(), result.text()]).toEqual(["json", [{ key: [true] }], '{"key":[true]}']);
  });

  it("throws errors with a code and a place", async () => {
    await expect(compile(root("\n{1 +}"), { base: "file:///a.xsl" })).rejects.toMatchObject({
      code: "IMAGO_XSLT_COMPILE",
      message: expect.stringMatching(/^XPST0003 /),
      location: { uri: "file:///a.xsl" },
    });
  });
});

describe("evaluate", () => {
  it.each([
    ["count(//b), 1.5, 1e0, 12345678901234567890", [2, 1.5, 1, 12345678901234567890n]],
    ["//b/string(), true(), data(//@n), xs:date('2020-01-02')", ["x", "y", true, "7", "2020-01-02"]],
    ["//c", []],
  ])("gives %s as JavaScript values", (expression, values) => {
    expect(evaluate(expression, '<a n="7"><b>x</b><b>y</b></a>')).toEqual(values);
  });

  it("gives nodes that it takes again", () => {
    const namespaces = { "": "urn:a" };
    const [b] = evaluate("/a/b", '<a xmlns="urn:a"><b/><c>next</c></a>', { namespaces });
    expect(evaluate("string(following-sibling::c)", b, { namespaces })).toEqual(["next"]);
  });

  it("passes data through unchanged", () => {
    const data = { list: [1, [2.5, null], { deep: true }], ["__proto__"]: "own", byNumber: new Map([[1, "one"]]) };
    expect(evaluate("$data", undefined, { variables: { data } })).toEqual([data]);
    expect(evaluate("map:size(.), ?list?1", data)).toEqual([3, 1]);
    const variables = { when: new Date(0), list: [1, 2] };
    expect(evaluate("year-from-dateTime($when), count($list)", undefined, { variables })).toEqual([1970, 2]);
  });

  it("refuses what has no counterpart, and gives an error its code", () => {
    expect(() => evaluate("$f", undefined, { variables: { f: () => 1 } })).toThrow(TypeError);
    expect(() => evaluate("1 div 0")).toThrow(/^FOAR0001 /);
  });
});

it("loads nothing of the server", () => {
  const program = `import { Session } from "node:inspector";
    const { compile } = await import("imago/xslt");
    (await compile(${JSON.stringify(root("{.}"))})).transform("<a/>").text();
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => console.log(params.url));
    session.post("Debugger.enable");`;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" });
  const loaded = (modules: RegExp) => builtFiles(modules).filter((path) => stdout.includes(path));
  expect(loaded(/^engine.xml.tree/)).toHaveLength(1);
  expect(loaded(/^(?:admin|cli|config|features|http|pipeline|site|sitemap|threads|tools)\b/)).toEqual([]);
  expect(stdout).not.toMatch(/node_modules\/(?:fastify|pino|pg|sharp|saxon-js|better-sqlite3)\//);
});
