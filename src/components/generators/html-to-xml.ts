import { defaultTreeAdapter, type DefaultTreeAdapterTypes as Html, parse, type Token } from "parse5";
import { currentLimits, nestedTooDeep } from "../../base/limits.js";
import {
  isNCName,
  NAME_CHARACTERS,
  type QName,
  qname,
  XHTML_NAMESPACE,
  XML_NAMESPACE,
} from "../../engine/xml/names.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import type { Tree } from "../../engine/xml/tree.js";
import { toTree } from "../../engine/xml/xml.js";

const NOT_IN_NAME = new RegExp(`[^${NAME_CHARACTERS}]`, "gu");

/** Parses as a browser does. HTML's elements come out in no namespace; those of SVG and MathML keep theirs. */
export function parseHtml(html: string): { tree: Tree; declaresXhtml: boolean } {
  // With scripting, the content of noscript would be text.
  const root = parse(html, { scriptingEnabled: false, treeAdapter: depthGuard() }).childNodes.filter(
    (node) => "tagName" in node,
  )[0];
  return {
    tree: toTree((out) => writeTree(root, out)),
    declaresXhtml: root.attrs.some(({ name, value }) => name === "xmlns" && value === XHTML_NAMESPACE),
  };
}

/** Refuses while parsing, as the parser's time grows with the square of the depth. */
function depthGuard(): typeof defaultTreeAdapter {
  const deepest = currentLimits()["document-depth"];
  let depth = 0;
  return {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > deepest) throw nestedTooDeep();
    },
    onItemPop() {
      depth--;
    },
  };
}

/** Without recursion: unclosed tags can nest a page very deep. */
function writeTree(root: Html.Element, out: Receiver): void {
  const pending: (Html.ChildNode | "end")[] = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node === "end") out.endElement();
    else if ("value" in node) out.text(node.value);
    else if ("data" in node) out.comment(node.data);
    else if ("tagName" in node) {
      writeStart(node, out);
      pending.push("end");
      const { childNodes } = "content" in node ? node.content : node;
      for (let index = childNodes.length - 1; index >= 0; index--) pending.push(childNodes[index]);
    }
  }
}

function writeStart({ tagName, namespaceURI, attrs }: Html.Element, out: Receiver): void {
  const uri: string = namespaceURI;
  out.startElement(qname(xmlName(tagName), uri === XHTML_NAMESPACE ? "" : uri));
  const kept = attrs.filter(({ name, prefix }) => !/^xmlns(?::|$)/.test(prefix || name));
  const attributes = new Map(kept.map((attribute) => [attributeName(attribute), attribute.value]));
  for (const [name, value] of attributes) out.attribute(name, value);
}

function attributeName({ name, namespace, prefix }: Token.Attribute): QName {
  if (namespace) return qname(name, namespace, prefix);
  return name.startsWith("xml:") ? qname(xmlName(name.slice(4)), XML_NAMESPACE, "xml") : qname(xmlName(name));
}

/** HTML allows names that XML does not, such as o:p and @click. */
function xmlName(name: string): string {
  const cleaned = name.replace(NOT_IN_NAME, "_");
  return isNCName(cleaned) ? cleaned : `_${cleaned}`;
}
