import { flag } from "../../../config/configuration.js";
import { isNCName, qname } from "../../../engine/xml/names.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { DOCUMENT, ELEMENT, TEXT, type Tree } from "../../../engine/xml/tree.js";
import { toTree, type XmlWriter } from "../../../engine/xml/xml.js";
import { fault, partsOf, partText } from "../instruction.js";
import { selectNodes } from "../select.js";

/** Without a tree, the message says why nothing is to be written. */
export interface Edit {
  readonly tree?: Tree;
  readonly message: string;
}

/** The document that a source:write or source:insert makes of `old`. */
export async function edit(instruction: XmlNode, old: Tree | undefined): Promise<Edit> {
  const [fragment] = partsOf(instruction, "fragment");
  const written = partText(instruction, "path") ?? (instruction.name.local === "write" ? "" : undefined);
  if (!fragment || written === undefined)
    throw fault(instruction, `needs a ${fragment ? "path" : "fragment"} element.`);
  const path = written.replace(/^\//, "");
  if (!old && !flag(instruction.attribute("create"), true)) return { message: "create not allowed" };
  const parent = await reach(path, old ?? toTree(() => {}), instruction);
  const content = copyOfChildren(fragment, parent.kind === DOCUMENT);
  if (!old) {
    return {
      tree: append(parent, content),
      message: path ? `content appended to: ${path}` : "entire source overwritten",
    };
  }

  const message = `content inserted at: ${path}`;
  const replace = partText(instruction, "replace");
  let replaced = replace ? await find(replace, parent, instruction) : undefined;
  while (replaced && !replaced.parent?.is(parent)) replaced = replaced.parent;
  if (!replaced) return { tree: append(parent, content), message };
  if (!flag(instruction.attribute("overwrite"), true)) return { message: "replace failed, no overwrite allowed." };
  if (replaced.kind !== ELEMENT && replaced.index < parent.tree.content(parent.index)) {
    throw fault(instruction, "cannot replace an attribute. Replace its element.");
  }
  const done = { tree: substitute(replaced, content), message: `${message}, replacing: ${replace}` };
  const reinsert = partText(instruction, "reinsert");
  if (!reinsert) return done;
  // The parent comes before the change, so it has kept its number.
  const target = await find(reinsert, new XmlNode(done.tree, parent.index), instruction);
  if (target?.kind !== ELEMENT) return { message: `replace failed, could not find your reinsert path: ${reinsert}` };
  return { ...done, tree: append(target, copyOfChildren(replaced, false)) };
}

function copyOfChildren(parent: XmlNode, dropsSpace: boolean): XmlWriter {
  return (out) => {
    for (const child of parent.children()) {
      if (!dropsSpace || child.kind !== TEXT || child.stringValue.trim()) child.copyTo(out);
    }
  };
}

/** As in Cocoon, a path of plain names takes them as written, whatever their namespace. */
async function find(path: string, from: XmlNode, instruction: XmlNode): Promise<XmlNode | undefined> {
  const names = path.split("/");
  const isPlain = names.every((name) => name.split(":").every(isNCName));
  const expression = isPlain ? names.map((name) => `*[name()='${name}']`).join("/") : path;
  return (await selectNodes(expression, from, instruction))[0];
}

/** The element at a path, in a tree that has gained whichever steps it lacked. */
async function reach(path: string, tree: Tree, instruction: XmlNode): Promise<XmlNode> {
  let node = new XmlNode(tree);
  const found = path ? await find(path, node, instruction) : node;
  if (found) {
    if (found.kind > ELEMENT) throw fault(instruction, `has the path "${path}", which must lead to an element.`);
    return found;
  }
  for (const step of path.match(/(?:[^/[]|\[(?:'[^']*'|"[^"]*"|[^\]'"])*\])+/g) ?? []) {
    const next = await find(step, node, instruction);
    node = next ?? new XmlNode(append(node, elementFor(step, instruction)), node.tree.end(node.index));
  }
  return node;
}

/** Makes `<tea id="a"/>` of `tea[@id='a']`. */
function elementFor(step: string, instruction: XmlNode): XmlWriter {
  const [name] = step.split("[");
  if (!isNCName(name)) throw fault(instruction, `cannot make an element for "${step}" in its path.`);
  const tests = [...step.matchAll(/@([^\s=]+)\s*=\s*(?:'([^']*)'|"([^"]*)"|([\d.]+))/g)];
  const attributes = new Map(tests.map(([, local, single, double, number]) => [local, single ?? double ?? number]));
  return (out) => {
    out.startElement(qname(name));
    for (const [local, value] of attributes) {
      if (isNCName(local)) out.attribute(qname(local), value);
    }
    out.endElement();
  };
}

function append(parent: XmlNode, content: XmlWriter): Tree {
  return substitute(parent, (out) => {
    if (parent.kind === ELEMENT) parent.copyStartTo(out);
    copyOfChildren(parent, false)(out);
    content(out);
    if (parent.kind === ELEMENT) out.endElement();
  });
}

/** A copy of the target's tree, with `content` in its place. */
function substitute(target: XmlNode, content: XmlWriter): Tree {
  const { tree } = target;

  function write(node: XmlNode, out: Receiver): void {
    if (node.is(target)) return content(out);
    if (target.index < node.index || target.index >= tree.end(node.index)) return node.copyTo(out);
    if (node.kind === ELEMENT) node.copyStartTo(out);
    for (const child of node.children()) write(child, out);
    if (node.kind === ELEMENT) out.endElement();
  }

  return toTree((out) => {
    if (tree.facts.doctype) out.doctype(tree.facts.doctype);
    write(new XmlNode(tree), out);
  });
}
