import { isAscii, isUtf8 } from "node:buffer";
import { normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { ImagoError, type Location } from "../base/errors.js";
import { asJavaReads, registeredName } from "../engine/xml/charsets.js";

/**
 * A field of a query or form, with one character for each of its bytes. It is decoded only when it is read: an action
 * may yet choose the encoding, and a page need not pay for a field that it ignores, nor fail for one.
 */
export interface Field {
  readonly name: string;
  /** Of a file, its name. */
  readonly value: string;
  /** As the client declared it. */
  readonly charset?: string;
  readonly file?: { readonly contentType: string; readonly bytes: Uint8Array };
}

/** Stands where bytes are no text. */
export interface Undecodable {
  readonly bytes: string;
  readonly encoding: string;
}

const [PERCENT, PLUS, SPACE] = Buffer.from("%+ ");
const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase()),
);

/** The encoding that browsers mean by a name, which may be spelled as in Java. For ISO-8859-1 that is windows-1252. */
function encodingNamed(name: string): string | undefined {
  // To browsers this is Shift_JIS, and to Java it is not.
  if (registeredName(name).toLowerCase() === "windows-31j") return "windows-31j";
  const encoding = normalizeEncoding(registeredName(name)) ?? normalizeEncoding(name.replaceAll("_", "-"));
  return encoding === null || encoding === "replacement" ? undefined : encoding;
}

export function siteEncodingNamed(name: string, location?: Location): string {
  const encoding = encodingNamed(name);
  if (encoding) return encoding;
  const message = `no browser sends forms in "${name}". Name a form encoding such as UTF-8 or ISO-8859-1.`;
  throw new ImagoError("IMAGO_CONFIGURATION", message, location);
}

/** The text of a field's name or value. Without a `charset` it is in the site's encoding. */
export function textOf(bytes: string, charset: string | undefined, siteEncoding = "utf-8"): string | Undecodable {
  const buffer = Buffer.from(bytes, "latin1");
  let encoding = charset === undefined ? siteEncoding : encodingNamed(charset);
  if (encoding === undefined && isAscii(buffer)) return bytes;
  // Where Cocoon's pages are ISO-8859-1 by default, ours are UTF-8, and a browser answers in its page's encoding.
  if (charset === undefined && encoding === "windows-1252" && isUtf8(buffer)) encoding = "utf-8";
  if (encoding === "utf-8") return isUtf8(buffer) ? buffer.toString() : { bytes, encoding };
  try {
    return asJavaReads(encoding ?? "")(new TextDecoder(encoding ?? charset, { fatal: true }).decode(buffer));
  } catch {
    return { bytes, encoding: encoding ?? "the unknown charset that the request names" };
  }
}

/** The fields of a query or a URL-encoded form. `URLSearchParams` would take all for UTF-8, and hide the damage. */
export function* urlEncodedFields(bytes: Buffer): Generator<Field> {
  for (const { 0: pair } of bytes.toString("latin1").matchAll(/[^&]+/g)) {
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    yield { name: unescaped(pair.slice(0, equals)), value: unescaped(pair.slice(equals + 1)) };
  }
}

/** A percent sign that starts no escape stands for itself. */
export function unescaped(text: string): string {
  if (!text.includes("%") && !text.includes("+")) return text;
  const bytes = Buffer.from(text, "latin1");
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    const escaped =
      byte === PERCENT && at + 2 < bytes.length ? (HEX_DIGITS[bytes[at + 1]] << 4) | HEX_DIGITS[bytes[at + 2]] : -1;
    if (escaped >= 0) at += 2;
    bytes[length++] = escaped >= 0 ? escaped : byte === PLUS ? SPACE : byte;
  }
  return bytes.toString("latin1", 0, length);
}

/** The fields of a `cocoon:` URI. Imago writes them in UTF-8, but a site may pass on its client's query. */
export function subRequestFields(query: string): Field[] {
  return Array.from(urlEncodedFields(Buffer.from(query)), (field) =>
    isUtf8(Buffer.from(`${field.name}=${field.value}`, "latin1")) ? { ...field, charset: "utf-8" } : field,
  );
}

/** Applies the field by which a Cocoon form names the encoding of the whole request. */
export function withDeclaredEncoding(fields: Field[]): Field[] {
  return withCharset(fields, fields.find(({ name }) => name === "cocoon-form-encoding")?.value);
}

export function withCharset(fields: Field[], charset: string | undefined): Field[] {
  if (!charset) return fields;
  // No name is this long, and every field carries it.
  const name = charset.slice(0, 40);
  return fields.map((field) => ({ ...field, charset: field.charset ?? name }));
}
