import type { Output } from "../../../pipeline/component.js";
import { XHTML_NAMESPACE } from "../../../engine/xml/names.js";
import { rootElement } from "../../../engine/xml/node.js";
import { Relay } from "../../../engine/xml/relay.js";
import { charsetNamed } from "../../../engine/xml/serialize/charset.js";
import { serializeXml } from "../../../engine/xml/serialize/index.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { isRawMethod } from "../../../engine/xpath/serialize/parameters.js";
import type { OutputDefinition } from "../../../engine/xslt/output.js";
import { defaultMethod } from "../../../engine/xslt/serialize.js";
import { xsltHref } from "./instruction.js";

const TYPE_OF_METHOD = { html: "text/html", xhtml: "application/xhtml+xml", text: "text/plain" };
const TYPE_OF_NAMESPACE = new Map([
  [XHTML_NAMESPACE, TYPE_OF_METHOD.xhtml],
  ["http://www.w3.org/2000/svg", "image/svg+xml"],
]);
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+/;

/** A stylesheet that copies its source's instruction would have a browser transform the result once more. */
export class WithoutXsltInstructions extends Relay {
  override processingInstruction(target: string, value: string): void {
    if (!xsltHref(target, value)) super.processingInstruction(target, value);
  }
}

/** The response that xsl:output asks for. Browsers raise no errors of serialization, so neither does this. */
export function outputOf(result: Tree, output: OutputDefinition = {}): Output {
  const asked = isRawMethod(output.method) ? "text" : (output.method ?? defaultMethod(result));
  const mediaType =
    MEDIA_TYPE.exec(output.mediaType ?? "")?.[0].toLowerCase() ??
    (asked === "xml" ? xmlTypeOf(result) : TYPE_OF_METHOD[asked]);
  const meetsHtmlParser = mediaType === "text/html";
  const body = serializeXml(result, {
    ...output,
    method: asked === "xml" && meetsHtmlParser ? "xhtml" : asked,
    mediaType,
    literalScripts: meetsHtmlParser,
    substitutes: true,
  });
  return { body, contentType: `${mediaType}; charset=${charsetNamed(output.encoding).name}` };
}

function xmlTypeOf(result: Tree): string {
  return TYPE_OF_NAMESPACE.get(rootElement(result)?.name.uri ?? "") ?? "application/xml";
}
