import { describe, expect, it, vi } from "vitest";
import { STANDARD, XALAN } from "../../../../src/engine/dialect.js";
import { untyped } from "../../../../src/engine/xpath/values/items.js";
import { Key } from "../../../../src/engine/xslt/patterns/keys.js";
import { nodesOf, pattern, selector } from "./fixtures.js";

const [root, , group] = nodesOf(`<r><g><a k="1">A</a><b k="x">B</b></g><a k="X">C</a><a k="1">D</a></r>`);

const rule = (match, use) => ({ candidates: pattern(match)[0].candidates, use });
const keyOf = (rules, options) => new Key(rules, { name: "k", dialect: STANDARD, lasting: false, ...options });
const found = (key, values, top = root) =>
  key
    .find(values, top, {})
    .map((node) => node.stringValue)
    .join("");

describe("a key", () => {
  const byK = selector("data(@k)");

  it("gives each node once, in document order, from all its definitions", () => {
    const key = keyOf([rule("*", byK), rule("a", byK)]);
    expect([found(key, "1"), found(key, ["X", untyped("x"), "1", "1"]), found(key, undefined)]).toEqual([
      "AD",
      "ABCD",
      "",
    ]);
  });

  it("looks only below the node that it is given", () => {
    expect(found(keyOf([rule("a", byK)]), "1", group)).toBe("A");
  });

  it("compares values by their types, and finds no NaN", () => {
    const key = keyOf([rule("a", selector("number(@k)"))]);
    expect([found(key, 1n), found(key, "1"), found(key, Number.NaN)]).toEqual(["AD", "", ""]);
  });

  it("compares values as strings in XSLT 1.0", () => {
    expect(found(keyOf([rule("a", byK)], { dialect: XALAN }), 1)).toBe("AD");
  });

  it("compares strings by its collation", () => {
    const { compare } = new Intl.Collator("en", { sensitivity: "base" });
    expect(found(keyOf([rule("*", byK)], { collation: compare }), "x")).toBe("BC");
  });

  it.each([
    [false, 2],
    [true, 1],
  ])("that is lasting (%s) is built %d times in two transformations", (lasting, builds) => {
    const use = vi.fn(byK);
    const key = keyOf([rule("b", use)], { lasting });
    for (const state of [{}, {}]) for (const value of ["x", "y"]) key.find(value, root, state);
    expect(use).toHaveBeenCalledTimes(builds);
  });

  it("refuses to be defined by itself", () => {
    const key = keyOf([rule("a", (node, state) => key.find("1", node, state).length)]);
    expect(() => found(key, "1")).toThrow(expect.objectContaining({ code: "XTDE0640" }));
  });
});
