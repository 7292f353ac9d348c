import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { ImagoError, messageOf } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";

export const ACCEPTED_CODINGS = "gzip, deflate, br";

const NO_CONTENT = 204;

type Decoder = (packed: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const DECODERS = new Map<string, Decoder>([
  ["gzip", promisify(gunzip)],
  ["x-gzip", promisify(gunzip)],
  ["br", promisify(brotliDecompress)],
  // RFC 9110, 8.4.1.2: some servers leave out the zlib wrapper, whose first byte names method 8.
  ["deflate", (packed, options) => promisify((packed[0] & 0x0f) === 8 ? inflate : inflateRaw)(packed, options)],
]);
/** Any other word, such as "UTF-8" or "none", is a server's slip that names no coding. */
const UNREADABLE_CODING = /^(?:zstd|(?:x-)?compress)$/;

/** The whole body, decompressed. One that is cut short or damaged is an error. */
export async function bodyOf(response: IncomingMessage, limits: Limits): Promise<Uint8Array> {
  if (response.statusCode === NO_CONTENT || response.headers["content-length"] === "0") return new Uint8Array();
  const maxOutputLength = limits["document-size"];
  const tooLarge = (): ImagoError => pastLimit("document-size", limits, "its body");
  if (Number(response.headers["content-length"]) > maxOutputLength) throw tooLarge();
  const codings = (response.headers["content-encoding"] ?? "").toLowerCase().split(/\s*,\s*/);
  const unreadable = codings.find((coding) => UNREADABLE_CODING.test(coding));
  if (unreadable) throw new Error(`its body is compressed with ${unreadable}, which was not asked for.`);
  try {
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      length += chunk.length;
      if (length > maxOutputLength) throw tooLarge();
      chunks.push(chunk);
    }
    let body: Buffer = Buffer.concat(chunks);
    for (const coding of codings.reverse()) body = (await DECODERS.get(coding)?.(body, { maxOutputLength })) ?? body;
    return body;
  } catch (thrown) {
    if (thrown instanceof ImagoError) throw thrown;
    if ((thrown as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new Error(`its body is cut short or damaged (${messageOf(thrown)}).`);
  }
}
