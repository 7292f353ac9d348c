import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import { pipeline, type Readable, Transform } from "node:stream";
import { readingError } from "../../sources/file-source.js";
import { stampOf } from "../../sources/stamp.js";

/**
 * A file that is sent from the disk. It may have been replaced since its pipeline ran, so a response takes its length
 * and its validators from the file that is open.
 */
export class StreamedFile {
  readonly length: number;
  /** Of the pipeline's result, with this version of the file. */
  readonly digest: string;
  readonly #handle: FileHandle;
  #isStreaming = false;

  private constructor(handle: FileHandle, length: number, digest: string) {
    this.#handle = handle;
    this.length = length;
    this.digest = digest;
  }

  /** Lends `use` the open file. It is closed afterwards, or else with the stream that `use` has taken. */
  static async lend<Result>(
    path: string,
    digest: string,
    use: (file: StreamedFile) => Result | Promise<Result>,
  ): Promise<Result> {
    const handle = await open(path).catch((error) => Promise.reject(readingError(path, error)));
    let file: StreamedFile | undefined;
    try {
      const stats = await handle.stat();
      file = new StreamedFile(
        handle,
        stats.size,
        createHash("sha1")
          .update(digest + stampOf(stats))
          .digest("base64url"),
      );
      return await use(file);
    } finally {
      if (!(file && file.#isStreaming)) await handle.close();
    }
  }

  /** It fails if the file is cut short meanwhile: a client would otherwise go on waiting for the rest. */
  stream(start: number, end: number): Readable {
    const source = this.#handle.createReadStream({ start, end });
    this.#isStreaming = true;
    const whole = new Transform({
      transform: (chunk, _encoding, done) => done(null, chunk),
      flush: (done) => done(source.bytesRead > end - start ? null : new Error("The file shrank while it was sent.")),
    });
    return pipeline(source, whole, () => {});
  }
}
