import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { STANDARD, XALAN } from "../../../../src/engine/dialect.js";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE, PROCESSING_INSTRUCTION } from "../../../../src/engine/xml/tree.js";
import { CODEPOINT_COLLATION, FN_NAMESPACE } from "../../../../src/engine/xpath/context.js";
import { XPathError } from "../../../../src/engine/xpath/error.js";
import { parseSequenceType, parseXPath } from "../../../../src/engine/xpath/syntax/parser.js";
import { XS_NAMESPACE, xs } from "../../../../src/engine/xpath/values/atomic-types.js";

const STATICS = {
  namespaces: Namespaces.of(Object.entries({ xs: XS_NAMESPACE, p: "urn:p" })),
  defaultElementNamespace: "",
  baseUri: undefined,
  defaultCollation: CODEPOINT_COLLATION,
  dialect: STANDARD,
};

const parse = (text, changes = {}) => parseXPath(text, { ...STATICS, ...changes });

function outcome(text, changes = {}) {
  try {
    parse(text, changes);
    return "parsed";
  } catch (error) {
    if (error instanceof XPathError) return error.code;
    throw error;
  }
}

describe("the XPath parser", () => {
  it.each([
    ["1 + 2 * 3 - 4", "(1 + (2 * 3)) - 4"],
    ["a or b and c = d to e", "a or (b and (c = (d to e)))"],
    ["a | b intersect c", "a union (b intersect c)"],
    ["-a | b", "(-a) | b"],
    ["- - -1", "-1"],
    ["//a/@b/..", "((/descendant-or-self::node())/child::a)/attribute::b/parent::node()"],
    ["div div div", "(child::div) div (child::div)"],
    ["* * *", "(child::*) * (child::*)"],
    ["if (if) then then else else", "if (child::if) then (child::then) else (child::else)"],
    ["for $for in for return return", "for $for in (child::for) return (child::return)"],
    ["for $a in 1, $b in 2 return 3", "for $a in 1 return (for $b in 2 return 3)"],
    ["a-b - c", "(child::a-b) - (child::c)"],
    ["1(: a (: nested :) ' comment :)+(::)f (: :) ( )", "1 + f()"],
    ["/ = /", "(/) = (/)"],
    ["4 treat as item() + - 5", "(4 treat as item()+) - 5"],
    ["1 cast as xs:int? instance of xs:int", "(1 cast as xs:int?) instance of xs:int"],
    ["a || b || c to d = e", "concat(a, b, c to d) = e"],
    ["-a ! b/c => f(1) => $g() cast as xs:int", "$g(f(-(a ! (b/c)), 1)) cast as xs:int"],
    ["let $a:=1, $b := 2 return 3", "let $a := 1 return (let $b := 2 return 3)"],
    ["a[?b?1?*]", "a[((.?('b'))?(1))?*]"],
    ["map{$m?a:b}", "map { ($m?a) : (child::b) }"],
    ["f(?, ?a)", "f#2(?, .?a)"],
    ["Q{ urn:p }a/Q{urn:p}*/Q{}b", "p:a/p:*/b"],
    ["map/array/function", "child::map/child::array/child::function"],
    ["function($a) {}", "function($a as item()*) as item()* { () }"],
    ["1 instance of (map(*))", "1 instance of map(xs:anyAtomicType, item()*)"],
    ["namespace-node()", "namespace::*"],
    ["attribute(a)", "attribute::a"],
    ["processing-instruction(' a ')", "processing-instruction(a)"],
  ])("reads %s as %s", (text, spelt) => {
    expect(parse(text)).toEqual(parse(spelt));
  });

  it.each([
    ["a = b = c", "(a = b) = c"],
    ["a = b < c < d", "a = ((b < c) < d)"],
    ["1div 2", "1 div 2"],
    ["a ! = b", "a != b"],
    ["-a | b", "-(a | b)"],
    ["1.5", "1.5e0"],
  ])("reads XPath 1.0's %s as %s", (text, spelt) => {
    expect(parse(text, { dialect: XALAN })).toEqual(parse(spelt));
  });

  it("gives each literal its type", () => {
    const values = parse(`12345678901234567890, 1e2, 'it''s', "(: ""a"" :)", .50`).items.map((item) => item.value);
    expect(values.slice(0, 4)).toEqual([12345678901234567890n, 100, "it's", '(: "a" :)']);
    expect([values[4].type, String(values[4])]).toEqual([xs.decimal, "0.5"]);
  });

  it.each([
    ["é", { nodeKind: ELEMENT, uri: "urn:d", local: "é" }],
    ["@a", { nodeKind: ATTRIBUTE, uri: "", local: "a" }],
    ["p:*", { nodeKind: ELEMENT, uri: "urn:p" }],
    ["*:a", { nodeKind: ELEMENT, local: "a" }],
    ["namespace::p", { nodeKind: NAMESPACE, uri: "", local: "p" }],
    ["processing-instruction()", { nodeKind: PROCESSING_INSTRUCTION }],
    ["element(*, xs:untyped?)", { nodeKind: ELEMENT, typeFits: true }],
    ["attribute(*, xs:integer)", { nodeKind: ATTRIBUTE, typeFits: false }],
    ["document-node(element())", { nodeKind: DOCUMENT, element: { nodeKind: ELEMENT } }],
  ])("resolves the node test %s", (text, test) => {
    expect(parse(text, { defaultElementNamespace: "urn:d" }).test).toEqual(test);
  });

  it("puts an unprefixed function in the namespace of the standard functions", () => {
    expect(parse("count(a)").name.uri).toBe(FN_NAMESPACE);
  });

  it("tells a step's predicate from a filter on the step", () => {
    expect([parse("ancestor::a[1]").kind, parse("(ancestor::a)[1]").kind]).toEqual(["step", "filter"]);
  });

  it("reads sequence types", () => {
    expect(parseSequenceType(" xs:date + ", STATICS)).toEqual({
      item: { kind: "atomic", type: xs.date },
      occurs: "some",
    });
    expect(parseSequenceType("empty-sequence()", STATICS).occurs).toBe("none");
    expect(() => parseSequenceType("empty-sequence()?", STATICS)).toThrow('unexpected "?"');
  });

  it.each([
    ["XPST0003", ["", "a/", "//", "/ * 5", "a = b = c", "1 to 2 to 3", "1div 2", "'a", "(: a", "f(1,)", "a b", "p :a"]],
    [
      "XPST0003",
      ["item()", "1 + if (a) then b else c", "up::a", "a[]", "1 cast as item()", "text(a)", "1 cast xs:int"],
    ],
    ["XPST0008", ["schema-element(a)", "document-node(schema-element(a))", "element(a, p:type)"]],
    ["XPST0051", ["1 instance of integer", "1 treat as xs:NMTOKENS"]],
    ["XPST0080", ["1 cast as xs:NOTATION", "1 castable as xs:anyAtomicType"]],
    ["XPST0081", ["q:a", "q:*", "$q:a", "q:f()", "schema-element(q:a)"]],
    ["XPTY0004", ["processing-instruction('a b')"]],
    ["XPST0003", ["map{1}", "[1,]", "$m?1.5", "$m?'a'", "f#a", "text#0", "map(1)", "a => 1()", "let $a in 1 return 2"]],
    ["XQST0039", ["function($a, $a) {1}"]],
  ])("answers %s to %j", (code, texts) => {
    expect(texts.map((text) => outcome(text))).toEqual(texts.map(() => code));
  });

  it("shows the place of an error", () => {
    expect(() => parse("a[@b = ]")).toThrow('expected an expression but found "]", at character 8 of: a[@b = ▶]');
  });

  it.each(["(", "a[", "f(", "1+", "a/", "- 1|", "if (1) then 1 else ", "for $a in 1 return "])(
    "refuses endless nesting of %s",
    (part) => {
      expect(() => parse(`${part.repeat(20_000)}1`)).toThrow("levels of operators");
      expect(() => parse(`${part.repeat(20_000)}1`, { dialect: XALAN })).toThrow("levels of operators");
    },
  );

  it("refuses an endless row of predicates", () => {
    expect(() => parse(`a${"[1]".repeat(501)}`)).toThrow("levels of operators");
  });

  it("reads a long list", () => {
    expect(parse(`${"1,".repeat(20_000)}1`).items).toHaveLength(20_001);
  });

  it("gives a tree or a coded error for any input", () => {
    const words =
      "a p:a * / // ( ) [ ] @ :: . .. , $ 1 1.5 'a' - | = (: :) if for in return cast as element xs:int ? { } map function ! => # Q{";
    const piece = fc.oneof(
      { arbitrary: fc.constantFrom(...words.split(" "), " "), weight: 9 },
      fc.string({ unit: "binary" }),
    );
    const property = fc.property(fc.array(piece), fc.constantFrom(XALAN, STANDARD), (pieces, dialect) => {
      expect(outcome(pieces.join(""), { dialect })).toMatch(/^(parsed|XP[A-Z]{2}\d{4})$/);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
