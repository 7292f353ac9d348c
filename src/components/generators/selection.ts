import type { Step } from "../../pipeline/plan.js";
import { isNCName } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { XmlNode } from "../../xml/node.js";
import type { Receiver } from "../../xml/receiver.js";
import { ATTRIBUTE, NAMESPACE } from "../../xml/tree.js";
import { Unsupported, XPathError } from "../../xpath/error.js";
import { badParameter } from "../step-parameters.js";

/** Writes what an XPath selects from a node. Attributes, and values that are not nodes, become text. */
export type Selection = (from: XmlNode, out: Receiver) => void;

/** Text from the request stays text: it may be part of a string literal, or else only a name or a number. */
function expressionOf(step: Step): string | undefined {
  const { xpath } = step.parameters;
  if (!xpath || !step.untrusted.includes("xpath")) return xpath;
  let expression = "";
  for (const [place, piece] of (step.pieces?.xpath ?? ["", xpath]).entries()) {
    const openQuote = /['"]/.exec(expression.replace(/^(?:'[^']*'|"[^"]*"|[^'"])*/, ""))?.[0];
    if (place % 2 === 0) expression += piece;
    else if (openQuote) expression += piece.replaceAll(openQuote, openQuote + openQuote);
    else if (isNCName(piece) || /^\d+$/.test(piece)) expression += piece;
    else
      throw badParameter(step, "xpath", "takes only a name or a number from the request, outside its string literals.");
  }
  return expression;
}

/** Compiles the step's `xpath` parameter, if it has one. */
export async function selectionOf(step: Step, namespaces = Namespaces.NONE): Promise<Selection | undefined> {
  const xpath = expressionOf(step);
  if (!xpath) return undefined;
  const explained = <T>(run: () => T): T => {
    try {
      return run();
    } catch (error) {
      const isOfXPath = error instanceof XPathError || error instanceof Unsupported;
      throw isOfXPath ? badParameter(step, "xpath", `is not valid: ${error.message}`) : error;
    }
  };
  const { compileXPath } = await import("../../xpath/index.js");
  const select = explained(() => compileXPath(xpath, { mode: "1.0", namespaces }));
  const stringOf = compileXPath("string(.)", { mode: "1.0" });
  return (from, out) => {
    for (const item of explained(() => select(from))) {
      if (item instanceof XmlNode && item.kind !== ATTRIBUTE && item.kind !== NAMESPACE) item.copyTo(out);
      else out.text(stringOf(item)[0] as string);
    }
  };
}
