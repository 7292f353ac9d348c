import { charsetOf, decodeStrictly, markedEncoding } from "../../engine/xml/encoding.js";
import type { Content } from "../source.js";

/**
 * The bytes for the XML parser. The charset of a message outranks the XML declaration, and a byte order mark outranks
 * both (RFC 7303, 3.2), so the text is handed over as UTF-8 with a mark.
 */
export function inStatedCharset({ bytes, contentType }: Content, uri: string): Uint8Array {
  const encoding = charsetOf(contentType);
  if (!encoding || markedEncoding(bytes)) return bytes;
  return Buffer.from(`\uFEFF${decodeStrictly(bytes, { uri, encoding, naming: "as the charset of its Content-Type" })}`);
}
