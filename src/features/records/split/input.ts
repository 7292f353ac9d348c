import { open } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline } from "node:stream";
import { pathToFileURL } from "node:url";
import { createGunzip } from "node:zlib";
import { ImagoError, messageOf } from "../../../base/errors.js";

const BLOCK_BYTES = 64 * 1024;
const READ_BYTES = 8 * BLOCK_BYTES;

export interface Block {
  /** It owns its buffer. */
  readonly data: Uint8Array<ArrayBuffer>;
  /** How much of the raw input has been read. */
  readonly bytes: number;
}

/** The bytes of a file or stream. */
export interface RawInput {
  readonly chunks: AsyncIterable<Uint8Array>;
  /** The rest is known only of a regular file. */
  readonly file?: string;
  readonly size?: number;
  /** Changes when the file does. */
  readonly version?: string;
  close?(): Promise<void>;
}

/** What errors call the input. */
export function inputUri(file: string | undefined): string {
  return file === undefined ? "input" : pathToFileURL(file).href;
}

export async function openFile(path: string): Promise<RawInput> {
  const file = resolve(path);
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") throw new ImagoError("IMAGO_NOT_FOUND", `there is no file ${file}.`);
    throw new ImagoError("IMAGO_BAD_SOURCE", `${file} cannot be read: ${messageOf(error)}`);
  });
  const stats = await handle.stat({ bigint: true });
  if (stats.isDirectory()) {
    await handle.close();
    throw new ImagoError("IMAGO_RECORDS", `${file} is a folder. Name one XML file.`);
  }
  const chunks = handle.createReadStream({ highWaterMark: READ_BYTES, autoClose: false });
  const close = async (): Promise<void> => {
    chunks.destroy();
    await handle.close();
  };
  if (!stats.isFile()) return { chunks, close };
  const version = [file, stats.size, stats.mtimeNs, stats.ctimeNs].join(" ");
  return { chunks, close, file, size: Number(stats.size), version };
}

/** The document in blocks of one size, unpacked if it has the signature of gzip. */
export async function* documentBlocks({ chunks, file }: RawInput): AsyncGenerator<Block> {
  let bytes = 0;
  const blocks = inBlocks(chunks, (count) => (bytes += count));
  try {
    const first = await blocks.next();
    if (first.done) return;
    const all = startingWith(first.value, blocks);
    const isPacked = first.value[0] === 0x1f && first.value[1] === 0x8b;
    for await (const data of isPacked ? inBlocks(gunzipped(all, inputUri(file))) : all) yield { data, bytes };
  } finally {
    await blocks.return(undefined);
  }
}

async function* startingWith<Item>(first: Item, rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield first;
  yield* rest;
}

async function* inBlocks(
  chunks: AsyncIterable<Uint8Array>,
  count?: (bytes: number) => void,
): AsyncGenerator<Block["data"]> {
  let block = new Uint8Array(BLOCK_BYTES);
  let length = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const part = chunk.subarray(at, at + BLOCK_BYTES - length);
      block.set(part, length);
      at += part.length;
      length += part.length;
      count?.(part.length);
      if (length < BLOCK_BYTES) continue;
      yield block;
      block = new Uint8Array(BLOCK_BYTES);
      length = 0;
    }
  }
  if (length > 0) yield block.subarray(0, length);
}

async function* gunzipped(packed: AsyncIterable<Uint8Array>, uri: string): AsyncGenerator<Uint8Array> {
  try {
    // A failure of either stream comes out of the iteration.
    yield* pipeline(packed, createGunzip({ chunkSize: READ_BYTES }), () => {});
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    const message = `the gzip data is damaged or cut short (${messageOf(error)}). Get the file again.`;
    throw new ImagoError("IMAGO_ILL_FORMED", message, { uri });
  }
}
