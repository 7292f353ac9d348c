import { qname } from "../../../engine/xml/names.js";
import { rootElement, type XmlNode } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { toTree } from "../../../engine/xml/xml.js";
import { FO_NAMESPACE } from "./vocabulary.js";

const OLD_EXTENSIONS = "http://xml.apache.org/fop/extensions";

function outlinesIn(parent: XmlNode): XmlNode[] {
  return parent.elements("outline").filter(({ name }) => name.uri === OLD_EXTENSIONS);
}

/** The document with FOP 0.20's fox:outline elements, which later versions ignore, as the bookmarks of XSL 1.1. */
export function withBookmarks(root: XmlNode): XmlNode {
  const outlines = outlinesIn(root);
  if (outlines.length === 0) return root;
  const [firstSequence] = root.elements("page-sequence");
  const tree = toTree((out) => {
    root.copyStartTo(out);
    for (const child of root.elements()) {
      if (firstSequence?.is(child) && root.elements("bookmark-tree").length === 0) {
        out.startElement(qname("bookmark-tree", FO_NAMESPACE));
        for (const outline of outlines) writeBookmark(outline, out);
        out.endElement();
      }
      if (!outlines.some((outline) => outline.is(child))) child.copyTo(out);
    }
    out.endElement();
  });
  return rootElement(tree) as XmlNode;
}

function writeBookmark(outline: XmlNode, out: Receiver): void {
  out.startElement(qname("bookmark", FO_NAMESPACE));
  // FOP refuses a bookmark with no destination, and only warns of one that it cannot find.
  out.attribute(qname("internal-destination"), outline.attribute("internal-destination") || "unnamed");
  out.startElement(qname("bookmark-title", FO_NAMESPACE));
  out.text(outline.elements("label")[0]?.stringValue ?? "");
  out.endElement();
  for (const child of outlinesIn(outline)) writeBookmark(child, out);
  out.endElement();
}
