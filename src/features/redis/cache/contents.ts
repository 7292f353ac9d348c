import { createHash, hash } from "node:crypto";
import { createReadStream, type Stats } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { isNotFound } from "../../../base/errors.js";
import { realPathOf } from "../../../base/paths.js";
import type { Guard } from "../../../sources/guard.js";
import { Snapshot, type Stamp, stampForReading } from "../../../sources/stamp.js";

/** The content of what is missing, and of what sources take to be so. */
export const ABSENT = "absent";

const LARGEST_HASHED = 64 << 20;
const MOST_REMEMBERED = 50_000;
const FILES_AT_ONCE = 8;

/** A file or folder at one moment. */
interface Sighting {
  readonly stamp: Stamp;
  /** A digest of the bytes or the listing. Undefined if the file may not be opened, cannot be, or is being edited. */
  readonly content: string | undefined;
  /** Whether it is a file that the guard keeps from sources. */
  readonly refused: boolean;
  /** What a directory listing shows of it. */
  readonly facts: string;
}

/** Tells files by what they hold, which unlike a stamp is the same on every machine. Each version is read once. */
export class Contents {
  readonly #guard: Guard;
  readonly #isOwn: (path: string) => boolean;
  readonly #known = new LRUCache<string, { stamp: Stamp; content: Promise<string | undefined> }>({
    max: MOST_REMEMBERED,
  });
  readonly #reads = new PQueue({ concurrency: FILES_AT_ONCE });

  /** `isOwn` tells the files that the server reads past the guard, whatever an entry says. */
  constructor(guard: Guard, isOwn: (path: string) => boolean) {
    this.#guard = guard;
    this.#isOwn = isOwn;
  }

  /** With `orOwn`, it opens the server's own files too. */
  async look(path: string, orOwn: boolean): Promise<Sighting> {
    const { stamp, stats } = stampForReading(path);
    const admitted = stats && this.#admitted(path);
    if (!stats || !(stats.isFile() || (admitted && stats.isDirectory()))) {
      return { stamp, content: ABSENT, refused: false, facts: "" };
    }
    // A file that is refused does not count as absent: a catalog may have led to it, past the guard.
    const real = admitted ?? (orOwn && this.#isOwn(path) ? realPathOf(path) : undefined);
    return {
      stamp,
      content: real && (await this.#contentOf(real, stamp, stats)),
      refused: !admitted,
      facts: `${stats.size} ${Math.floor(stats.mtimeMs)} ${basename(path)}`,
    };
  }

  async #contentOf(path: string, stamp: Stamp, stats: Stats): Promise<string | undefined> {
    let known = this.#known.get(path);
    if (known?.stamp !== stamp) {
      const content = this.#reads
        .add(() => (stats.isDirectory() ? this.#digestOfFolder(path) : digestOfFile(path, stats.size)))
        // After an edit during the read, the digest belongs to neither version.
        .then((digest) => (new Snapshot().unchanged(new Map([[path, stamp]])) ? digest : undefined))
        .catch(() => undefined);
      known = { stamp, content };
      this.#known.set(path, known);
    }
    const content = await known.content;
    if (content === undefined) this.#known.delete(path);
    return content;
  }

  async #digestOfFolder(path: string): Promise<string> {
    const names = (await readdir(path)).filter((name) => this.#admitted(join(path, name)));
    return `folder ${hash("sha256", names.sort().join("/"), "base64url")}`;
  }

  #admitted(path: string): string | undefined {
    try {
      return this.#guard.forReading(path);
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }
}

async function digestOfFile(path: string, size: number): Promise<string | undefined> {
  if (size > LARGEST_HASHED) return undefined;
  const digest = createHash("sha256");
  for await (const chunk of createReadStream(path)) digest.update(chunk);
  return digest.digest("base64url");
}
