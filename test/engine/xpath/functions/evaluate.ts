import { XmlNode } from "../../../../src/engine/xml/node.js";
import { parseXml } from "../../../../src/engine/xml/parse.js";
import { compileXPath } from "../../../../src/engine/xpath/index.js";
import { stringValueOf } from "../../../../src/engine/xpath/runtime/items.js";

/** The items' strings joined by "|", or the code of the error. */
export function evaluate(expression, { xml = "<empty/>", ...options } = {}) {
  const document = new XmlNode(parseXml(xml, { uri: "file:///site/page.xml" }));
  try {
    return compileXPath(expression, options)(document, options).map(stringValueOf).join("|");
  } catch (thrown) {
    if (thrown.name !== "XPathError") throw thrown;
    return thrown.code;
  }
}
