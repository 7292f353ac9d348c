import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

// An output as the fields of a hash in Redis.

export const FORMAT = 1;
export const FORMAT_FIELD = "format";

/** With Redis's own header, a chunk just fits an allocation of 256 KB. */
const CHUNK_BYTES = 262_000;
const BATCH_BYTES = 4 * CHUNK_BYTES;
const BATCH_FIELDS = 128;

type Value = Buffer | number;

export function sizeField(path: string): string {
  return `size:${path}`;
}

export function chunkField(path: string, number: number): string {
  return `${number}:${path}`;
}

/**
 * The fields for some files of a folder, about a megabyte at a time. The files were just written, so to read a batch
 * at once costs less than the trips to the thread pool would.
 */
export function* batchesOf(folder: string, paths: readonly string[]): Generator<Map<string, Value>> {
  let batch = new Map<string, Value>([[FORMAT_FIELD, FORMAT]]);
  let bytes = 0;
  for (const path of new Set(paths)) {
    for (const [field, value] of fieldsOf(folder, path)) {
      if (bytes >= BATCH_BYTES || batch.size >= BATCH_FIELDS) {
        yield batch;
        batch = new Map();
        bytes = 0;
      }
      batch.set(field, value);
      if (typeof value !== "number") bytes += value.length;
    }
  }
  yield batch;
}

function* fieldsOf(folder: string, path: string): Generator<[string, Value]> {
  const file = openSync(join(folder, path), "r");
  try {
    const { size } = fstatSync(file);
    for (let number = 0, read = 0; read < size; number++) {
      const buffer = Buffer.allocUnsafe(Math.min(size - read, CHUNK_BYTES));
      const bytesRead = readSync(file, buffer);
      if (bytesRead === 0) throw new Error(`the output "${path}" shrank while it was stored.`);
      read += bytesRead;
      yield [chunkField(path, number), buffer.subarray(0, bytesRead)];
    }
    yield [sizeField(path), size];
  } finally {
    closeSync(file);
  }
}
