import { STANDARD } from "../../../../src/engine/dialect.js";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { NODE, one } from "../../../../src/engine/xpath/compile/code.js";
import { asArray } from "../../../../src/engine/xpath/compile/convert.js";
import { compileExpression } from "../../../../src/engine/xpath/compile/expression.js";
import { Library } from "../../../../src/engine/xpath/compile/library.js";
import { Unit } from "../../../../src/engine/xpath/compile/unit.js";
import { CODEPOINT_COLLATION } from "../../../../src/engine/xpath/context.js";
import { coreFunctions } from "../../../../src/engine/xpath/functions/index.js";
import { parseXPath } from "../../../../src/engine/xpath/syntax/parser.js";
import { XS_NAMESPACE } from "../../../../src/engine/xpath/values/atomic-types.js";
import { compilePattern } from "../../../../src/engine/xslt/patterns/compile.js";
import { parsePattern } from "../../../../src/engine/xslt/patterns/pattern.js";

const STATICS = {
  namespaces: Namespaces.of(Object.entries({ xs: XS_NAMESPACE, p: "urn:p" })),
  defaultElementNamespace: "",
  baseUri: undefined,
  defaultCollation: CODEPOINT_COLLATION,
  dialect: STANDARD,
};

const library = new Library([coreFunctions]);

export const pattern = (text) => parsePattern(text, STATICS);

/** Every node of a document, attributes too, in document order. */
export function nodesOf(xml) {
  const tree = parseXml(xml);
  return Array.from({ length: tree.size }, (_, index) => new XmlNode(tree, index));
}

/** A function of a node and of the one item that every variable holds. */
function link(generate) {
  const unit = new Unit();
  const env = {
    unit,
    statics: STATICS,
    dynamic: unit.constant({}),
    focus: { item: one("node", NODE), position: "1", size: "1" },
    variable: () => one("variable", { kind: "item" }),
    call: (call, inner) => library.compile(call, inner),
  };
  return unit.link(`return (node, variable) => ${generate(env)};`);
}

export const matcher = (text) => link((env) => compilePattern(pattern(text), "node", env));

export const selector = (text) => link((env) => asArray(compileExpression(parseXPath(text, STATICS), env), env));
