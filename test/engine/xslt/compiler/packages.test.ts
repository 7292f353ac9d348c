import { describe, expect, it } from "vitest";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { toTree } from "../../../../src/engine/xml/xml.js";
import { compileStylesheet } from "../../../../src/engine/xslt/compiler.js";
import { modulesFrom } from "../../../../src/engine/xslt/modules.js";
import { parseRanges, parseVersion } from "../../../../src/engine/xslt/package-versions.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { root, value } from "./fixtures.js";

const XSLT = 'version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:f="urn:f" expand-text="yes"';
const pack = (body, attributes = 'declared-modes="no"') => `<xsl:package ${XSLT} ${attributes}>${body}</xsl:package>`;
const use = (body = "", name = "lib") => `<xsl:use-package name="${name}">${body}</xsl:use-package>`;
const override = (body, name?) => use(`<xsl:override>${body}</xsl:override>`, name);
const fn = (name, body, visibility = "public") =>
  `<xsl:function name="f:${name}" visibility="${visibility}">${body}</xsl:function>`;

/** The text of the result. Each package is the text of one version, or a list of them. */
function run(main, packages, parameters = {}) {
  const versionsOf = (name) => [packages[name] ?? []].flat();
  const parse = (text, uri) => parseXml(text, { uri, positions: true });
  const read = (uri) => {
    const [name, index] = uri.replace("file:///", "").split("/");
    return parse(versionsOf(name)[index], uri);
  };
  const host = {
    locatePackage: (name) => versionsOf(name).map((_, index) => `file:///${name}/${index}`),
    document: (uri) => parse("<d> <e/> </d>", uri),
  };
  const principal = parse(`<xsl:stylesheet ${XSLT}>${main}</xsl:stylesheet>`, "file:///main.xsl");
  const stylesheet = compileStylesheet(modulesFrom(new XmlNode(principal), read), { host });
  const source = parseXml('<doc><a k="1"/><b k="2"/></doc>');
  const given = { host, parameters: new Map(Object.entries(parameters)) };
  return toTree((out) => stylesheet.transform(source, out, given)).stringValue(0);
}

const GREETING = pack(
  fn("greet", "{f:word()} {f:secret()} {$who}") +
    fn("word", "hello") +
    fn("secret", "dear", "private") +
    fn("fixed", "!", "final") +
    '<xsl:param name="who" select="\'you\'"/>',
);
const greet = root("{f:greet()}");

