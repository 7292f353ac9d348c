import { statSync } from "node:fs";
import { copyFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { makeFolder, syncToDisk } from "../../base/durable.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { realPathOf } from "../../base/paths.js";

/**
 * Puts outputs into a folder that may hold other files. Each is first copied beside its place, so that a full disk or a
 * read-only folder is met before any file is replaced.
 */
export async function deliver(outputs: readonly string[], from: string, to: string, source: string): Promise<void> {
  const moves = outputs.map((path, index) => {
    const target = resolve(to, path);
    return { origin: join(from, path), target, draft: join(dirname(target), `.imago-${process.pid}-${index}`) };
  });
  /** What to remove after a failure. */
  const made: string[] = [];
  try {
    for (const { origin, target, draft } of moves) {
      if (realPathOf(target) === realPathOf(resolve(source))) throw new Error(`${target} is the document itself`);
      if (statSync(target, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${target} is a folder`);
      made.push(makeFolder(dirname(target)) ?? draft);
      await copyFile(origin, draft);
      await syncToDisk(draft);
    }
    for (const { draft, target } of moves) await rename(draft, target);
    for (const folder of new Set(moves.map(({ target }) => dirname(target)))) await syncToDisk(folder);
  } catch (error) {
    await Promise.allSettled(made.map((path) => rm(path, { recursive: true, force: true })));
    throw new ImagoError(
      "IMAGO_CONFIGURATION",
      `the output cannot be written: ${messageOf(error)}. Give another --out.`,
    );
  }
}
