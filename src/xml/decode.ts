import { ResultType, Sniffer } from "encoding-sniffer/sniffer";
import iconv from "iconv-lite";
import { ImagoError, type Location } from "../errors.js";
import { inputOf, withPlainLineEnds } from "./input.js";

/** Enough for a byte order mark, or `<?x` in UTF-16. Further on, the sniffer would apply HTML's rules. */
const SIGNATURE_LENGTH = 6;
const DECLARATION_LENGTH = 1024;
/** XML 1.0, production 80. */
const ENCODING_DECLARATION = /^<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)["']/;
const REPLACEMENT = "\uFFFD";
const LONGEST_CHARACTER = 4;
const MOST_WAITING = 1 << 20;
const UNFINISHED = /[\r\uD800-\uDBFF]/;
const LONE_SURROGATE = /[\uD800-\uDFFF]/u;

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

function checkDeclaration(head: Buffer, text: string, encoding: string, uri: string): void {
  if (head.toString("latin1", 0, 5) !== "<?xml" || text.startsWith("<?xml")) return;
  const message = `the file declares ${encoding} but was not saved in it. Declare the encoding that it has, such as UTF-8.`;
  throw new ImagoError("IMAGO_ENCODING", message, { uri, line: 1 });
}

function invalidBytes(encoding: string, location: Location): ImagoError {
  return new ImagoError(
    "IMAGO_ENCODING",
    `the bytes here are not valid ${encoding}. Save the file as ${encoding}, or name its real encoding in the ` +
      `first line, as in <?xml version="1.0" encoding="windows-1252"?>.`,
    location,
  );
}

/** The text of a document or external entity. Bytes that its encoding does not allow are an error. */
export function decodeXml(data: Uint8Array, uri: string): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const encoding = encodingOf(bytes, uri);
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  checkDeclaration(bytes, text, encoding, uri);
  // A replacement character that the author wrote encodes to the same bytes again.
  if (text.includes(REPLACEMENT) && !iconv.encode(text, encoding, { addBOM: false }).equals(bytes)) {
    const before = inputOf(text.slice(0, text.indexOf(REPLACEMENT)), uri);
    throw invalidBytes(encoding, before.locate(before.text.length));
  }
  return text;
}

/** In the encodings of East Asia, an ASCII byte other than a digit is never followed by more of its character. */
function endsCharacter(byte: number): boolean {
  return byte < 0x30 || (byte > 0x39 && byte < 0x80);
}

/** Where decoded text goes. */
export interface TextSink {
  /** It has no byte order mark, and its line ends are normalised. */
  text(text: string): void;
  /** The place after the last text. */
  place(): Location;
}

/** `decodeXml` for a document that comes in blocks, of which the first holds the whole XML declaration. */
export class BlockDecoder {
  readonly #uri: string;
  readonly #sink: TextSink;
  #encoding: iconv.Encoding = "UTF-8";
  #decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  /** What has yet to be given to the decoder. */
  #waiting = Buffer.alloc(0);
  /** The end of the last block, where the first character of the next may start. */
  #lastBytes: Uint8Array = new Uint8Array();
  /** A last character that cannot be judged without the next. */
  #held = "";

  constructor(uri: string, sink: TextSink) {
    this.#uri = uri;
    this.#sink = sink;
  }

  write(block: Uint8Array): void {
    // iconv-lite can lose text after a surrogate pair of GB18030 or Big5 whose bytes are cut in two.
    const bytes = Buffer.concat([this.#waiting, block]);
    const whole = bytes.findLastIndex(endsCharacter) + 1;
    const end = bytes.length - whole > MOST_WAITING ? bytes.length : whole;
    this.#waiting = bytes.subarray(end);
    if (end > 0) this.#decode(bytes.subarray(0, end));
  }

  end(): void {
    if (this.#waiting.length > 0) this.#decode(this.#waiting);
    const rest = this.#decoder?.end() ?? "";
    if (rest.includes(REPLACEMENT)) this.#refuseAfter(this.#held);
    this.#pass(this.#held + rest);
  }

  #decode(bytes: Buffer): void {
    const decoded = this.#decoder ? this.#decoder.write(bytes) : this.#start(bytes);
    const invalid = decoded.includes(REPLACEMENT) ? this.#firstInvalid(decoded, bytes) : undefined;
    if (invalid !== undefined) this.#refuseAfter(this.#held + decoded.slice(0, invalid));
    const text = this.#held + decoded;
    const end = UNFINISHED.test(text.slice(-1)) ? text.length - 1 : text.length;
    this.#held = text.slice(end);
    this.#lastBytes = Buffer.concat([this.#lastBytes, bytes.subarray(-LONGEST_CHARACTER)]).subarray(-LONGEST_CHARACTER);
    this.#pass(text.slice(0, end));
  }

  #start(head: Buffer): string {
    this.#encoding = encodingOf(head, this.#uri);
    this.#decoder = iconv.getDecoder(this.#encoding, { stripBOM: true });
    const text = this.#decoder.write(head);
    checkDeclaration(head, text, this.#encoding, this.#uri);
    return text;
  }

  /** The first replacement character that the author did not write. */
  #firstInvalid(text: string, block: Buffer): number | undefined {
    const encode = (part: string) => iconv.encode(part, this.#encoding, { addBOM: false });
    // No encoding spends a single byte on that character.
    if (encode(REPLACEMENT).length === 1) return text.indexOf(REPLACEMENT);
    const bytes = Buffer.concat([this.#lastBytes, block]);
    const isWritten = (index: number) => bytes.includes(encode(text.slice(0, index + 1)));
    if (isWritten(text.lastIndexOf(REPLACEMENT))) return undefined;
    let index = text.indexOf(REPLACEMENT);
    while (isWritten(index)) index = text.indexOf(REPLACEMENT, index + 1);
    return index;
  }

  #pass(text: string): void {
    const half = text.search(LONE_SURROGATE);
    if (half >= 0) this.#refuseAfter(text.slice(0, half));
    this.#sink.text(withPlainLineEnds(text));
  }

  #refuseAfter(text: string): never {
    this.#sink.text(withPlainLineEnds(text));
    throw invalidBytes(this.#encoding, this.#sink.place());
  }
}
