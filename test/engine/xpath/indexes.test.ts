import { describe, expect, it } from "vitest";
import { STANDARD, XALAN } from "../../../src/engine/dialect.js";
import { XmlNode } from "../../../src/engine/xml/node.js";
import { parseXml } from "../../../src/engine/xml/parse.js";
import { Tree } from "../../../src/engine/xml/tree.js";
import { compileXPath } from "../../../src/engine/xpath/index.js";
import { stringValueOf } from "../../../src/engine/xpath/runtime/items.js";

/** Counts how often a row is looked at. */
class WatchedTree extends Tree {
  reads = 0;

  override type(node: number): number {
    this.reads++;
    return super.type(node);
  }

  override end(node: number): number {
    this.reads++;
    return super.end(node);
  }
}

/** Two wide lists, in which some entries hold another, and a few lack attributes or have a word for a number. */
function documentOf(size: number) {
  const entry = (n: number) => {
    const attributes = n % 11 ? `id="i${n}" ref="i${(n * 7) % size}" g="${n % 9}" n="${n}"` : 'n="none"';
    return `<x ${attributes}><t>${n}</t><t>${n + 1}</t>${n % 5 ? "" : `<x id="i${n + 1}"><t>in</t></x>`}</x> `;
  };
  const list = (from: number) => `<l><h/>${Array.from({ length: size / 2 }, (_, n) => entry(from + n)).join("")}</l>`;
  return new WatchedTree(parseXml(`<r>${list(0)}${list(size / 2)}</r>`));
}

function evaluate(expression: string, tree: Tree, dialect = STANDARD, origins = "//x") {
  const variables = new Map([["all", compileXPath("//x")(new XmlNode(tree))]]);
  const text = `for $x in ${origins} return $x/string-join(for $each in (${expression}) return string($each), ' ')`;
  return compileXPath(text, { dialect, variables: ["all"] })(new XmlNode(tree), { variables }).map(stringValueOf);
}

const AXES = ["preceding", "following", "preceding-sibling", "following-sibling"];

/** Each idiom, and the same written so that no index serves it. */
const IDIOMS = [
  ...AXES.flatMap((axis) => [
    [`count(${axis}::x)`, `count((${axis}::node())[name() = 'x'])`],
    [`count(${axis}::*[@g = '3'])`, `count((${axis}::*)[@g = '3'])`],
    [`${axis}::*[@id = $x/@ref]/@n`, `(${axis}::*)[@id = $x/@ref]/@n`],
    [`@g = ${axis}::x/@g`, `@g = (${axis}::*)[name() = 'x']/@g`],
    [`count(${axis}::h[1])`, `count((${axis}::*)[name() = 'h'][1])`],
  ]),
  ["count(../x), count(//t), count(../h)", "count((../*)[self::x]), count((//*)[self::t]), count((../*)[self::h])"],
  ["count(ancestor::l/x)", "count((ancestor::l/*)[self::x])"],
  ["//x[@id = $x/@ref]/@n", "(//x)[@id = $x/@ref]/@n"],
  ["//x[@id = $x/@ref][1]/t", "//x[boolean(@id = $x/@ref)][1]/t"],
  ["../x[t = $x/t[. != 'in'] and @g]/@n", "(../x)[t = $x/t[. != 'in'] and @g]/@n"],
  ["//x[concat('#', $x/@ref) eq concat('#', @id)][@id and $x/@ref]/@n", "(//x)[@id = $x/@ref]/@n"],
  ["$all[@id = $x/(@id, @ref)]/@n", "(//x)[@id = $x/(@id, @ref)]/@n"],
  ["$all[t = $x/t[. != 'in']]/@n", "(//x)[t = $x/t[. != 'in']]/@n"],
  ["following-sibling::x[position() < 3]/@n", "(following-sibling::x)[3 > position()]/@n"],
  ["(following-sibling::x/@id)[1]", "reverse(following-sibling::x/@id)[last()]"],
];
/** These are right, but are not claimed to be linear. */
const NOT_LINEAR = /\(@id, @ref\)|\[\. != 'in'\]| eq /;

describe("indexed steps", () => {
  const tree = documentOf(300);

  it.each(IDIOMS)("give for %s what a scan gives", (indexed, scanned) => {
    const origins = "(/, //x, //x[3]/@*, //x[3]/namespace::*, //h)";
    expect(evaluate(indexed, tree, STANDARD, origins)).toEqual(evaluate(scanned, tree, STANDARD, origins));
  });

  it.each(IDIOMS.filter(([idiom]) => !NOT_LINEAR.test(idiom)))("read the tree in linear time for %s", (idiom) => {
    const [small, large] = [documentOf(600), documentOf(1800)].map((each) => {
      evaluate(idiom, each);
      return each.reads;
    });
    expect(large / small).toBeLessThan(4.5);
  });

  it.each(["number($x/@n)", "$x/@g = 3", "(1, $x/@id)"])("leave a comparison with %s to the usual rules", (value) => {
    expect(evaluate(`count(//x[@g = (${value})])`, tree, XALAN)).toEqual(
      evaluate(`count((//x)[@g = (${value})])`, tree, XALAN),
    );
  });

  it("raise no error for a node that the step never reaches", () => {
    const numbers = parseXml(`<r><l>${'<x n="5"/>'.repeat(300)}</l><x n="none"/></r>`);
    expect(evaluate("count(preceding-sibling::x[@n > 1])", numbers, STANDARD, "//l/x").at(-1)).toBe("299");
  });
});
