import { open, readFile, rename, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { makeFolder, syncToDisk } from "../../../base/durable.js";

/** Outlasts the ten seconds after which the lock of a stopped thread lapses. */
const RETRIES = { retries: 400, minTimeout: 5, maxTimeout: 50, randomize: true };

/** A dot file, which neither sources nor listings show. */
function companion(path: string, ending: string): string {
  return join(dirname(path), `.${basename(path)}.${ending}`);
}

/** Runs `work` while no other thread or process works on the file. A name that it gives or removes lasts. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const { lock } = await import("proper-lockfile");
  makeFolder(dirname(path));
  const release = await lock(path, { realpath: false, lockfilePath: companion(path, "lock"), retries: RETRIES });
  try {
    const result = await work();
    await syncToDisk(dirname(path));
    return result;
  } finally {
    await release();
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

export function readIfPresent(path: string): Promise<Uint8Array | undefined> {
  return readFile(path).catch(unlessMissing);
}

/** Under the lock. A reader sees the old bytes or the new, never a part. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const draft = companion(path, "new");
  const old = await stat(path).catch(unlessMissing);
  const file = await open(draft, "w");
  try {
    if (old) await file.chmod(old.mode);
    await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(draft, path);
}
