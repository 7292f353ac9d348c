import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { stylesheet, temporaryFolder } from "../../support/site.js";

const DRIVER = fileURLToPath(new URL("run.js", import.meta.url));

const main = (body: string) => stylesheet(`<xsl:template name="main">${body}</xsl:template>`, "2.0");
const STYLESHEETS = {
  "good.xsl": main(`<xsl:message>hi</xsl:message><a b="1">x</a>
    <xsl:result-document href="more.xml"><more/></xsl:result-document>`),
  "broken.xsl": main('<xsl:value-of select="$absent"/>'),
};

const xml = (text: string) => `<assert-xml><![CDATA[${text}]]></assert-xml>`;
const inMore = (assertion: string) => `<assert-result-document uri="more.xml">${assertion}</assert-result-document>`;
const inMessage = (text: string) =>
  `<assert-message><assert-string-value>${text}</assert-string-value></assert-message>`;

const CASES = [
  ["passed", "good.xsl", xml("<a b='1'>x</a>")],
  ["failed", "good.xsl", xml("<a b='1'>x </a>")],
  ["failed", "good.xsl", xml("<a b='1' xmlns:p='urn:p'>x</a>")],
  ["passed", "good.xsl", "<any-of><assert>/b</assert><assert>/a/@b = 1</assert></any-of>"],
  ["failed", "good.xsl", "<all-of><assert>/b</assert><assert>/a/@b = 1</assert></all-of>"],
  ["passed", "good.xsl", '<serialization-matches>b="1"</serialization-matches>'],
  ["failed", "good.xsl", '<serialization-matches>b="2"</serialization-matches>'],
  ["passed", "good.xsl", `<all-of>${inMessage("hi")}${inMore(xml("<more/>"))}</all-of>`],
  ["failed", "good.xsl", inMessage("bye")],
  ["failed", "good.xsl", inMore(xml("<less/>"))],
  ["failed", "good.xsl", '<error code="XPST0008"/>'],
  ["passed", "broken.xsl", '<error code="XPST0008"/>'],
  ["other code", "broken.xsl", '<error code="XTSE0010"/>'],
  ["failed", "broken.xsl", "<not><assert>/a</assert></not>"],
  ["failed", "good.xsl", "<assert-count>2</assert-count>"],
  ["passed", "good.xsl", "<assert-type>document-node()</assert-type>"],
  ["failed", "good.xsl", "<assert-warning/>"],
];

function testCase(name: string, file: string, assertion: string, dependencies = "") {
  return `<test-case name="${name}"><dependencies>${dependencies}</dependencies>
    <test><stylesheet file="${file}"/><initial-template name="main"/></test><result>${assertion}</result></test-case>`;
}

it("passes only the cases whose assertions hold, and runs only those for a basic XSLT 3.0 processor", () => {
  const cases = [
    ...CASES.map(([, file, assertion], index) => testCase(`case-${index}`, file, assertion)),
    testCase("older", "good.xsl", "<assert>/b</assert>", '<spec value="XSLT20"/>'),
    testCase("typed", "good.xsl", "<assert>/b</assert>", '<feature value="schema_aware"/>'),
  ];
  const folder = temporaryFolder({
    ...STYLESHEETS,
    "catalog.xml": '<catalog><test-set name="sample" file="set.xml"/></catalog>',
    "set.xml": `<test-set><dependencies><spec value="XSLT20+"/></dependencies>${cases.join("")}</test-set>`,
  });
  const failures = join(folder, "failures.txt");
  const printed = execFileSync(process.execPath, [DRIVER, folder, "--failures", failures], { encoding: "utf8" });
  expect(printed).toContain("| sample | 17 | 6 | 1 | 10 |");
  const lines = readFileSync(failures, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => line.split("\t").slice(1, 3))).toEqual(
    CASES.flatMap(([status], index) => (status === "passed" ? [] : [[`case-${index}`, status]])),
  );
});
