import { describe, expect, it } from "vitest";
import { Mode } from "../../../../src/engine/xslt/patterns/mode.js";
import { matcher, nodesOf, pattern } from "./fixtures.js";

const [document, , a] = nodesOf("<r><a/></r>");

function rule(template, text, precedence, lowestImported = precedence) {
  const [{ candidates, priority, certain }] = pattern(text);
  return { template, candidates, priority, precedence, lowestImported, test: certain ? undefined : matcher(text) };
}

describe("a mode", () => {
  const mode = new Mode([
    rule("imported first", "r/a", 1),
    rule("imported second", "a", 2),
    rule("earlier", "a", 3, 1),
    rule("later", "a", 3, 1),
    rule("path", "r/a", 3, 1),
    rule("other path", "x/a", 3, 1),
    rule("wildcard", "*", 3, 1),
  ]);

  it("ranks the matching rules by precedence, priority and order", () => {
    const templates = [];
    for (let found = mode.find(a); found; found = mode.findNext(found, a)) templates.push(found.template);
    expect(templates).toEqual(["path", "later", "earlier", "wildcard", "imported second", "imported first"]);
  });

  it("applies only the imports of the current rule's module", () => {
    const imported = mode.findImported(mode.find(a), a);
    expect([imported.template, mode.findImported(imported, a)]).toEqual(["imported second", undefined]);
  });

  it("finds no rule for a node that none matches", () => {
    expect(mode.find(document)).toBeUndefined();
  });
});
