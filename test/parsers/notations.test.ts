import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileWildcard } from "../../dist/components/matchers/wildcard-pattern.js";
import { isRecord, parseRecordPath, stepsWithin } from "../../dist/features/records/split/path.js";
import { compileJakartaRegexp } from "../../dist/engine/text/jakarta-regexp.js";
import { MatchBudget } from "../../dist/engine/text/match-budget.js";
import { formatJavaDate } from "../../dist/engine/text/java-date-format.js";
import { qname } from "../../dist/engine/xml/names.js";
import { parseXml } from "../../dist/engine/xml/parse.js";
import { compileXPath } from "../../dist/engine/xpath/index.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "../../dist/engine/xpath/format/number.js";
import { awkward, damaged, kind, oneOf, sample, sentences, stretched } from "./inputs.js";
import { expectResultsOrCodedErrors } from "./outcomes.js";

const SIZES = [300, 10_000];

const REGEXP = {
  member: kind(
    String.raw`a  a-z  😀  \d  \W  \-  \]  ^  \p{Lu}  \P{IsGreek}  \i  \u0041  &&  --  \n  (  /`,
    "«member»  «member»«member»",
  ),
  atom: kind(
    String.raw`a  b  .  ^  $  😀  \s  \w  \b  \1  \.  \x41  \012  \ud83d  \p{L}  [:alpha:]  [«member»]  [^«member»]`,
    "«atom»  («regexp»)  (?:«regexp»)  (?=«regexp»)  [«member»-[«member»]]  (a)«atom»",
  ),
  repeat: kind("*  +  ?  *?  {2}  {0,3}  {1,}  {1001}  {99999999999}"),
  regexp: kind("«atom»", "«atom»  «atom»«repeat»  «regexp»«regexp»  «regexp»|«regexp»"),
};
const regexps = (count: number) => [
  ...sample(damaged(sentences(REGEXP, "«regexp»", 4)), count),
  ...stretched(String.raw`«(»a«)»  «(?:»a«)*»  «a»  «a?»  «a|»b  «(a)»  «[a-»[b]«]»  [«a»]  «[»  a{«9»}`, SIZES),
  "\\w".repeat(40_000),
];

