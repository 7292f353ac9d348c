import { access, constants, mkdir, open, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { foldersOf, makeFolder, syncToDisk } from "../../../base/durable.js";
import { ImagoError, messageOf } from "../../../base/errors.js";
import type { Log } from "../../../base/log.js";
import type { OutputFile, Outputs } from "./outputs.js";

/** A folder for each run, which is served from where it was written. */
export class FolderOutputs implements Outputs {
  readonly #root: string;
  readonly #log: Log;

  constructor(root: string, log: Log) {
    this.#root = root;
    this.#log = log;
  }

  async prepare(): Promise<void> {
    try {
      makeFolder(this.#root);
      await access(this.#root, constants.W_OK);
    } catch (error) {
      const remedy = "Choose a folder that can be written with --state.";
      throw new ImagoError("IMAGO_STORE", `The state folder cannot be used: ${messageOf(error)}. ${remedy}`);
    }
  }

  folderOf(token: string): string {
    return join(this.#root, token);
  }

  async stage(token: string): Promise<string> {
    const folder = this.folderOf(token);
    makeFolder(this.#root);
    await mkdir(folder, { recursive: true });
    return folder;
  }

  async keep(token: string, paths: readonly string[], signal: AbortSignal): Promise<void> {
    const files = paths.map((path) => join(this.#root, token, path));
    for (const path of [...files, ...foldersOf(files, this.#root)]) {
      signal.throwIfAborted();
      await syncToDisk(path);
    }
  }

  async open(token: string, path: string): Promise<OutputFile | undefined> {
    const file = await open(join(this.#root, token, path)).catch(ignoreMissing);
    return file && { size: (await file.stat()).size, stream: file.createReadStream() };
  }

  async discard(token: string): Promise<void> {
    try {
      await rm(this.folderOf(token), { recursive: true, force: true });
    } catch (error) {
      this.#log.warn(`an unused output could not be removed: ${messageOf(error)}`);
    }
  }

  async sweep(inUse: () => Promise<ReadonlySet<string>>): Promise<void> {
    // Folders first: a token is in the queue before its folder is made, so a new run's is never taken for abandoned.
    const folders = (await readdir(this.#root).catch(ignoreMissing)) ?? [];
    const spared = await inUse();
    for (const token of folders) if (!spared.has(token)) await this.discard(token);
  }

  async close(): Promise<void> {}
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  return undefined;
}
