import { getEncoding } from "encoding-sniffer";
import { encodeXML, escapeUTF8 } from "entities";
import iconv from "iconv-lite";

const HTML = /^text\/html\b/i;
const XML = /^(?:application\/xhtml\+xml|(?:text|application)\/xml)\s*(?:;|$)/i;
const XHTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
/** The end of the root, and of a body just before it. Only comments and processing instructions may follow. */
const XHTML_END = /(?:<\/(?:[\w.-]+:)?body\s*>\s*)?<\/(?:[\w.-]+:)?html\s*>(?:\s|<!--(?:(?!--)[^])*-->|<\?[^>]*>)*$/;
/** Browsers drop a script that follows a frameset. */
const HTML_END = /<frameset[\s>]|(?:<\/body>\s*)?(?:<\/html>\s*)?$/i;

export function mayBePage(contentType: string): boolean {
  return HTML.test(contentType) || XML.test(contentType);
}

/** The page with a script element added, and every other byte as it was. Nothing for XML that is not XHTML. */
export function withScript(
  page: Uint8Array,
  contentType: string,
  src: string,
  mistakes: readonly string[],
): Buffer | undefined {
  const isHtml = HTML.test(contentType);
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  const encoding = getEncoding(page, { transportLayerEncodingLabel });
  // In every other encoding that browsers know, markup is ASCII. Latin-1 carries the rest through untouched.
  const carrier = /^utf-16/i.test(encoding) ? encoding : "latin1";
  const text = iconv.decode(Buffer.from(page), carrier, { stripBOM: false });
  if (!isHtml && !text.includes(XHTML_NAMESPACE)) return undefined;
  const at = text.search(isHtml ? HTML_END : XHTML_END);
  if (at < 0) return undefined;
  // In ASCII, which fits any encoding.
  const data = mistakes.length > 0 ? ` data-mistakes="${encodeXML(JSON.stringify(mistakes))}"` : "";
  const script = `<script${isHtml ? "" : ` xmlns="${XHTML_NAMESPACE}"`} src="${escapeUTF8(src)}" async=""${data}></script>`;
  return iconv.encode(text.slice(0, at) + script + text.slice(at), carrier);
}
