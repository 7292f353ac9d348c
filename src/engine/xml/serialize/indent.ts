import { type QName, qname, XHTML_NAMESPACE, XML_NAMESPACE } from "../names.js";
import { XmlNode } from "../node.js";
import type { Receiver } from "../receiver.js";
import { ATTRIBUTE, ELEMENT, nodeType, TEXT, type Tree } from "../tree.js";
import type { SerializeOptions } from "./options.js";
import { tagOf } from "./tags.js";

const XML_SPACE = nodeType(ATTRIBUTE, qname("space", XML_NAMESPACE));
/** Deeper levels get no more spaces, so that output does not grow with the square of the depth. */
const DEEPEST = 40;

/**
 * Writes a tree with line breaks where they cannot change its meaning. It takes a tree, since whether an element
 * holds text is known only at its end.
 */
export function writeIndented(tree: Tree, out: Receiver, options: SerializeOptions): void {
  const { method = "xml", suppressIndentation = [], isStandard } = options;
  const isHtml = method !== "xml";
  const suppressed = new Set(suppressIndentation.map((name) => identity(name, isHtml)));
  const isSuppressed = (node: number): boolean =>
    suppressed.size > 0 && suppressed.has(identity(tree.name(node), isHtml));
  if (tree.facts.doctype) out.doctype(tree.facts.doctype);
  const openEnds: number[] = [];
  const step = isStandard ? "   " : "  ";
  // Cocoon keeps the white space that is there, and Saxon lays XML out anew.
  const laysOut = isStandard === true && !isHtml;
  const endsTopLines = laysOut && !new XmlNode(tree).children().some(({ kind }) => kind === TEXT);
  let afterText = false;
  const breakLine = (): void => {
    if (!afterText) out.text(`\n${step.repeat(Math.min(openEnds.length, DEEPEST))}`);
  };
  const first = tree.kind(0) === ELEMENT ? 0 : tree.content(0);
  for (let node = first; node < tree.size; ) {
    const isText = tree.kind(node) === TEXT;
    const isDropped = isText && laysOut && openEnds.length > 0;
    if (openEnds.length > 0 && !isText) breakLine();
    afterText = isText && !isDropped;
    if (tree.kind(node) === ELEMENT && !isSuppressed(node) && takesIndentation(tree, node, isHtml)) {
      new XmlNode(tree, node).copyStartTo(out);
      openEnds.push(tree.end(node));
      node = tree.content(node);
    } else {
      if (!isDropped) tree.copy(node, out);
      node = tree.end(node);
    }
    while (openEnds.at(-1) === node) {
      openEnds.pop();
      breakLine();
      out.endElement();
      afterText = false;
    }
    if (endsTopLines && openEnds.length === 0) breakLine();
  }
}

/** HTML's names are the same in any case, and with or without XHTML's namespace. */
function identity({ uri, local }: QName, isHtml: boolean): string {
  return isHtml && (uri === "" || uri === XHTML_NAMESPACE) ? local.toLowerCase() : `{${uri}}${local}`;
}

function takesIndentation(tree: Tree, element: number, isHtml: boolean): boolean {
  const space = tree.attribute(element, XML_SPACE);
  if (space >= 0 && tree.stringValue(space) === "preserve") return false;
  const { keepsSpace, isBlock, role } = tagOf(tree.name(element)).html;
  if (isHtml && (keepsSpace || !isBlock)) return false;
  const children = new XmlNode(tree, element).children();
  const elements = children.filter((child) => child.kind === ELEMENT);
  if (isHtml && role !== "head" && !elements.every((child) => tagOf(child.name).html.isBlock)) return false;
  return elements.length > 0 && !children.some((child) => child.kind === TEXT && /[^ \t\r\n]/.test(child.stringValue));
}
