import type { ErrorDetail } from "libxml2-wasm";
import { loadSchema } from "../../../components/transformers/validation/schema.js";
import type { Context } from "../../../pipeline/context.js";
import { rootElement, XmlNode } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import type { Problem } from "./addon.js";
import type { Catalogs } from "./catalogs.js";
import { dtdProblemsOf } from "./dtd.js";

const ERROR_LEVEL = 2;

/** `schema` is an absolute URI. Without it, the document's own DTD is meant. */
export async function problemsOf(
  tree: Tree,
  schema: string | undefined,
  context: Context,
  catalogs: Catalogs,
): Promise<Problem[]> {
  let details: ErrorDetail[];
  if (schema && !/\.dtd$/i.test(schema)) {
    const grammar = await context.remember(`add-on schema ${schema}`, (inner) => loadSchema(schema, undefined, inner));
    details = grammar.problemsOf(tree);
  } else {
    details = dtdProblemsOf(tree, schema, context, catalogs);
  }
  return details
    .filter(({ level }) => level >= ERROR_LEVEL)
    .map(({ message, xpath }) => ({ message: message.trim(), place: elementAt(tree, xpath).location }));
}

/**
 * libxml2 has seen a copy, so its lines mean nothing, but its paths hold. It writes `*` for an element of a default
 * namespace. Where a path cannot be followed to its end, the last element on the way stands for it.
 */
function elementAt(tree: Tree, path = ""): XmlNode {
  let node = new XmlNode(tree);
  for (const step of path.split("/").slice(1)) {
    const [name, position = "1"] = step.split(/[[\]]/);
    const next = node.elements().filter((each) => name === "*" || each.name.lexical === name)[Number(position) - 1];
    if (!next) break;
    node = next;
  }
  return node.parent ? node : (rootElement(tree) ?? node);
}
