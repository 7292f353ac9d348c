import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

/** Writes to standard output. A reader that has seen enough, as `head` has, is no failure. */
export async function print(content: string | Buffer | Readable): Promise<void> {
  const chunks = typeof content === "string" || Buffer.isBuffer(content) ? [content] : content;
  await pipeline(chunks, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}
