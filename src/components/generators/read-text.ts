import { getEncoding } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";
import { ImagoError } from "../../errors.js";
import type { Content, Source } from "../../sources/source.js";

const BYTE_ORDER_MARK_LENGTH = 3;
const REPLACEMENT = "\uFFFD";

export async function readText(source: Source, encoding?: string): Promise<string> {
  return decodeText(await source.content(), source.uri, encoding);
}

export function charsetOf(contentType = ""): string | undefined {
  return /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1];
}

/** Where no encoding is stated, the text is UTF-8 or starts with a byte order mark. */
export function decodeText({ bytes, contentType }: Content, uri: string, stated?: string): string {
  const encoding: string =
    stated ||
    charsetOf(contentType) ||
    getEncoding(bytes, { maxBytes: BYTE_ORDER_MARK_LENGTH, defaultEncoding: "UTF-8" });
  const unknown = `"${encoding}" is not a known encoding.`;
  if (!iconv.encodingExists(encoding)) throw new ImagoError("IMAGO_ENCODING", unknown, { uri });
  const text = iconv.decode(bytes, encoding);
  const damage = text.indexOf(REPLACEMENT);
  // A replacement character that the author wrote encodes to bytes that are there.
  if (damage < 0 || Buffer.from(bytes).includes(iconv.encode(text, encoding, { addBOM: false }))) return text;
  throw new ImagoError(
    "IMAGO_ENCODING",
    `the bytes here are not valid ${encoding}. Save the text as ${encoding}, or name its real encoding, such as ` +
      `windows-1252, in the generator's "encoding" parameter.`,
    { uri, line: text.slice(0, damage).split(/\r\n?|\n/).length },
  );
}
