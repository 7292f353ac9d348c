import { describe, expect, it } from "vitest";
import { matcher, nodesOf, pattern, selector } from "./fixtures.js";

const NODES = nodesOf(`<r xmlns:p="urn:p"><a n="1" m="x"><b n="2"/>t<b/><a><c><b n="3" xml:id="i"/></c></a></a>
  <p:a p:n="4"/><!--c--><?pi v?><b n="1"/><b n="x"/><c/><b n="3"/><b/></r>`);

const rows = (nodes) => nodes.map((node) => node.index);

function matching(text, variable) {
  const matches = matcher(text);
  return NODES.filter((node) => matches(node, variable));
}

const SELECTING = [
  ["/", "/r", "/*/a", "//b", "a", "*", "p:*", "*:a", "@*", "@n", "@p:n", "node()", "text()", "@node()"],
  ["comment() | processing-instruction('pi')", "a/b", "a//b", "r//a//b", "r/a//b", "a//@n", "a[@m]//b"],
  ["b[1]", "b[2]", "b[last()]", "b[position() = last()]", "b[position() mod 2 = 0]", "b[last() - 1]", "node()[9]"],
  ["b[@n][2]", "b[2][@n]", "b[position() > 1][2]", "b[@n][position() = last() - 1]", "*[1]/b[1]", "@*[2]"],
  ["@*[last()]", "b[number(@n)]", "b[$v]", "b[(1, @n)[last()]]", "id('i')", "id('i')/@n", "attribute(n)"],
  ["a union c", "(a|c)/b", "r/(b|c)", "r/(b|c)[3]", "(b[@n]|c)[last()]", "* except (a|b)", "@* except @n", "(@n|b)[1]"],
  [
    "b intersect *[@n]",
    "a//b except a/b",
    "a/descendant::b",
    "a/descendant::b[2]",
    "(a//b)[1]",
    "r/(a/b|c)",
    "self::c",
  ],
  ["descendant-or-self::a/b", "root()/r", "id('i')[@n]", "element-with-id('i')", "(/)[r]", "a/(c//b)/@n"],
].flat();

describe("a pattern", () => {
  it.each(SELECTING)("%s matches the nodes that it selects as an expression", (text) => {
    const selected = selector(`//(${text})`)(NODES[0], 2n);
    expect(selected).not.toEqual([]);
    expect(rows(matching(text, 2n))).toEqual(rows(selected));
  });

  it("matches a document by its element", () => {
    expect(rows(matching("document-node(element(r))"))).toEqual([0]);
    expect(matching("document-node(element(a)) | child::document-node() | element(*, xs:int)")).toEqual([]);
  });

  it("matches a variable's nodes, and what is below them", () => {
    expect(rows(matching("$v | $v/b[1]", NODES[2]))).toEqual([2, 5]);
  });

  it("matches any item by predicates on the dot", () => {
    const matches = matcher(".[. instance of xs:integer][. gt 1]");
    expect([1n, 2n, "2", NODES[1]].map((item) => matches(item))).toEqual([false, true, false, false]);
    expect([matcher(".")("a"), matcher("node()")("a")]).toEqual([true, false]);
  });

  it("has the node being matched as current()", () => {
    expect(matching("a[@n = current()/@n - 1]/b").map((node) => node.attribute("n"))).toEqual(["2"]);
  });

  it("does not match where a predicate fails", () => {
    expect(matching("r/b[xs:integer(@n) > 0]").map((node) => node.attribute("n"))).toEqual(["1", "3"]);
  });

  it("does not remember positions that depend on a local variable", () => {
    const matches = matcher("r/b[@n != $v][position() < 2]");
    const first = (value) => NODES.find((node) => matches(node, value)).attribute("n");
    expect([first("1"), first("x")]).toEqual(["x", "1"]);
  });

  it.each([
    [-1, ["."]],
    [1, [".[1]"]],
    [-0.5, ["* except a", "/", "*", "@*", "node()", "text()", "element()", "document-node()"]],
    [-0.25, ["p:*", "@*:a"]],
    [
      0,
      [
        "a",
        "(a)",
        "child::a",
        "@a",
        "processing-instruction(a)",
        "element(*, xs:untyped)",
        "document-node(element(a))",
      ],
    ],
    [0.25, ["element(a, xs:untyped)"]],
    [0.5, ["a[1]", "$v", "(a|b)[1]", "a/b", "/a", "//a", "id('a')", "key('k', $v)"]],
  ])("has the priority %d if it is one of %j", (priority, texts) => {
    expect(texts.map((text) => pattern(text)[0].priority)).toEqual(texts.map(() => priority));
  });

  it.each([
    "",
    "a/",
    "a|",
    "..",
    "parent::a",
    "a/id('x')",
    "id(@a)",
    "root(.)",
    "(.)",
    ". | a",
    "a/$v",
    "(a, b)",
    "name()",
    "1",
    "a or b",
    "a[",
    "a, b",
  ])("cannot be %j", (text) => {
    expect(() => pattern(text)).toThrow(expect.objectContaining({ code: "XTSE0340" }));
  });
});
