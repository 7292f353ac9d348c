import { describe, expect, it } from "vitest";
import { XALAN } from "../../../../src/engine/dialect.js";
import { CASES, outcome, sheet } from "./fixtures.js";

const IN_SITE = { mistakes: "run-through" };
const STRICT = { mistakes: "refuse" };
const codesOf = ({ mistakes }) => mistakes.map(({ code }) => code);

describe("a stylesheet below 3.0 in Saxon's dialect", () => {
  it.each(CASES)("gives Saxon 9.1's page in a site, and lists its errors: $name", ({ text, page, codes }) => {
    const result = outcome(text, IN_SITE);
    expect([result.page, codesOf(result)]).toEqual([page, codes]);
  });

  it("is refused for each of those errors where mistakes are", () => {
    // XPST0080 is for a type that only Saxon 9.1 lacks.
    const faulty = CASES.filter(({ codes }) => codes.some((code) => code !== "XPST0080"));
    expect(faulty.filter(({ text }) => outcome(text, STRICT).page !== "refused")).toEqual([]);
  });

  it("fails with the static error and its line when that is reached", () => {
    const { error } = outcome(sheet('\n\n<x:value-of select="$nope"/>'), IN_SITE);
    expect(error).toMatchObject({ code: "IMAGO_XSLT_RUN", location: { line: 3 } });
    expect(error.message).toContain("XPST0008 the variable $nope is not declared");
  });

  it("runs through errors also where Xalan was asked for, and cannot run it", () => {
    const text = sheet('<x:call-template name="nope"/><x:sequence select="1"/>', "", "1.0");
    const result = outcome(text, { ...IN_SITE, dialect: XALAN });
    expect([result.page, codesOf(result)]).toEqual(["<p>[1]</p>", ["XTSE0650"]]);
  });

  it("keeps the rules of 3.0 outside a site", () => {
    expect(outcome(sheet('<x:value-of select="current-group()"/>'), STRICT).error.message).toContain("XTDE1061");
  });
});

it("runs through nothing in a stylesheet of 3.0", () => {
  expect(outcome(sheet('<x:call-template name="nope"/>', "", "3.0"), IN_SITE).page).toBe("refused");
});

describe("Xalan's dialect", () => {
  it.each([
    ['<b c="x{1"/>', "XTSE0350", '<b c="x"/>'],
    ['<b c="x}"/>', "XTSE0370", '<b c="x}"/>'],
    ['<x:if test="1 ! = 2">y</x:if>', "XPST0003", "y"],
    ["<x:copy-of select=\"processing-instruction('1 a')\"/>", "XPST0003", ""],
    ['<b x:use-attribute-sets="nope"/>', "XTSE0710", "<b/>"],
    ['<b x:exclude-result-prefixes="#default"/>', "XTSE0809", "<b/>"],
    ['<x:for-each select="r">t<x:sort/></x:for-each>', "XTSE0010", "t"],
    ['<x:for-each select="r"><x:sort order="up"/>t</x:for-each>', "XTSE0020", "t"],
  ])("lists %s, which it passes unless it is strict", (body, code, content) => {
    const text = sheet(body, "", "1.0");
    const passed = outcome(text, { ...IN_SITE, dialect: XALAN });
    expect(passed).toMatchObject({ page: `<p>[${content}]</p>`, mistakes: [{ code, isRunThrough: true }] });
    const refused = outcome(text, { ...STRICT, dialect: XALAN });
    expect(refused).toMatchObject({ page: "refused", mistakes: [{ code, isRunThrough: false }] });
  });
});

it.each(["1.0", "2.0", "3.0"])("finds all errors of a stylesheet of %s in one compile, and no more", (version) => {
  const lines = [
    '<x:variable name="v" select="1 +"/><x:value-of select="$v"/>',
    '<x:value-of select="$nope"/>',
    "<x:if>",
    '<x:value-of select="$none"/></x:if>',
    '<x:call-template name="t"/><x:call-template name="nope"/>',
  ];
  const text = sheet(lines.join("\n"), '\n<x:template name="t" match="a[">t</x:template>', version);
  const { mistakes, error } = outcome(text, { ...STRICT, dialect: XALAN });
  expect(mistakes.map(({ code, location }) => `${location.line} ${code}`).sort()).toEqual([
    "1 XPST0003",
    "2 XPST0008",
    "3 XTSE0010",
    "4 XPST0008",
    "5 XTSE0650",
    "6 XTSE0340",
  ]);
  expect(error).toMatchObject({ code: "IMAGO_XSLT_COMPILE", location: { line: 1 } });
});
