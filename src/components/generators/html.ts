import { isUtf8 } from "node:buffer";
import { getEncoding } from "encoding-sniffer/sniffer";
import { flag } from "../../config/configuration.js";
import { defineGenerator } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import { registeredName } from "../../engine/xml/charsets.js";
import { charsetOf } from "../../engine/xml/encoding.js";
import { type QName, qname, XHTML_NAMESPACE } from "../../engine/xml/names.js";
import { XmlNode } from "../../engine/xml/node.js";
import { Relay } from "../../engine/xml/relay.js";
import { toTree, type Xml } from "../../engine/xml/xml.js";
import { asPosted, POSTED_URI, postedContent } from "./posted.js";
import { textOf } from "./read-text.js";
import { selectionOf } from "./selection.js";

const HTML_TYPES = /^(?:text\/(?:plain|html|xml)|application\/(?:xhtml\+)?xml)\b/i;

/** Emits the HTML at `src`, or else the HTML that was posted, as XHTML. */
export const htmlGenerator = defineGenerator({
  name: "html",
  javaClasses: ["org.apache.cocoon.generation.HTMLGenerator"],
  generate: (step, context) => generateHtml(step, context, true),
});

/** The same, in no namespace unless the page itself declares XHTML's. */
export const nekoHtmlGenerator = defineGenerator({
  name: "nekohtml",
  javaClasses: ["org.apache.cocoon.generation.NekoHTMLGenerator"],
  generate: (step, context) => generateHtml(step, context, false),
});

async function generateHtml(step: Step, context: Context, isAlwaysXhtml: boolean): Promise<Xml> {
  const source = step.src ? context.open(srcWithQuery(step, context)) : undefined;
  const content = source ? await source.content() : postedContent(step, context, HTML_TYPES);
  const sniffed = getEncoding(content.bytes, {
    userEncoding: step.parameters.encoding,
    transportLayerEncodingLabel: charsetOf(content.contentType),
    defaultEncoding: isUtf8(content.bytes) ? "UTF-8" : "windows-1252",
    // Browsers heed a meta element that comes late, too.
    maxBytes: content.bytes.length,
  });
  // The sniffer has one name for Shift_JIS and windows-31j. Browsers mean the second, unless the site says otherwise.
  const named = step.parameters.encoding ?? charsetOf(content.contentType) ?? "";
  const isWindows = sniffed === "Shift_JIS" && registeredName(named).toLowerCase() !== "shift_jis";
  const encoding = isWindows ? "windows-31j" : sniffed;
  const { parseHtml } = await import("./html-to-xml.js");
  const { tree, declaresXhtml } = parseHtml(textOf(content, source?.uri ?? POSTED_URI, encoding));
  const select = await selectionOf(step);
  const result = toTree((out) => {
    // The namespace comes last, so that an XPath needs no prefixes.
    const named = isAlwaysXhtml || declaresXhtml ? new IntoXhtml(out) : out;
    if (select) select(new XmlNode(tree), named);
    else tree.copy(0, named);
  }, source?.uri);
  return source ? result : asPosted(result);
}

function srcWithQuery({ src, parameters }: Step, { request }: Context): string {
  const query = flag(parameters["copy-parameters"]) ? request.query() : "";
  return query ? `${src}${src.includes("?") ? "&" : "?"}${query}` : src;
}

class IntoXhtml extends Relay {
  override startElement(name: QName): void {
    super.startElement(name.uri ? name : qname(name.local, XHTML_NAMESPACE));
  }
}
