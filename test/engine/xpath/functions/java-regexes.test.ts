import { describe, expect, it } from "vitest";
import { evaluate } from "./evaluate.js";

// The expected matches are those of Saxon 9.9.
describe("the flag ;j", () => {
  it.each([
    ["tea teapot été thé", "\\bth.\\b|t\\B", "", "[t]ea [t]eapot é[t]é [thé]"],
    ["Éa éA", "éa", "i", "Éa [éA]"],
    ["Éa éA", "éa", "iu", "[Éa] [éA]"],
    ["aB Ab AB", "(?i:a)b", "", "aB [Ab] AB"],
    ["a.b a+b", "\\Q.\\E|\\+", "", "a[.]b a[+]b"],
    ["a1 é-_]", "[\\p{Alpha}\\p{Punct}&&[^_]]", "", "[a]1 é[-]_[]]"],
    ["αb Ж", "\\p{IsGreek}|\\p{InCyrillic}", "", "[α]b [Ж]"],
    ["a\nb\n", ".$", "", "a\n[b]\n"],
    ["a\nb\n", "^.|\\R\\z", "m", "[a]\n[b][\n]"],
    ["10kg 20m", "(?<=\\d)[a-z]+(?! )", "", "10[k]g 20[m]"],
    ["aa bB cd", "(?<x>\\w)\\k<x>", "", "[aa] bB cd"],
    ["A\tB é", "\\x41\\011\\u0042|\\x{e9}", "", "[A\tB] [é]"],
    ["aaab aaa", "a++a|b", "", "aaa[b] aaa"],
  ])("finds in %j what Java's %s does with the flags %j", (text, pattern, flags, expected) => {
    expect(evaluate(`replace('${text}', '${pattern}', '[$0]', '${flags};j')`)).toBe(expected);
  });

  it("keeps the numbers of groups beside an atomic one", () => {
    const args = "'abc abbc', '(?>(a)b|abb)(c)'";
    expect(evaluate(`replace(${args}, '$2$1', ';j')`)).toBe("ca abbc");
    expect(evaluate(`tokenize(${args}, ';j')`)).toBe("| abbc");
    expect(evaluate(`analyze-string(${args}, ';j')//*[@nr = 2]`)).toBe("c");
  });

  it.each(["a{", "\\y", "[a", "(a", "\\p{Nope}"])("refuses %s", (pattern) => {
    expect(evaluate(`matches('a', '${pattern}', ';j')`)).toBe("FORX0002");
  });

  it("leaves XPath's dialect in force under Saxon's other flags", () => {
    expect(evaluate("matches('É', '^\\i$', 'i;k')")).toBe("true");
  });
});
