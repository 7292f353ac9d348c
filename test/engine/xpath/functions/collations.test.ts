import { describe, expect, it } from "vitest";
import { collationFor } from "../../../../src/engine/xpath/collation.js";
import { evaluate } from "./evaluate.js";

const UCA = "http://www.w3.org/2013/collation/UCA";
const SAXON = "http://saxon.sf.net/collation";
const HTML = "http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive";
const byRules = (rules) => `${SAXON}?rules=${encodeURIComponent(rules)}`;

describe("collations", () => {
  it.each([
    [HTML, "compare('aB', 'Ab'), compare('é', 'É'), substring-after('xABy', 'ab')", "0|1|y"],
    [`${UCA}?strength=primary`, "distinct-values(('b', 'Straße', 'a', 'STRASSE', 'Á'))", "b|Straße|a"],
    [`${UCA}?strength=primary`, "substring-before('die Straße', 'STRASSE'), ends-with('café', 'FE')", "die |true"],
    [
      `${UCA}?strength=primary;alternate=blanked`,
      "substring-after('a*b-c*d', 'bc'), starts-with('-a', 'A')",
      "*d|true",
    ],
    [`${UCA}?strength=secondary`, "index-of(('a', 'á', 'A'), 'a'), contains('café', 'FE')", "1|3|false"],
    [`${UCA}?lang=sv`, "max(('z', 'ä'))", "ä"],
    [`${UCA}?backwards=yes`, "compare('côte', 'coté'), compare('côte', 'Côte')", "-1|-1"],
    [`${UCA}?strength=secondary;caseLevel=yes`, "compare('a', 'A'), compare('a', 'ａ')", "-1|0"],
    [`${UCA}?numeric=yes`, "contains('a10', '1')", "FOCH0004"],
    [`${SAXON}?lang=en;ignore-case=yes`, "deep-equal('a', 'A'), deep-equal('a', 'á')", "true|false"],
    [`${SAXON}?alphanumeric=yes`, "compare('p9', 'p10')", "-1"],
    [`${SAXON}?alphanumeric=codepoint`, "sort(('p10', 'a', 'p9', 'Z'))", "Z|a|p9|p10"],
    [`${SAXON}?strength=tertiary;ignore-case=yes`, "compare('a', 'A')", "-1"],
    [`${SAXON}?strength=primary;case-order=upper-first`, "compare('a', 'A')", "1"],
    [`${SAXON}?ignore-symbols=yes`, "compare('a_c', 'ab')", "-1"],
    [byRules("< a,A < c < ch < d"), "sort(('z', 'd', 'ch', 'cd', 'Aa', 'ac', 'A', 'a'))", "a|A|Aa|ac|cd|ch|d|z"],
    [`${byRules("< a,A ; á < b")};strength=primary`, "distinct-values(('a', 'á', 'b', 'A'))", "a|b"],
    [`${byRules("< a,A < b,B")};case-order=upper-first`, "sort(('b', 'a', 'B', 'A'))", "A|a|B|b"],
    [byRules("; '-' < a < b < c"), "sort(('ac', 'a-b', 'ab'))", "ab|a-b|ac"],
    [byRules("< a < d < e < f & ae ; ä & d < z"), "sort(('d', 'z', 'af', 'ä', 'ae', 'ad'))", "ad|ae|ä|af|d|z"],
  ])("under %s, %s gives %j", (defaultCollation, expression, expected) => {
    expect(evaluate(expression, { defaultCollation })).toBe(expected);
  });

  it.each([
    "urn:unknown",
    `${UCA}?reorder=Grek;fallback=no`,
    `${SAXON}?class=org.example.Order`,
    ...["a < b", "< a < -", "< a <", "< a & b < c"].map(byRules),
  ])("refuses %s", (uri) => {
    expect(evaluate(`compare('a', 'b', '${uri}')`)).toBe("FOCH0002");
  });

  // The first two orders are those of java.text.Collator.
  it.each([
    [{}, ["ab", "aB", "Ab", "ab ", "ab-", "a b", "A b", "áb", "àb", "äb", "a-b", "abc", "ab c", "a bc"]],
    [{}, ["_", ",", "/", ".", "~", "(", "@", "$", "*", "&", "+", "1", "a"]],
    [{ caseOrder: "upper-first" }, ["Apple", "apple", "Banana"]],
    [{ lang: "sv" }, ["apple", "zinc", "ärm"]],
    [{ lang: "not a language" }, ["ärm", "zinc"]],
  ])("sorts as a dictionary does with %j", (options, words) => {
    expect(words.toReversed().sort(collationFor(options).compare)).toEqual(words);
  });
});
