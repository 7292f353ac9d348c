import { ImagoError } from "../../base/errors.js";
import { TreeBuilder } from "../../engine/xml/builder.js";
import { XmlNode } from "../../engine/xml/node.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { ELEMENT, type Tree } from "../../engine/xml/tree.js";

// An instruction is an element that a transformer replaces with the result of carrying it out.

export function isInstruction(node: XmlNode, namespace: string): boolean {
  return node.kind === ELEMENT && node.name.uri === namespace;
}

/** Whether a node is, or has inside it, an element of this namespace. */
export function holdsInstruction({ tree, index }: XmlNode, namespace: string): boolean {
  for (let node = index, end = tree.end(index); node < end; node++) {
    if (tree.kind(node) === ELEMENT && tree.name(node).uri === namespace) return true;
  }
  return false;
}

/** Copies nodes, but hands the outermost elements of a namespace to `perform`, one after another. */
export async function expand(
  nodes: readonly XmlNode[],
  namespace: string,
  out: Receiver,
  perform: (instruction: XmlNode) => Promise<void>,
): Promise<void> {
  // A stack, so that any depth will do. Undefined stands for an end tag.
  const pending: (XmlNode | undefined)[] = nodes.toReversed();
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) {
      out.endElement();
    } else if (node.kind !== ELEMENT) {
      node.copyTo(out);
    } else if (node.name.uri === namespace) {
      await perform(node);
    } else {
      node.copyStartTo(out);
      pending.push(undefined);
      for (const child of node.children().reverse()) pending.push(child);
    }
  }
}

/** A document with the address and DOCTYPE of `input`, whose content `write` makes from that of `input`. */
export async function rebuild(input: Tree, write: (nodes: XmlNode[], out: Receiver) => Promise<void>): Promise<Tree> {
  const out = new TreeBuilder(input.facts.uri);
  if (input.facts.doctype) out.doctype(input.facts.doctype);
  await write(new XmlNode(input).children(), out);
  return out.finish();
}

/** The child elements with this name in the instruction's own namespace. */
export function partsOf(instruction: XmlNode, local: string): XmlNode[] {
  return instruction.elements(local).filter((part) => part.name.uri === instruction.name.uri);
}

export function partText(instruction: XmlNode, local: string): string | undefined {
  return partsOf(instruction, local)[0]?.stringValue.trim();
}

export function fault(instruction: XmlNode, problem: string): ImagoError {
  return new ImagoError("IMAGO_COMPONENT", `${instruction.name.lexical} ${problem}`, instruction.location);
}

export function requiredAttribute(instruction: XmlNode, name: string): string {
  const value = instruction.attribute(name);
  if (!value) throw fault(instruction, `needs the attribute ${name}.`);
  return value;
}
