import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { lstat, mkdir, rename, rm, rmdir, unlink } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { lock } from "proper-lockfile";
import type { SiteSettings } from "../../config/settings.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { realPathOf } from "../../base/paths.js";
import type { Stamp } from "../../sources/stamp.js";

const STAGING = ".imago-build";
/** Long enough for the lock of a killed build to go stale. */
const LOCK_RETRIES = { retries: 12, factor: 1, minTimeout: 1000 };

/** A body that waits in the staging folder for its name. */
export interface Staged {
  readonly path: string;
  readonly digest: string;
}

/** The folder of the copy. All that the build writes there passes through here, and no symbolic link is followed. */
export class Output {
  readonly folder: string;
  readonly #release: () => Promise<void>;
  #stagedCount = 0;

  private constructor(folder: string, release: () => Promise<void>) {
    this.folder = folder;
    this.#release = release;
  }

  static async open(out: string, settings: SiteSettings): Promise<Output> {
    const folder = realPathOf(resolve(out));
    const refusal = (problem: string): ImagoError =>
      new ImagoError("IMAGO_CONFIGURATION", `--out ${out} ${problem}. Name another folder.`);
    if (isWithin(folder, settings.root)) throw refusal("is the site's folder, or holds it");
    if (isWithin(folder, settings.stateFolder)) throw refusal("holds the state folder, which must not be published");
    try {
      await mkdir(folder, { recursive: true });
      const release = await lock(folder, { lockfilePath: join(folder, `${STAGING}.lock`), retries: LOCK_RETRIES });
      await rm(join(folder, STAGING), { recursive: true, force: true });
      await mkdir(join(folder, STAGING));
      return new Output(folder, release);
    } catch (error) {
      const busy = (error as NodeJS.ErrnoException).code === "ELOCKED";
      throw refusal(busy ? "is being written by another build" : `cannot be written (${messageOf(error)})`);
    }
  }

  holds(path: string): boolean {
    return path !== this.folder && isWithin(this.folder, path);
  }

  async stage(body: Buffer | Readable): Promise<Staged> {
    const path = join(this.folder, STAGING, String(this.#stagedCount++));
    const hash = createHash("sha256");
    async function* hashed(): AsyncGenerator<Buffer> {
      for await (const chunk of Buffer.isBuffer(body) ? [body] : body) {
        hash.update(chunk);
        yield chunk;
      }
    }
    await pipeline(hashed, createWriteStream(path, { flags: "wx" }));
    return { path, digest: hash.digest("base64url") };
  }

  /** Moves a body to its name in one step, so that no reader sees half of it. */
  async publish(staged: Staged, file: string): Promise<void> {
    const path = this.#pathOf(file);
    if (path === undefined) throw new Error("one of its folders is a symbolic link, which is not followed");
    await mkdir(dirname(path), { recursive: true });
    await rename(staged.path, path);
  }

  /** Only a plain file has one. */
  async stampOf(file: string): Promise<Stamp | undefined> {
    const path = this.#pathOf(file);
    const stats = path === undefined ? undefined : await lstat(path).catch(() => undefined);
    return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
  }

  /** Removes a file if it still has this content, and the folders that this leaves empty. */
  async remove(file: string, digest: string): Promise<boolean> {
    if ((await this.stampOf(file)) === undefined) return false;
    const path = join(this.folder, file);
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash);
    if (hash.digest("base64url") !== digest) return false;
    await unlink(path);
    try {
      for (let folder = dirname(path); this.holds(folder); folder = dirname(folder)) await rmdir(folder);
    } catch {
      // The folder holds more.
    }
    return true;
  }

  discardStaged(): void {
    rmSync(join(this.folder, STAGING), { recursive: true, force: true, maxRetries: 3 });
  }

  async close(): Promise<void> {
    this.discardStaged();
    await this.#release();
  }

  #pathOf(file: string): string | undefined {
    const path = join(this.folder, file);
    // Where case is ignored, the real path has the spelling of a folder that is there already.
    const direct = realPathOf(dirname(path)).toLowerCase() === dirname(path).toLowerCase();
    return direct && this.holds(path) ? path : undefined;
  }
}

function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
