import { XALAN } from "../../engine/dialect.js";
import type { Step } from "../../pipeline/plan.js";
import { XPATH_VALUE_RULE, xpathWithValues } from "../../engine/xpath/request-values.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { ATTRIBUTE, NAMESPACE } from "../../engine/xml/tree.js";
import { XPathError } from "../../engine/xpath/error.js";
import { badParameter } from "../step-parameters.js";

/** Writes what an XPath selects from a node. Attributes, and values that are not nodes, become text. */
type Selection = (from: XmlNode, out: Receiver) => void;

function expressionOf(step: Step): string | undefined {
  const { xpath } = step.parameters;
  if (!xpath || !step.untrusted.includes("xpath")) return xpath;
  const expression = xpathWithValues(step.pieces?.xpath ?? ["", xpath]);
  if (expression === undefined) throw badParameter(step, "xpath", XPATH_VALUE_RULE);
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
      throw error instanceof XPathError ? badParameter(step, "xpath", `is not valid: ${error.message}`) : error;
    }
  };
  const { compileXPath } = await import("../../engine/xpath/index.js");
  const select = explained(() => compileXPath(xpath, { dialect: XALAN, namespaces }));
  const stringOf = compileXPath("string(.)", { dialect: XALAN });
  return (from, out) => {
    for (const item of explained(() => select(from))) {
      if (item instanceof XmlNode && item.kind !== ATTRIBUTE && item.kind !== NAMESPACE) item.copyTo(out);
      else out.text(stringOf(item)[0] as string);
    }
  };
}