describe("a used package", () => {
  it.each([
    ["lends its public components", use() + greet, "hello dear you"],
    [
      "keeps its private ones apart from its user's",
      use() + fn("secret", "mine") + root("{f:greet()}, {f:secret()}"),
      "hello dear you, mine",
    ],
    ["calls what overrides its own", override(fn("word", "{xsl:original()} again")) + greet, "hello again dear you"],
    [
      "has its parameters overridden",
      override('<xsl:param name="who" select="$xsl:original || \'rs\'"/>') + greet,
      "hello dear yours",
    ],
    [
      "keeps using what its user hides",
      use('<xsl:accept component="function" names="f:word#0" visibility="hidden"/>') + fn("word", "mine") + greet,
      "hello dear you",
    ],
    [
      "shows only what is public to function-available()",
      use() + root("{('f:word', 'f:secret') ! function-available(.)}"),
      "true false",
    ],
  ])("%s", (_, main, expected) => {
    expect(run(main, { lib: GREETING })).toBe(expected);
  });

  it("keeps its private functions from its own xsl:evaluate", () => {
    const evaluating =
      '<xsl:function name="f:run" visibility="public"><xsl:param name="x"/><xsl:evaluate xpath="$x"/></xsl:function>';
    const lib = pack(evaluating + fn("open", "open") + fn("secret", "secret", "private"));
    expect(run(use() + root("{f:run('f:open()')}"), { lib })).toBe("open");
    expect(() => run(use() + root("{f:run('f:secret()')}"), { lib })).toThrow(/f:secret\(\) is private/);
  });

  it("takes parameters from the caller", () => {
    expect(run(use() + greet, { lib: GREETING }, { who: "reader" })).toBe("hello dear reader");
  });

  it("is overridden in its own way by each package that uses it", () => {
    const lib = pack(fn("greet", "{f:word()}") + fn("word", "hello"));
    const user = (name) => pack(override(fn("word", name, "private")) + fn(name, "{f:greet()}"));
    const main = use("", "a") + use("", "b") + root("{f:a()}{f:b()}");
    expect(run(main, { lib, a: user("a"), b: user("b") })).toBe("ab");
  });

  it("has its own unnamed mode, keys, decimal formats and white space rules", () => {
    const own = (name, separator) =>
      `<xsl:template match="a">${name}</xsl:template><xsl:key name="k" match="${name}" use="1"/>
       <xsl:decimal-format minus-sign="${separator}"/>`;
    const probe = `<xsl:apply-templates select="//a"/> {key('k', 1)/@k} {format-number(-1, '0')} {count(doc('d')//text())};`;
    const lib = pack(
      `${own("b", "~")}<xsl:strip-space elements="*"/><xsl:template name="t" visibility="public">${probe}</xsl:template>`,
    );
    expect(run(use() + own("a", "^") + root(`<xsl:call-template name="t"/>${probe}`), { lib })).toBe(
      "b 2 ~1 0;a 1 ^1 2;",
    );
  });

  it("ranks the rules that its user adds to a mode above its own, whatever their priority", () => {
    const lib = pack(
      '<xsl:mode name="m" visibility="public"/><xsl:template match="a|b" mode="m" priority="9">{name()}</xsl:template>',
    );
    const added = override('<xsl:template match="a" mode="m">(<xsl:next-match/>)</xsl:template>');
    expect(run(added + root('<xsl:apply-templates mode="m"/>'), { lib })).toBe("(a)b");
  });

  it("exposes components by name and by wildcard", () => {
    const lib = pack(`<xsl:expose component="*" names="*" visibility="public"/>
      <xsl:expose component="variable" names="b" visibility="private"/>
      <xsl:variable name="a" select="1"/><xsl:variable name="b" select="2"/>`);
    expect(run(use() + root("{$a}"), { lib })).toBe("1");
    expect(() => run(use() + root("{$b}"), { lib })).toThrow(/XPST0008/);
  });

  it("needs a body for an abstract component only if that is called", () => {
    const lib = pack(fn("greet", "{f:word()}") + fn("word", "", "abstract"));
    expect(run(override(fn("word", "hi")) + greet, { lib })).toBe("hi");
    expect(run(use() + root("unused"), { lib })).toBe("unused");
    expect(() => run(use() + greet, { lib })).toThrow(/XTDE3052 f:word is abstract/);
  });

  it("is taken in the highest version of the range", () => {
    const lib = ["1.9", "1.10", "2"].map((version) => pack(fn("greet", version), `package-version="${version}"`));
    const main = (range) => `<xsl:use-package name="lib" package-version="${range}"/>${greet}`;
    expect(run(main("1.*"), { lib })).toBe("1.10");
    expect(() => run(main("3+"), { lib })).toThrow(/XTSE3000.*version 3\+, but is there in 1.9 and 1.10 and 2/);
  });

  it.each([
    ["a private function is called", use() + root("{f:secret()}"), /XPST0017/],
    ["a final one is overridden", override(fn("fixed", "?")), /XTSE3060 the function f:fixed#0 is final/],
    ["an override has nothing to override", override(fn("other", "")), /XTSE3058/],
    ["an override changes a type", override('<xsl:function name="f:word" as="text()"/>'), /XTSE3070.*its type/],
    ["a component is declared again outside xsl:override", use() + fn("word", ""), /XTSE3050.*xsl:override/],
    [
      "a final one is accepted as public",
      use('<xsl:accept component="function" names="f:fixed#0" visibility="public"/>'),
      /XTSE3040/,
    ],
    ["the package is unknown", use("", "none"), /XTSE3000.*catalog/],
    ["a package uses itself", use("", "loop"), /XTSE3005/],
    ["a package does not declare a mode", use("", "modeless"), /XTSE3085 the unnamed mode/],
  ])("is refused if %s", (_, main, error) => {
    expect(() =>
      run(main, { lib: GREETING, loop: pack(use("", "loop")), modeless: pack(root(value(".")), "") }),
    ).toThrow(error);
  });
});

describe("a range of versions", () => {
  it.each([
    ["2", ["2", "2.0.0"], ["2.0.1", "2-rc"]],
    ["2.1.*", ["2.1", "2.1.7", "2.1-rc"], ["2", "2.10"]],
    ["2.1+", ["2.1", "10"], ["2.1-rc", "2"]],
    ["to 3.*", ["0", "3.9"], ["4-rc", "4"]],
    ["1-beta to 1, 5", ["1-beta", "1-rc", "1.0", "5"], ["1-alpha", "1.1"]],
  ])("%s holds %j and not %j", (range, inside, outside) => {
    expect([...inside, ...outside].filter((version) => parseRanges(range)(parseVersion(version)))).toEqual(inside);
  });
});
