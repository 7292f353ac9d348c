import { XmlNode } from "../../../src/engine/xml/node.js";
import { parseXml } from "../../../src/engine/xml/parse.js";
import { COMMENT, DOCUMENT, PROCESSING_INSTRUCTION, TEXT } from "../../../src/engine/xml/tree.js";

/** A tree as unescaped text, with names as `{uri}local`. */
export function outline(tree, node = new XmlNode(tree)) {
  const nameOf = ({ name }) => (name.uri ? `{${name.uri}}${name.local}` : name.local);
  if (node.kind === TEXT) return node.stringValue;
  if (node.kind === COMMENT) return `<!--${node.stringValue}-->`;
  if (node.kind === PROCESSING_INSTRUCTION) return `<?${nameOf(node)} ${node.stringValue}?>`;
  const children = node.children().map((child) => outline(tree, child));
  if (node.kind === DOCUMENT) return children.join("");
  const attributes = node.attributes().map((attribute) => ` ${nameOf(attribute)}="${attribute.stringValue}"`);
  return `<${nameOf(node)}${attributes.join("")}>${children.join("")}</>`;
}

/** Parses `file:///doc.xml`, with `files` beside it. */
export function parseWith(source, files = {}) {
  const loadEntity = ({ systemId, baseUri }) => {
    const { href, pathname } = new URL(systemId, baseUri);
    const content = files[pathname.slice(1)];
    return content === undefined ? undefined : { uri: href, bytes: Buffer.from(content) };
  };
  return parseXml(source, { uri: "file:///doc.xml", positions: true, loadEntity });
}

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}
