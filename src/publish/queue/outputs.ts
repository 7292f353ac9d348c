import { mkdir, open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { messageOf } from "../../errors.js";
import type { Log } from "../../log.js";
import type { Queue } from "./queue.js";

export interface OutputFile {
  readonly stream: Readable;
  readonly size: number;
}

/**
 * A folder for each run, named by its lease's token. No folder is ever moved: one becomes an id's output when the
 * queue records its token, which it does together with the job's end.
 */
export class Outputs {
  readonly #root: string;
  readonly #queue: Queue;
  readonly #log: Log;

  constructor(root: string, queue: Queue, log: Log) {
    this.#root = root;
    this.#queue = queue;
    this.#log = log;
  }

  async stage(token: string): Promise<string> {
    const folder = join(this.#root, token);
    await mkdir(folder, { recursive: true });
    return folder;
  }

  /** Only a path that the run listed is opened. */
  async open(id: string, path: string): Promise<OutputFile | undefined> {
    const output = await this.#queue.output(id);
    if (!output?.files.includes(path)) return undefined;
    const file = await open(join(this.#root, output.token, path)).catch(ignoreMissing);
    if (file) return { size: (await file.stat()).size, stream: file.createReadStream() };
    const replacedMeanwhile = (await this.#queue.output(id))?.token !== output.token;
    return replacedMeanwhile ? this.open(id, path) : undefined;
  }

  /** A folder that cannot be removed now is left to a later sweep. */
  async discard(token: string): Promise<void> {
    try {
      await rm(join(this.#root, token), { recursive: true, force: true });
    } catch (error) {
      this.#log.warn(`an unused output could not be removed: ${messageOf(error)}`);
    }
  }

  /** Removes what killed workers left behind. */
  async sweep(): Promise<void> {
    // Folders first: a token is in the queue before its folder is made, so a new run's is never taken for abandoned.
    const folders = (await readdir(this.#root).catch(ignoreMissing)) ?? [];
    const inUse = await this.#queue.tokens();
    for (const token of folders) if (!inUse.has(token)) await this.discard(token);
  }
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}
