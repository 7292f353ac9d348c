import { MIMEType } from "node:util";
import iconv from "iconv-lite";
import { ImagoError } from "../../errors.js";
import type { Content } from "../source.js";

const BYTE_ORDER_MARK = /^(?:efbbbf|feff|fffe)/;
const UTF8_MARK = Buffer.from("\uFEFF");

export function charsetOf(contentType: string): string | null {
  try {
    return new MIMEType(contentType).params.get("charset");
  } catch {
    // A malformed type states nothing.
    return null;
  }
}

/**
 * The bytes for the XML parser. The charset of a response outranks the XML declaration, and a byte order mark outranks
 * both (RFC 7303, 3.2), so the text is handed over as UTF-8 with a mark.
 */
export function inStatedCharset({ bytes, contentType = "" }: Content, uri: string): Uint8Array {
  const charset: string | null = charsetOf(contentType);
  if (!charset || BYTE_ORDER_MARK.test(Buffer.from(bytes.subarray(0, 3)).toString("hex"))) return bytes;
  const fault = (problem: string): ImagoError =>
    new ImagoError("IMAGO_ENCODING", `the server says charset=${charset}, ${problem}. Correct its Content-Type.`, {
      uri,
    });
  if (!iconv.encodingExists(charset)) throw fault("which is not known");
  const text = iconv.decode(bytes, charset);
  if (text.includes("\uFFFD") && !iconv.encode(text, charset).equals(bytes)) throw fault("but sends other bytes");
  return Buffer.concat([UTF8_MARK, Buffer.from(text)]);
}
