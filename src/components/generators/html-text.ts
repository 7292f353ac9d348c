import { isAscii } from "node:buffer";
import { TextDecoder } from "@exodus/bytes/encoding.js";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import type { Content } from "../../sources/source.js";
import { charsetOf } from "../../xml/encoding.js";

const REMEDY = `Name the page's real encoding in a meta element, or in the generator's "encoding" parameter.`;

/** Decodes as a browser does, which refuses nothing. `doubt` says why the text may be garbled. */
export function decodeHtml({ bytes, contentType }: Content, userEncoding?: string): { html: string; doubt?: string } {
  const sniffer = new Sniffer({ userEncoding, transportLayerEncodingLabel: charsetOf(contentType) });
  sniffer.write(bytes);
  const { encoding, resultType } = sniffer;
  const html = new TextDecoder(encoding).decode(bytes);
  if (resultType === ResultType.DEFAULT && !isAscii(bytes)) {
    return { html, doubt: `names no encoding, and is read as ${encoding}. ${REMEDY}` };
  }
  return html.includes("\uFFFD")
    ? { html, doubt: `has characters that are not valid ${encoding}. ${REMEDY}` }
    : { html };
}
