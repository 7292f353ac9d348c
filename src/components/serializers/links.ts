import { defineSerializer } from "../../pipeline/component.js";
import { XHTML_NAMESPACE } from "../../engine/xml/names.js";
import { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT } from "../../engine/xml/tree.js";
import { toTree } from "../../engine/xml/xml.js";

const XLINK_NAMESPACE = "http://www.w3.org/1999/xlink";
const IN_HTML = ["action", "background", "data", "href", "longdesc", "src"];
const IN_WML = ["href", "onenterbackward", "onenterforward", "onpick", "ontimer", "src"];

/** The attributes that hold links, by their element's namespace. */
const LINK_ATTRIBUTES = new Map([
  ["", [...IN_HTML, ...IN_WML, "about", "discuri"]],
  [XHTML_NAMESPACE, IN_HTML],
  ["http://www.w3.org/2001/XInclude", ["href"]],
  ["http://www.wapforum.org/2001/wml", IN_WML],
  ["http://www.w3.org/2002/01/P3Pv1", ["about", "discuri", "service", "src"]],
]);

const LEADS_TO_NO_PAGE = /^(?:$|#|mailto:|news:|javascript:)|:\/\//;

/** Lists the links that a crawler of the site would follow, one a line. */
export const linksSerializer = defineSerializer({
  name: "links",
  javaClasses: ["org.apache.cocoon.serialization.LinkSerializer"],
  serialize(input, step) {
    const tree = toTree(input);
    let lines = "";
    for (let node = 0; node < tree.size; node++) {
      if (tree.kind(node) !== ELEMENT) continue;
      for (const link of linksOf(new XmlNode(tree, node))) {
        // Browsers drop line ends from a URL too.
        if (!LEADS_TO_NO_PAGE.test(link)) lines += `${link.split("#")[0].replace(/[\r\n]/g, "")}\n`;
      }
    }
    return { body: new TextEncoder().encode(lines), contentType: step.mimeType ?? "application/x-cocoon-links" };
  },
});

function linksOf(element: XmlNode): string[] {
  const names = LINK_ATTRIBUTES.get(element.name.uri) ?? [];
  const links = element
    .attributes()
    .filter(({ name }) => name.uri === "" && names.includes(name.local))
    .map((attribute) => attribute.stringValue);
  const target = element.attribute("href", XLINK_NAMESPACE);
  const type = element.attribute("type", XLINK_NAMESPACE) ?? "simple";
  return target !== undefined && ["simple", "locator"].includes(type) ? [...links, target] : links;
}
