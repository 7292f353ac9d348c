import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { STANDARD, XALAN } from "../../../src/engine/dialect.js";
import { XmlNode } from "../../../src/engine/xml/node.js";
import { parseXml } from "../../../src/engine/xml/parse.js";
import { compileXPath } from "../../../src/engine/xpath/index.js";
import { stringValueOf, stringValueOf1 } from "../../../src/engine/xpath/runtime/items.js";

const DOCUMENT = new XmlNode(
  parseXml('<a n="1"><b i="2">x<c>3</c><b i="9"><c>8</c></b></b><b i="5">y<c>4</c></b><d/></a>'),
);

function evaluate(text: string, dialect = STANDARD) {
  return compileXPath(text, { dialect })(DOCUMENT)
    .map(dialect === XALAN ? stringValueOf1 : stringValueOf)
    .join(" ");
}

describe("compiled XPath", () => {
  it.each([
    ["//b/c", "3 8 4"],
    ["//b[last()]/@i, /a/*[@i][last()]/@i, //c/*[last()], //d/node()[last()]", "9 5 5"],
    ["for $n in (2, 7) return (//c)[position() = $n]", "8"],
    ["//c[1]", "3 8 4"],
    ["(//c)[last()]", "4"],
    ["//b[c > 3]/@i", "9 5"],
    ["//c/ancestor::b[1]/@i", "2 9 5"],
    ["(//c[. = 8]/ancestor::b)[1]/@i", "2"],
    ["//d/preceding::c[2]", "8"],
    ["//d/preceding-sibling::*[@i][1]/@i", "5"],
    ["//@i except //b/b/@i", "2 5"],
    ["for $i in 1 to 3 return (10, 20, 30)[$i] idiv 10", "1 2 3"],
    ["if (//z) then 1 else 'no'", "no"],
    ["9007199254740992 + 1", "9007199254740993"],
    ["0.1 + 0.2", "0.3"],
    ["//z != 'a'", "false"],
    ["count(/a/namespace::*/..)", "1"],
    ["count(1 to 10000000000), count(3 to 1), count(() to 1)", "10000000000 0 0"],
    ["(5, 6, 7)[position() = 2 to 10000000000]", "6 7"],
    ["(0, 1.5, 2.0, 3e0, number('x'), 1e0 div 0)[. = (1 to 3)]", "2 3"],
    ["//c[(4 to 8) = .]", "8 4"],
    ["for $b in //b return count(//c[. = $b//c])", "2 1 1"],
    ["(1 to 5)[some $n in (1, 3) satisfies . = ($n, $n + 1)]", "1 2 3 4"],
    ["(3, 2, 1)[2 = (position(), 9)], //z[. = (1, error())]", "2"],
    ["for $n in (0, 7, 7.0, 7e0, 7.5) return $n = reverse(1 to 40)", "false true true true false"],
    ["distinct-values((true(), 'true', true(), false()))", "true true false"],
    ["2 div 3, -2 div 3, 6 div -3, 1 div 2000000000000000000", "0.666666666666666667 -0.666666666666666667 -2 0"],
  ])("evaluates %s", (text, expected) => {
    expect(evaluate(text)).toBe(expected);
  });

  it.each([
    ["string(//c)", "3"],
    ["//c + 1", "4"],
    ["'10' > '9'", "true"],
    ["1000000 * 3", "3000000"],
    ["sum(//b)", "NaN"],
    ["//z = false()", "true"],
  ])("evaluates %s as XPath 1.0 does", (text, expected) => {
    expect(evaluate(text, XALAN)).toBe(expected);
  });

  it.each([
    ["string(//c)", "XPTY0004"],
    ["(1, 2)/a", "XPTY0019"],
    ["//b/(c, 1)", "XPTY0018"],
    ["boolean((1, 2))", "FORG0006"],
    ["'1' = (1 to 3)", "XPTY0004"],
    ["//b[1] = (1 to 3)", "FORG0001"],
    ["$absent", "XPST0008"],
    ["absent()", "XPST0017"],
  ])("fails on %s with %s", (text, code) => {
    expect(() => evaluate(text)).toThrow(expect.objectContaining({ code }));
  });

  it("keeps any text in a literal as text", () => {
    const nasty = fc.constantFrom('"', "'", "\\", "`", "${", "\n", "\u2028", "*/", ");", "a");
    fc.assert(
      fc.property(fc.array(nasty), (pieces) => {
        const text = pieces.join("");
        expect(evaluate(`concat('${text.replaceAll("'", "''")}', '')`)).toBe(text);
      }),
      { seed: 1 },
    );
  });
});
