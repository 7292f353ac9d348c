import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";
import { ImagoError } from "../errors.js";
import { inputOf } from "./input.js";

/** Enough for a byte order mark, or `<?x` in UTF-16. Further on, the sniffer would apply HTML's rules. */
const SIGNATURE_LENGTH = 6;
const DECLARATION_LENGTH = 1024;
/** XML 1.0, production 80. */
const ENCODING_DECLARATION = /^<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)["']/;
const REPLACEMENT = "\uFFFD";

/** The encoding of the document or entity that starts with these bytes (XML 1.0, 4.3.3). */
function encodingOf(head: Buffer, uri: string): iconv.Encoding {
  const signature = new Sniffer({ maxBytes: SIGNATURE_LENGTH });
  signature.write(head);
  const name: string =
    signature.resultType === ResultType.DEFAULT
      ? (ENCODING_DECLARATION.exec(head.toString("latin1", 0, DECLARATION_LENGTH))?.[1] ?? "UTF-8")
      : signature.encoding;
  if (iconv.encodingExists(name)) return name;
  const message = `the encoding "${String(name)}" is not known. Save the file as UTF-8 and declare encoding="UTF-8".`;
  throw new ImagoError("IMAGO_ENCODING", message, { uri, line: 1 });
}

/** The text of a document or external entity. Bytes that its encoding does not allow are an error. */
export function decodeXml(data: Uint8Array, uri: string): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const encoding = encodingOf(bytes, uri);
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  if (bytes.toString("latin1", 0, 5) === "<?xml" && !text.startsWith("<?xml")) {
    const message = `the file declares ${encoding} but was not saved in it. Declare the encoding that it has, such as UTF-8.`;
    throw new ImagoError("IMAGO_ENCODING", message, { uri, line: 1 });
  }
  // A replacement character that the author wrote encodes to the same bytes again.
  if (text.includes(REPLACEMENT) && !iconv.encode(text, encoding, { addBOM: false }).equals(bytes)) {
    const before = inputOf(text.slice(0, text.indexOf(REPLACEMENT)), uri);
    throw new ImagoError(
      "IMAGO_ENCODING",
      `the bytes here are not valid ${encoding}. Save the file as ${encoding}, or name its real encoding in the ` +
        `first line, as in <?xml version="1.0" encoding="windows-1252"?>.`,
      before.locate(before.text.length),
    );
  }
  return text;
}
