import { describe, expect, it } from "vitest";
import { collationFor } from "../../../../src/engine/xpath/collation.js";
import { evaluate } from "./evaluate.js";

const UCA = "http://www.w3.org/2013/collation/UCA";
const SAXON = "http://saxon.sf.net/collation";
const HTML = "http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive";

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
  ])("under %s, %s gives %j", (defaultCollation, expression, expected) => {
    expect(evaluate(expression, { defaultCollation })).toBe(expected);
  });

  it.each(["urn:unknown", `${UCA}?reorder=Grek;fallback=no`])("refuses %s", (uri) => {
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
