import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Publisher } from "../features/publish/publisher.js";
import { createLogger, plainLines } from "../site/logger.js";
import type { SiteOptions } from "../site/options.js";
import { realPathOf } from "../base/paths.js";
import type { Log } from "../base/log.js";

interface OpenDocument {
  readonly publisher: Publisher;
  /** The site's folder. */
  readonly root: string;
  /** The document, from there. */
  readonly source: string;
  readonly log: Log;
}

/** Opens the add-ons for a command's file. With no site named, it is the current folder or else the file's. */
export async function withDocument<Result>(
  options: SiteOptions,
  file: string,
  use: (document: OpenDocument) => Promise<Result>,
): Promise<Result> {
  const folder = realPathOf(dirname(resolve(file)));
  const current = realPathOf(process.cwd());
  const holdsFile = join(folder, sep).startsWith(join(current, sep));
  const named = options.folder ?? (holdsFile ? "." : dirname(file));
  const root = realPathOf(resolve(named));
  const log = createLogger({ ...options, logDestination: plainLines }, root);
  const publisher = await Publisher.open({ ...options, folder: named }, log);
  try {
    return await use({ publisher, root, source: relative(root, join(folder, basename(file))), log });
  } finally {
    await publisher.close();
  }
}
