import { closeSync, fsyncSync, mkdirSync, openSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, resolve } from "node:path";

// A file outlasts a power cut once its bytes are synced, and so is each folder that has gained a name on the way to it.

/** Windows, and some network file systems, cannot sync a folder; nor can one be opened that may not be listed. */
function unlessUnsyncable(error: unknown): void {
  if (!/^(?:EINVAL|ENOTSUP|EISDIR|EPERM|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
}

/** Waits until a file's bytes, or a folder's names, are on the disk. */
export async function syncToDisk(path: string): Promise<void> {
  const file = await open(path).catch(unlessUnsyncable);
  try {
    await file?.sync().catch(unlessUnsyncable);
  } finally {
    await file?.close();
  }
}

/** The folders from that of each path up to `top`, each once. */
export function foldersOf(paths: readonly string[], top: string): Set<string> {
  const folders = new Set([resolve(top)]);
  for (const path of paths) {
    for (let folder = dirname(resolve(path)); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** Makes a folder and its parents, to last. Gives the first that was made, if any. */
export function makeFolder(path: string): string | undefined {
  const first = mkdirSync(path, { recursive: true });
  for (const folder of first === undefined ? [] : foldersOf([path], dirname(first))) {
    let descriptor: number | undefined;
    try {
      fsyncSync((descriptor = openSync(folder, "r")));
    } catch (error) {
      unlessUnsyncable(error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
  return first;
}
