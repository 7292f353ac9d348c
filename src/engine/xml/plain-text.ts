import { decodeStrictly, encodingFault, markedEncoding, type Saved } from "./encoding.js";

/** Ctrl-Z, with which DOS ends a file, and the NULs with which some programs pad one. */
// oxlint-disable-next-line no-control-regex
const END_MARKS = /(?<![\0\x1A])[\0\x1A]+$/;
// oxlint-disable-next-line no-control-regex
const WIDE_CHARACTERS = /\0[^\0]\0/;

/** The text of a file that is not XML. Its encoding is that of its byte order mark, else the given one, else UTF-8. */
export function decodeText(bytes: Uint8Array, { uri, encoding, naming }: Partial<Saved> & { uri: string }): string {
  const saved = { uri, encoding: markedEncoding(bytes) ?? (encoding?.trim() || "UTF-8"), naming };
  const text = decodeStrictly(bytes, saved);
  if (!WIDE_CHARACTERS.test(text)) return text.replace(END_MARKS, "");
  const cause = "the text is full of NULs, as in UTF-32, or in UTF-16 without a byte order mark";
  throw encodingFault(cause, { ...saved, encoding: "UTF-8" }, { uri });
}
