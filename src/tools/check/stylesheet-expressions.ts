// The expressions of a stylesheet, read from its own elements.
import { ImagoError } from "../../base/errors.js";
import { STANDARD, XALAN } from "../../engine/dialect.js";
import { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT } from "../../engine/xml/tree.js";
import { CODEPOINT_COLLATION } from "../../engine/xpath/context.js";
import { XPathError } from "../../engine/xpath/error.js";
import { parseXPath } from "../../engine/xpath/syntax/parser.js";
import { type Expr, type ExprOf, operandsOf } from "../../engine/xpath/syntax/tree.js";
import { XSLT_NAMESPACE } from "../../engine/xslt/modules.js";

const EXPRESSION_ATTRIBUTES = ["select", "test", "use", "match", "value", "group-by", "for-each-source"];
export const TEMPLATE_PART = /\{\{|\}\}|\{((?:'[^']*'|"[^"]*"|[^'"}])*)\}|[^{}]+/g;

export function elementsFrom({ tree, index }: XmlNode): XmlNode[] {
  const nodes = Array.from({ length: tree.end(index) - index }, (_, offset) => new XmlNode(tree, index + offset));
  return nodes.filter(({ kind }) => kind === ELEMENT);
}

export function expressionsOf(element: XmlNode): string[] {
  return element.attributes().flatMap(({ name, stringValue }) => {
    if (element.name.uri === XSLT_NAMESPACE && EXPRESSION_ATTRIBUTES.includes(name.local)) return [stringValue];
    return stringValue.includes("{") ? [...stringValue.matchAll(TEMPLATE_PART)].flatMap((part) => part[1] ?? []) : [];
  });
}

export function callsIn(expr: Expr | undefined): ExprOf<"call">[] {
  return expr ? [...(expr.kind === "call" ? [expr] : []), ...operandsOf(expr).flatMap(callsIn)] : [];
}

/** Nothing for an expression that neither grammar takes. The compiler reports that. */
export function parsed(text: string, { namespaces }: XmlNode): Expr | undefined {
  const statics = {
    namespaces,
    defaultElementNamespace: "",
    baseUri: undefined,
    defaultCollation: CODEPOINT_COLLATION,
  };
  for (const dialect of [STANDARD, XALAN]) {
    try {
      return parseXPath(text, { ...statics, dialect });
    } catch (thrown) {
      if (!(thrown instanceof XPathError || thrown instanceof ImagoError)) throw thrown;
    }
  }
  return undefined;
}