describe("a result or a coded error comes of any", () => {
  it("regular expression of XPath", async () => {
    const use = compileXPath("matches($s, $p, $f), replace($s, $p, '$1', $f), tokenize($s, $p, $f)", {
      variables: ["s", "p", "f"],
    });
    const inputs = regexps(1500).map((pattern, index) => [pattern, ["", "i", "x", "sm", "iq"][index % 5]]);
    await expectResultsOrCodedErrors(inputs, ([pattern, flags]) =>
      use(undefined, { variables: new Map(Object.entries({ s: ["aAb 😀\n1"], p: [pattern], f: [flags] })) }),
    );
  });

  it("regular expression of a sitemap", async () => {
    await expectResultsOrCodedErrors(regexps(1500), (pattern) =>
      ["a", "aAb 😀/1".repeat(20)].map((text) => compileJakartaRegexp(pattern)(text)),
    );
  });

  it("record path", async () => {
    const grammar = {
      step: kind("a  p:a  *  *:a  p:*  é"),
      path: kind("«step»  /«step»  //«step»", "«path»/«step»  «path»//«step»  «path» | «path»"),
    };
    const paths = [
      ...sample(damaged(sentences(grammar, "«path»")), 1000),
      ...stretched("«/a»  «//*»  «a|»a  «a»  «/»", SIZES),
    ];
    await expectResultsOrCodedErrors(paths, (path) =>
      isRecord(stepsWithin(parseRecordPath(path), qname("a")), qname("a")),
    );
  });

  it("number picture", async () => {
    const grammar = {
      digits: kind("0  #  #0  00  #,##0  #,##,###"),
      affix: kind("%  ‰  ¤  -  '#'  ''  (  😀  E0"),
      part: kind("«digits»", "«digits»  «digits».0#  .00  «affix»«part»  «part»«affix»  «part»;«part»"),
    };
    const pictures = [
      ...sample(damaged(sentences(grammar, "«part»")), 2000),
      ...stretched("«0»  0.«0»  0.«#»  «#,»0  «'»0  0«%»  0E«0»", SIZES),
    ];
    await expectResultsOrCodedErrors(
      pictures.map((picture, index) => [picture, index % 2 ? "1.0" : "2.0"]),
      ([picture, mode]) => {
        for (const number of [0, -0, -1234.5, 1e308, 5e-324, Infinity, Number.NaN, 10n ** 30n]) {
          expect(formatNumber(number, picture, DEFAULT_DECIMAL_FORMAT, mode)).not.toContain("undefined");
        }
      },
    );
  });

  it("date picture", async () => {
    const grammar = {
      component: { leaves: Array.from("YMDdFWwHhPmsfZzCE") },
      token: kind("1  01  001  1o  i  I  a  A  w  Wwo  N  n  Nn  ١  0:00  01:01t  Z  #,##0  一"),
      width: kind("1  3  *  2-2  *-3  1-*  400  9999999999"),
      marker: kind(
        "[«component»]  [«component»«token»]  [«component»,«width»]  [«component»«token»,«width»]  [[  -",
        "«marker»  «marker»«marker»",
      ),
    };
    const format = compileXPath(
      `for $d in ('2024-02-29T13:04:05.678+05:30', '-0044-03-15T00:00:00', '123456-01-01T00:00:00Z'), $l in ('en', 'de')
      return format-dateTime(xs:dateTime($d), $p, $l, (), ())`,
      { variables: ["p"] },
    );
    const pictures = [
      ...sample(damaged(sentences(grammar, "«marker»")), 1000),
      ...stretched("«[Y]»  [Y«0»1]  [f«0»]  [Y,«9»]  «[»  [D«1,»]", [300, 10_000]),
    ];
    await expectResultsOrCodedErrors(pictures, (picture) => {
      expect(
        format(undefined, { variables: new Map([["p", [picture]]]) })
          .map(String)
          .join(),
      ).not.toMatch(/undefined|NaN/);
    });
  });

  it("date pattern of Java", async () => {
    const field = {
      leaves: Array.from("GyYMLwWDdFEuaHkKhmsSzZX").flatMap((letter) =>
        [1, 2, 3, 4].map((count) => letter.repeat(count)),
      ),
    };
    const grammar = { field, pattern: kind("«field»  «field»  -  'at'  ''", "«pattern»«pattern»  «pattern» «field»") };
    const patterns = [
      ...sample(damaged(sentences(grammar, "«pattern»")), 500),
      ...stretched("«y»  «S»  «d-»  '«a»  «'»", [300, 10_000]),
    ];
    await expectResultsOrCodedErrors(patterns, (pattern) => {
      for (const time of [0, -1e14, 8e15]) {
        expect(formatJavaDate(time, pattern, { locale: "de", timeZone: "Asia/Kolkata" })).not.toMatch(/undefined|NaN/);
      }
    });
  });

  it("DTD", async () => {
    const grammar = {
      name: kind("a  e  f  p:a  xmlns  xmlns:p  xml:id  constructor"),
      text: kind("x  &e;  &f;  &#38;#60;  &#x1F600;  <b/>  <b>  %p;  &#37;q;", "«text»  «text»«text»"),
      model: kind("a  b*  (a|b)+", "(«model»,«model»)  («model»|«model»)?"),
      type: kind("CDATA  ID  IDREFS  NMTOKENS  ENTITY  (x|y)  NOTATION (n)"),
      default: kind(`#IMPLIED  #REQUIRED  #FIXED "x"  " x "  "«text»"`),
      declaration: kind(
        `<!ENTITY «name» "«text»">  <!ENTITY f SYSTEM "text">  <!ENTITY u PUBLIC "p" "s" NDATA n>  <!NOTATION n SYSTEM "s">
        <!ELEMENT a («model»)>  <!ELEMENT b (#PCDATA|a)*>  <!ATTLIST a «name» «type» «default»>  <!--c-->  <?p d?>  %p;`,
        `«declaration»«declaration»  «declaration»  <!ENTITY % q '«declaration»'>%q;  <![INCLUDE[«declaration»]]>  <![IGNORE[«declaration»]]>`,
      ),
    };
    const long = `<!ELEMENT a «(»b«)»>  «<![INCLUDE[»«]]>»  «<![IGNORE[»«]]>»  «<!ENTITY e§ "x">»  <!ATTLIST a« a§ CDATA "x"»>  «%p;»
      <!ENTITY f "«&e;»">  <!ATTLIST a b («x§|»x) "x">  <!--«-x»-->  <!ENTITY «x» "«x»">  <!ENTITY % r "&#37;r;">«%r;»`;
    const subsets = [...sample(damaged(sentences(grammar, "«declaration»")), 1500), ...stretched(long, [301, 20_000])];
    await expectResultsOrCodedErrors(
      subsets.flatMap((subset) => [
        [subset, ""],
        ["", subset],
      ]),
      ([internal, external]) => {
        const files = { dtd: `${external}<!ENTITY f "f">`, text: "<?xml encoding='UTF-8'?>t&e;" };
        const loadEntity = ({ systemId }) =>
          Object.hasOwn(files, systemId) ? { uri: systemId, bytes: Buffer.from(files[systemId]) } : undefined;
        parseXml(`<!DOCTYPE a SYSTEM "dtd" [<!ENTITY % p ""><!ENTITY e "e">${internal}]><a e="&e;">&f;</a>`, {
          loadEntity,
        });
      },
    );
  });
});

it("matches a path against any wildcard pattern, and gives parts that make the path again", () => {
  const pieces = fc.array(fc.oneof(oneOf("*  **  /  a"), awkward), { maxLength: 6 }).map((each) => each.join(""));
  const patterns = [...sample(pieces, 2000), ...stretched("«*a»  «**/»  «*»  «\\»  «a»", [300, 1500])];
  const matched = patterns.filter((pattern, index) => {
    const path = (index % 2 ? pattern : patterns[index + 1]).replace(/\\(.)|\*+/gs, (_, literal) => literal ?? "x");
    // The longest patterns need more steps than a request has by default.
    const parts = compileWildcard(pattern)(path, new MatchBudget({ "match-steps": 1e8 }))?.slice(1);
    if (parts) expect(pattern.replace(/\\(.)|\*+/gs, (_, literal) => literal ?? parts.shift())).toBe(path);
    return parts;
  });
  expect(matched.length / patterns.length).toBeGreaterThan(0.49);
  expect(matched.length / patterns.length).toBeLessThan(0.9);
});

it.each([
  ["longer than 4000 characters", `${"(".repeat(2000)}a${")".repeat(2000)}`],
  ["in place of a count", "(a?)\\1{99999999999}"],
])("refuses a sitemap's regular expression with %j", (reason, pattern) => {
  expect(() => compileJakartaRegexp(pattern)).toThrow(reason);
});
