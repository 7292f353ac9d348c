import { setImmediate } from "node:timers/promises";
import { MIMEType } from "node:util";
import { Dicer } from "@fastify/busboy";
import { ImagoError } from "../../base/errors.js";
import { type Field, unescaped } from "../../pipeline/fields.js";
import { charsetOf } from "../../engine/xml/encoding.js";
import { refusePadding } from "./padding.js";

/** Other requests are served between the slices of a body. */
const SLICE = 32 << 10;

interface Part {
  /** One character for each byte. */
  headers?: Record<string, string[] | undefined>;
  readonly chunks: Buffer[];
}

function malformed(cause: string): ImagoError {
  return new ImagoError("IMAGO_BAD_REQUEST", `the body is not the form that its Content-Type says: ${cause}.`);
}

/** The fields of a multipart form (RFC 7578). Busboy itself would decode them, and put U+FFFD for what it cannot. */
export async function* multipartFields(body: Buffer, boundary: string | null): AsyncGenerator<Field> {
  if (!boundary) throw malformed("the type names no boundary");
  // RFC 2046, 5.1.1 allows 70.
  if (boundary.length > 200) throw malformed("its boundary is too long");
  const parts: Part[] = [];
  let isClosed = false;
  const dicer = new Dicer({ boundary });
  dicer.on("finish", () => (isClosed = true));
  dicer.on("part", (stream) => {
    const part: Part = { chunks: [] };
    parts.push(part);
    stream.on("header", (headers) => (part.headers = headers as Part["headers"]));
    stream.on("data", (chunk: Buffer) => part.chunks.push(chunk));
  });
  for (let at = 0; at < body.length; at += SLICE) {
    dicer.write(body.subarray(at, at + SLICE));
    await setImmediate();
    // The last part may go on in the next slice.
    yield* parts.splice(0, parts.length - 1).map(fieldOf);
  }
  if (!isClosed) throw malformed("it ends before its last boundary");
  yield* parts.map(fieldOf);
}

function fieldOf({ headers = {}, chunks }: Part): Field {
  for (const values of Object.values(headers)) refusePadding(values?.[0] ?? "");
  const disposition = dispositionOf(headers["content-disposition"]?.[0] ?? "");
  const name = disposition?.get("name");
  if (!disposition || typeof name !== "string") throw malformed("a part has no Content-Disposition with a name");
  const contentType = headers["content-type"]?.[0].trim() ?? "text/plain";
  const bytes = contentOf(Buffer.concat(chunks), headers["content-transfer-encoding"]?.[0]);
  const named = { name: withQuotes(name) };
  const [, charset, extended] = /^([^']+)'[^']*'(.*)$/.exec(disposition.get("filename*") ?? "") ?? [];
  const fileName = extended === undefined ? disposition.get("filename") : extended;
  if (fileName === null) return { ...named, value: bytes.toString("latin1"), charset: charsetOf(contentType) };
  const value = extended === undefined ? withQuotes(fileName) : unescaped(extended.replaceAll("+", "%2B"));
  return { ...named, value, charset, file: { contentType, bytes: new Uint8Array(bytes) } };
}

/** Its parameters are written as a media type's, except that browsers leave a backslash as it is. */
function dispositionOf(header: string): MIMEType["params"] | undefined {
  const parameters = /^\s*form-data\s*(;.*)$/i.exec(header)?.[1];
  if (parameters === undefined) return undefined;
  return new MIMEType(`form/data${parameters.replace(/\\(?!"(?!\s*(?:;|$)))/g, "\\\\")}`).params;
}

/** Undoes the escapes that HTML prescribes for names. */
function withQuotes(name: string): string {
  return name.replace(/%(?:22|0A|0D)/g, decodeURIComponent);
}

function contentOf(bytes: Buffer, coding = "binary"): Buffer {
  if (/^\s*(?:binary|[78]bit)\s*$/i.test(coding)) return bytes;
  if (/^\s*base64\s*$/i.test(coding)) return Buffer.from(bytes.toString("latin1"), "base64");
  throw malformed(`a part has the Content-Transfer-Encoding "${coding}", which HTTP does not use`);
}
