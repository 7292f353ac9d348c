import { describe, expect, it } from "vitest";
import { TreeBuilder } from "../../../src/engine/xml/builder.js";
import { qname } from "../../../src/engine/xml/names.js";
import { packTree, unpackTree } from "../../../src/engine/xml/pack.js";
import { parseXml } from "../../../src/engine/xml/parse.js";
import { serializeToString } from "../../../src/engine/xml/serialize/index.js";

describe("a tree", () => {
  it("is the same after packing", () => {
    const text = '<?a b?><a xmlns="urn:a" xmlns:p="urn:p" p:n="1">x<!--c--><b xmlns="">𝄞</b></a>';
    expect(serializeToString(unpackTree(packTree(parseXml(text), "1")))).toBe(text);
  });

  it("gives an attribute another prefix where its own is taken", () => {
    const builder = new TreeBuilder();
    builder.startElement(qname("a", "urn:one", "p"));
    builder.attribute(qname("n", "urn:two", "p"), "1");
    expect(serializeToString(builder.finish())).toBe('<p:a xmlns:p="urn:one" xmlns:ns0="urn:two" ns0:n="1"/>');
  });

  it("keeps a default namespace undeclared on a prefixed element", () => {
    const text = '<a xmlns="urn:a" xmlns:p="urn:p"><p:b xmlns=""><p:c/></p:b></a>';
    expect(parseXml(text).namespaces(3).defaultUri).toBe("");
    expect(serializeToString(parseXml(text))).toBe(text);
  });

  it("finds the previous sibling past attributes and descendants", () => {
    const tree = parseXml('<a n="1"><b><c m="2"/></b><d/></a>');
    expect([3, 6].map((node) => tree.previousSibling(node))).toEqual([-1, 3]);
  });
});
