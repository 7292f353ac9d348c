import { ImagoError } from "../../base/errors.js";
import { decodeText, encodeText } from "../xml/charsets.js";
import { charsetNamed } from "../xml/serialize/charset.js";
import { raise } from "./definition.js";

function registered(label: string): string {
  try {
    return charsetNamed(label).name;
  } catch (thrown) {
    if (!(thrown instanceof ImagoError)) throw thrown;
    return raise("java.io.UnsupportedEncodingException", label);
  }
}

export function encodeIn(text: string, charset: string): Buffer {
  const name = registered(charset);
  return /^utf-16$/i.test(name) ? encodeText(text, "UTF-16BE", { addBOM: true }) : encodeText(text, name);
}

export function decodeFrom(bytes: readonly number[], charset: string): string {
  return decodeText(Buffer.from(bytes), registered(charset));
}
