import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/library/xslt/xpath.js";

const json = "[".repeat(100_000) + "]".repeat(100_000);

describe("data that is too deep for the stack", () => {
  it("is an error of XPath as JSON", () => {
    expect(() => evaluate("parse-json($json)", undefined, { variables: { json } })).toThrow(
      /XPDY0130 .*nested too deeply/,
    );
  });

  it("is refused as the context or as a variable", () => {
    const data = JSON.parse(json);
    expect(() => evaluate("1", data)).toThrow("nested too deeply");
    expect(() => evaluate("1", undefined, { variables: { data } })).toThrow("nested too deeply");
  });
});
