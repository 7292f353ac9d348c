import { XALAN } from "../../engine/dialect.js";
import { messageOf } from "../../base/errors.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { Sequence } from "../../engine/xpath/values/items.js";
import { fault } from "./instruction.js";

/** The nodes that an instruction's XPath 1.0 expression selects. */
export async function selectNodes(
  expression: string,
  from: XmlNode,
  instruction: XmlNode,
  namespaces: Namespaces = instruction.namespaces,
): Promise<XmlNode[]> {
  const { compileXPath } = await import("../../engine/xpath/index.js");
  let items: Sequence;
  try {
    items = compileXPath(expression, { dialect: XALAN, namespaces })(from);
  } catch (error) {
    throw fault(instruction, `has a faulty XPath, "${expression}": ${messageOf(error)}`);
  }
  const nodes = items.filter((item) => item instanceof XmlNode);
  if (nodes.length < items.length) throw fault(instruction, `needs nodes, but "${expression}" gives a value.`);
  return nodes;
}
