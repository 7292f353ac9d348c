import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { temporaryFolder } from "../../../support/site.js";

const DRIVER = fileURLToPath(new URL("../run.js", import.meta.url));

const CASES = [
  ["passed", "1 = 1", "<assert-true/>"],
  ["failed", "'true'", "<assert-true/>"],
  ["failed", "()", "<assert-false/>"],
  ["passed", "1 + 1", "<assert-eq>2.0</assert-eq>"],
  ["failed", "(2, 2)", "<assert-eq>2</assert-eq>"],
  ["failed", "2.0", "<assert-type>xs:integer</assert-type>"],
  ["passed", "(1, 2, 1)", "<assert-permutation>1, 1, 2</assert-permutation>"],
  ["failed", "(1, 2, 2)", "<assert-permutation>1, 1, 2</assert-permutation>"],
  ["failed", "(1, 2)", "<assert-deep-eq>2, 1</assert-deep-eq>"],
  ["passed", "/a/b, 1, 2", "<assert-xml><![CDATA[<b c='d'/>1 2]]></assert-xml>"],
  ["failed", "/a/b", "<assert-xml><![CDATA[<b/>]]></assert-xml>"],
  ["failed", "' a'", "<assert-string-value>a</assert-string-value>"],
  ["passed", "1", "<any-of><assert-empty/><assert>$result = 1</assert></any-of>"],
  ["failed", "1", "<all-of><assert-count>2</assert-count><assert>$result = 1</assert></all-of>"],
  ["failed", "1", "<not><assert>$absent</assert></not>"],
  ["passed", "1 idiv 0", '<error code="FOAR0001"/>'],
  ["other code", "error(QName('urn:mine', 'FOAR0001'))", '<error code="FOAR0001"/>'],
  ["failed", "1", '<error code="*"/>'],
];

function testCase(name: string, expression: string, assertion: string, dependencies = "") {
  return `<test-case name="${name}"><environment ref="small"/>${dependencies}
    <test>${expression}</test><result>${assertion}</result></test-case>`;
}

it("passes only the cases whose assertions hold, and runs only those for XPath 3.1 without schemas", () => {
  const cases = [
    ...CASES.map(([, expression, assertion], index) => testCase(`case-${index}`, expression, assertion)),
    testCase("query", "1", "<assert-empty/>", '<dependency type="spec" value="XQ31+"/>'),
    testCase("typed", "1", "<assert-empty/>", '<dependency type="feature" value="schemaImport"/>'),
  ];
  const folder = temporaryFolder({
    "small.xml": '<a><b c="d"/></a>',
    "catalog.xml": `<catalog xmlns="http://www.w3.org/2010/09/qt-fots-catalog">
      <environment name="small"><source role="." file="small.xml"/></environment>
      <test-set name="sample" file="fn/set.xml"/></catalog>`,
    "fn/set.xml": `<test-set>${cases.join("")}</test-set>`,
  });
  const failures = join(folder, "failures.txt");
  execFileSync(process.execPath, [DRIVER, folder, "--threads", "1", "--failures", failures]);
  const lines = readFileSync(failures, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => line.split("\t").slice(1, 3))).toEqual(
    CASES.flatMap(([status], index) => (status === "passed" ? [] : [[`case-${index}`, status]])),
  );
});
