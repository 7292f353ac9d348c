import { isNCName } from "../../../engine/xml/names.js";
import { Namespaces } from "../../../engine/xml/namespaces.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { fault } from "../instruction.js";
import { selectNodes } from "../select.js";

interface PointerPart {
  readonly scheme: string;
  readonly data: string;
}

const SCHEMES = ["xpointer", "xpath1", "element", "elementpath", "xmlns"];

/** The nodes that a pointer names. As in Cocoon, each of its parts adds what it finds. */
export async function pointAt(pointer: string, tree: Tree, instruction: XmlNode): Promise<XmlNode[]> {
  const parts = isNCName(pointer) ? [{ scheme: "element", data: pointer }] : readParts(pointer, instruction);
  // XPointer Framework, 3.3: a part of an unknown scheme is skipped.
  const known = parts.filter(({ scheme }) => SCHEMES.includes(scheme));
  if (known.every(({ scheme }) => scheme === "xmlns")) {
    throw fault(instruction, `has the pointer "${pointer}". Use an ID, element() or xpointer().`);
  }
  const found: XmlNode[][] = [];
  let namespaces = Namespaces.NONE;
  for (const part of known) {
    if (part.scheme === "xmlns") {
      const binding = /^\s*([^\s=]+)\s*=\s*(.*)$/s.exec(part.data);
      if (!binding) throw fault(instruction, `has xmlns(${part.data}). Write xmlns(prefix=namespace).`);
      namespaces = namespaces.bind(binding[1], binding[2]);
    } else {
      found.push(await selectNodes(xpathOf(part, instruction), new XmlNode(tree), instruction, namespaces));
    }
  }
  return found.flat();
}

function xpathOf({ scheme, data }: PointerPart, instruction: XmlNode): string {
  // Cocoon's own scheme: the content of the first element at a path of names.
  if (scheme === "elementpath") return `(/${data.replace(/^\//, "")})[1]/node()`;
  if (scheme !== "element") return data;
  const [id, ...positions] = data.split("/");
  if (!(id ? isNCName(id) : positions.length > 0) || !positions.every((each) => /^[1-9]\d*$/.test(each))) {
    throw fault(instruction, `has element(${data}). Write an ID, positions or both, as in element(intro/2/1).`);
  }
  return (id && `id('${id}')`) + positions.map((position) => `/*[${position}]`).join("");
}

/** XPointer Framework, 3.1: parentheses nest, and a circumflex escapes one, or itself. */
function readParts(pointer: string, instruction: XmlNode): PointerPart[] {
  const parts: PointerPart[] = [];
  let scheme = "";
  let data = "";
  let depth = 0;
  for (const [token] of pointer.matchAll(/\^[()^]|./gs)) {
    if (token === ")") depth--;
    if (depth < 0) break;
    if (depth > 0) {
      data += token.slice(-1);
    } else if (token === ")") {
      parts.push({ scheme: scheme.trim(), data });
      scheme = "";
      data = "";
    } else if (token !== "(") {
      scheme += token;
    }
    if (token === "(") depth++;
  }
  if (depth !== 0 || scheme.trim() !== "") {
    throw fault(instruction, `has the pointer "${pointer}", which is neither an ID nor of the form scheme(…).`);
  }
  return parts;
}
