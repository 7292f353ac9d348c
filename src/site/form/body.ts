import { MIMEType } from "node:util";
import type { ImagoError } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";
import { type Field, urlEncodedFields, withCharset, withDeclaredEncoding } from "../../pipeline/fields.js";
import { header, type RequestData } from "../../pipeline/request.js";
import { refusePadding } from "./padding.js";

const FORM = /^(?:application\/x-www-form-urlencoded|multipart\/form-data)[ \t]*(?:;|$)/i;

export function bodyTooLarge(limits: Limits): ImagoError {
  return pastLimit("request-body", limits, "the request's body");
}

/** Adds the body, and the fields and files of a form. */
export async function withBody(
  request: RequestData,
  content: Uint8Array | string,
  limits: Limits,
): Promise<RequestData> {
  if (Buffer.byteLength(content) > limits["request-body"]) throw bodyTooLarge(limits);
  // A copy, as a view would take its whole buffer, and other requests' bytes, to the render thread.
  const body = new Uint8Array(typeof content === "string" ? Buffer.from(content) : content);
  const type = header(request, "content-type") ?? "";
  if (!FORM.test(type)) return { ...request, body };
  refusePadding(type);
  const fields = await fieldsOf(Buffer.from(body.buffer), new MIMEType(type), limits);
  return { ...request, parameters: withDeclaredEncoding([...request.parameters, ...fields]), body };
}

async function fieldsOf(body: Buffer, { type, params }: MIMEType, limits: Limits): Promise<Field[]> {
  const found =
    type === "multipart"
      ? (await import("./multipart.js")).multipartFields(body, params.get("boundary"))
      : urlEncodedFields(body);
  const fields: Field[] = [];
  for await (const field of found) {
    if (fields.push(field) > limits["form-fields"]) throw pastLimit("form-fields", limits, "the form");
  }
  // RFC 7578, 4.6. Browsers fill this field in.
  const charset = params.get("charset") || fields.find(({ name }) => name === "_charset_")?.value;
  return withCharset(fields, charset);
}
