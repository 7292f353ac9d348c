import { MIMEType } from "node:util";
import { type Limits, pastLimit } from "../limits.js";

/**
 * Refuses a form of too many fields before it is parsed, which would hold up the main thread for seconds. Gives the
 * Content-Type in a spelling that the parser cannot read in another way.
 */
export function checkedFormType(body: Uint8Array, contentType: string, limits: Limits): string {
  const type = new MIMEType(contentType);
  const isMultipart = type.type === "multipart";
  const separator = isMultipart ? `\r\n--${type.params.get("boundary") ?? ""}` : "&";
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  // A separator ends each part, but not the last field of a query.
  let fields = isMultipart ? 0 : 1;
  for (let at = bytes.indexOf(separator); at >= 0; at = bytes.indexOf(separator, at + separator.length)) {
    if (++fields > limits["form-fields"]) throw pastLimit("form-fields", limits, "the form");
  }
  return type.toString();
}
