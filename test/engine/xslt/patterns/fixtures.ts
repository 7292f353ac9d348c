import { STANDARD } from "../../../../src/engine/dialect.js";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { compileAlone } from "../../../../src/engine/xpath/compile.js";
import { compileXPath } from "../../../../src/engine/xpath/index.js";
import { invoke } from "../../../../src/engine/xpath/typed/build.js";
import { BOOLEAN, ITEM, one } from "../../../../src/engine/xpath/typed/types.js";
import { matcherOf } from "../../../../src/engine/xslt/check/patterns.js";
import { StylesheetNames } from "../../../../src/engine/xslt/check/names.js";
import { CODEPOINT_COLLATION } from "../../../../src/engine/xpath/context.js";
import { XS_NAMESPACE } from "../../../../src/engine/xpath/values/atomic-types.js";
import { parsePattern } from "../../../../src/engine/xslt/patterns/pattern.js";

const STATICS = {
  namespaces: Namespaces.of(Object.entries({ xs: XS_NAMESPACE, p: "urn:p" })),
  defaultElementNamespace: "",
  baseUri: undefined,
  defaultCollation: CODEPOINT_COLLATION,
  dialect: STANDARD,
};

export const pattern = (text) => parsePattern(text, STATICS);

/** Every node of a document, attributes too, in document order. */
export function nodesOf(xml) {
  const tree = parseXml(xml);
  return Array.from({ length: tree.size }, (_, index) => new XmlNode(tree, index));
}

/** A function of a node and of the one item that every variable holds. */
export function matcher(text) {
  const run = compileAlone([{ type: one(ITEM) }], ({ item }, [variable]) => {
    const names = new StylesheetNames({ functions: [], keys: [], global: () => variable });
    // To a pattern, variables are global unless there are local ones.
    const locals = { name: { fingerprint: -1 } };
    return invoke(BOOLEAN, matcherOf({ pattern: pattern(text), statics: STATICS }, { names, locals }), item);
  });
  const dynamic = {};
  return (node, variable) => run(dynamic, [variable], node, 1, 1)[0];
}

export function selector(text) {
  const run = compileXPath(text, { ...STATICS, variables: ["v"] });
  return (node, variable) => run(node, { variables: new Map([["v", [variable]]]) });
}
