import { describe, expect, it, vi } from "vitest";
import { Counter } from "../../../../src/engine/xslt/patterns/numbering.js";
import { matcher, nodesOf } from "./fixtures.js";

const NODES = nodesOf(`<r><s><n/><s><n/><n a=""/></s></s><s><x/><n/></s></r>`);

describe.each([
  ["remembering", {}],
  ["not remembering", undefined],
])("counting for xsl:number, %s,", (_, owner) => {
  it.each([
    ["single", "n", undefined, undefined, "1 1 2 1"],
    ["single", "n", "s", undefined, "1 1 1 2"],
    ["single", "n", "r", "s", "   "],
    ["multiple", "n", "s|n", undefined, "1.1 1.2.1 1.2.2 2.1"],
    ["multiple", "n", "s|n", "s/s", "1.1 2.1 2.2 2.1"],
    ["any", "n|x", undefined, undefined, "1 2 3 1 4"],
    ["any", "n", "n", "r/s", "1 2 3 1"],
    ["any", "n", "x", undefined, "   1"],
    ["any", "@a", "n|@a", undefined, "4"],
  ])("at level %s of %s, with count %s and from %s, gives %j in either order", (level, of, count, from, expected) => {
    const counting = { count: count && matcher(count), from: from && matcher(from), owner };
    const number = (nodes) => {
      const counter = new Counter(level);
      return nodes.map((node) => counter.numbers(node, counting).join("."));
    };
    const nodes = NODES.filter(matcher(of));
    expect(number(nodes).join(" ")).toBe(expected);
    expect(number(nodes.toReversed()).reverse().join(" ")).toBe(expected);
  });
});

it.each(["single", "any"])("numbers a list at level %s without testing every node for each", (level) => {
  const nodes = nodesOf(`<r>${"<n/>".repeat(200)}</r>`).slice(2);
  const counting = { count: vi.fn(matcher("n")), owner: {} };
  const counter = new Counter(level);
  expect(nodes.map((node) => counter.numbers(node, counting)[0])).toEqual(nodes.map((_, index) => index + 1));
  expect(counting.count.mock.calls.length).toBeLessThanOrEqual(2 * nodes.length);
});
