import type { IncomingMessage } from "node:http";
import { pipeline, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from "node:zlib";
import { ImagoError, messageOf } from "../../base/errors.js";
import { type Limits, pastLimit } from "../../base/limits.js";

export const ACCEPTED_CODINGS = "gzip, deflate, br";

const NO_CONTENT = 204;

type Decoder = (firstByte: number) => Transform;

const DECODERS = new Map<string, Decoder>([
  ["gzip", () => createGunzip()],
  ["x-gzip", () => createGunzip()],
  ["br", () => createBrotliDecompress()],
  // RFC 9110, 8.4.1.2: some servers leave out the zlib wrapper, whose first byte names method 8.
  ["deflate", (firstByte) => ((firstByte & 0x0f) === 8 ? createInflate() : createInflateRaw())],
]);
/** Any other word, such as "UTF-8" or "none", is a server's slip that names no coding. */
const UNREADABLE_CODING = /^(?:zstd|(?:x-)?compress)$/;

/** The whole body, decompressed. One that is cut short or damaged is an error. */
export async function bodyOf(response: IncomingMessage, limits: Limits): Promise<Uint8Array> {
  if (response.statusCode === NO_CONTENT || response.headers["content-length"] === "0") return new Uint8Array();
  const largest = limits["document-size"];
  const tooLarge = (): ImagoError => pastLimit("document-size", limits, "its body");
  if (Number(response.headers["content-length"]) > largest) throw tooLarge();
  const codings = (response.headers["content-encoding"] ?? "").toLowerCase().split(/\s*,\s*/);
  const unreadable = codings.find((coding) => UNREADABLE_CODING.test(coding));
  if (unreadable) throw new Error(`its body is compressed with ${unreadable}, which was not asked for.`);
  try {
    const chunks: Buffer[] = [];
    let length = 0;
    const decoders = codings.flatMap((coding) => DECODERS.get(coding) ?? []);
    for await (const chunk of decoders.reduceRight<AsyncIterable<Buffer>>(decoded, response)) {
      length += chunk.length;
      if (length > largest) throw tooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (thrown) {
    response.destroy();
    throw thrown instanceof ImagoError ? thrown : new Error(`its body is cut short or damaged (${messageOf(thrown)}).`);
  }
}

/** Decodes as the bytes arrive, so that a body without end meets the limit. */
async function* decoded(packed: AsyncIterable<Buffer>, decoderFor: Decoder): AsyncIterable<Buffer> {
  const chunks = packed[Symbol.asyncIterator]();
  const first: Buffer = (await chunks.next()).value ?? Buffer.alloc(0);
  const decoder = decoderFor(first[0]);
  decoder.write(first);
  yield* pipeline({ [Symbol.asyncIterator]: () => chunks }, decoder, () => {});
}
